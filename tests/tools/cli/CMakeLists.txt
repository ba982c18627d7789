hantei_tests(cli
  SOURCES cli_test.cpp
  LIBRARIES hantei_builtin_game hantei_files hantei_claims hantei_session PkgConfig::sodium hantei_test_arena_toml)
target_compile_definitions(test_cli PRIVATE HANTEI_CLI="$<TARGET_FILE:hantei-cli>")
add_dependencies(test_cli hantei-cli)
