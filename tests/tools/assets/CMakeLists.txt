hantei_tests(assets DATA
  SOURCES game_toml_test.cpp import_test.cpp mistakes_test.cpp
  LIBRARIES hantei_assets hantei_builtin_game)
