hantei_library(test_network SOURCES network.cpp PUBLIC hantei_client hantei_shard Catch2::Catch2)

hantei_tests(server
  SOURCES faults_test.cpp roles_test.cpp
  LIBRARIES hantei_test_network hantei_test_allocations)
