hantei_tests(game SOURCES check_test.cpp LIBRARIES hantei_builtin_game)
