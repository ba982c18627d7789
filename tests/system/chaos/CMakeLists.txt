hantei_tests(chaos
  SOURCES audit.cpp chaos.cpp chaos_test.cpp faults.cpp
  LIBRARIES hantei_test_network hantei_test_allocations)
