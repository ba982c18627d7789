hantei_tests(replay
  SOURCES annotations_test.cpp complaints_test.cpp explain_test.cpp mishaps.cpp moves_test.cpp parts_test.cpp
          replay_test.cpp truth_test.cpp weapons_test.cpp
  LIBRARIES hantei_builtin_game hantei_files hantei_game_file hantei_host hantei_replay hantei_shard hantei_sim)

add_test(NAME replay_command_line
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh $<TARGET_FILE_DIR:hantei-cli> ${PROJECT_SOURCE_DIR}/games/arena/game.toml)
