hantei_tests(game
  SOURCES builtin_test.cpp check_test.cpp game_file_test.cpp
  LIBRARIES hantei_builtin_game hantei_game_schema)
