# Shared with the benchmark.
hantei_library(test_walkers SOURCES walkers.cpp PUBLIC hantei_relevance hantei_test_levels)

hantei_tests(relevance DATA
  SOURCES pop_in_test.cpp relevance_test.cpp sight_test.cpp
  LIBRARIES hantei_test_walkers hantei_test_allocations)
