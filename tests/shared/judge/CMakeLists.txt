hantei_tests(judge
  SOURCES brute_force.cpp brute_force_test.cpp rewind_test.cpp shot_test.cpp thickness_test.cpp
          vehicle_test.cpp
  LIBRARIES hantei_judge hantei_test_levels hantei_test_allocations hwy::hwy)
