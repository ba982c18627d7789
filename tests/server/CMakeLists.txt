hantei_library(test_network SOURCES network.cpp PUBLIC hantei_client hantei_shard Catch2::Catch2)

hantei_tests(server
  SOURCES agones_policy_test.cpp desk_test.cpp faults_test.cpp game_shelf_test.cpp operation_test.cpp
          roles_test.cpp
  LIBRARIES hantei_policies hantei_test_network hantei_test_allocations)
