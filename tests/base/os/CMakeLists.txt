hantei_tests(os
  SOURCES batch_test.cpp files_test.cpp read_moderation_test.cpp socket_test.cpp
  LIBRARIES hantei_files hantei_socket hantei_test_allocations hantei_test_sessions)
