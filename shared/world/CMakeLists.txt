hantei_library(world
  SOURCES level.cpp level_checks.cpp level_shapes.cpp level_tree.cpp level_walls.cpp
          mesh_edges.cpp mesh_shells.cpp search_tree.cpp traverse.cpp
  PUBLIC hantei_geometry
  PRIVATE hwy::hwy)
hantei_keep_scalar(level.cpp)
# g++ 12 for aarch64 crashes when <arm_sve.h> follows a precompiled header.
set_source_files_properties(traverse.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
