hantei_library(test_sessions SOURCES network.cpp PUBLIC hantei_session Catch2::Catch2 PkgConfig::sodium)
hantei_tests(session
  SOURCES drops_test.cpp handshake_test.cpp nonces_test.cpp paths_test.cpp values_test.cpp wall_clock_test.cpp
  LIBRARIES hantei_key_file hantei_test_allocations hantei_test_sessions)
