hantei_tests(capi
  SOURCES capi_test.cpp header_is_c.c
  LIBRARIES hantei hantei_builtin_game hantei_shard hantei_socket)
set_target_properties(test_capi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
