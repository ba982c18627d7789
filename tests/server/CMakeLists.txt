hantei_tests(server
  SOURCES faults_test.cpp network.cpp roles_test.cpp
  LIBRARIES hantei_client hantei_shard hantei_test_allocations)
