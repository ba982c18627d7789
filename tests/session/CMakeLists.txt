hantei_tests(session
  SOURCES batch_test.cpp drops_test.cpp handshake_test.cpp network.cpp nonces_test.cpp socket_test.cpp
          values_test.cpp
  LIBRARIES hantei_session hantei_socket hantei_test_allocations PkgConfig::sodium)
