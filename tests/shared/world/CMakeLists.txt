find_path(HANTEI_EMBREE_INCLUDE NAMES embree4/rtcore.h embree3/rtcore.h REQUIRED)
find_library(HANTEI_EMBREE NAMES embree4 embree3 REQUIRED)

# Shared with the benchmark.
hantei_library(test_levels SOURCES embree_level.cpp sample_levels.cpp PUBLIC hantei_world PRIVATE ${HANTEI_EMBREE})
target_include_directories(hantei_test_levels SYSTEM PRIVATE ${HANTEI_EMBREE_INCLUDE})

hantei_tests(world DATA
  SOURCES level_test.cpp mesh_test.cpp walls_test.cpp
  LIBRARIES hantei_test_levels hantei_test_allocations)
