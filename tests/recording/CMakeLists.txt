hantei_tests(recording
  SOURCES archive_test.cpp container_test.cpp explain_test.cpp replay_test.cpp
  LIBRARIES hantei_archive hantei_client hantei_files hantei_game_file hantei_replay hantei_shard
            hantei_test_allocations)

add_test(NAME recording_command_line
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh $<TARGET_FILE_DIR:hantei-cli> ${PROJECT_SOURCE_DIR}/games/arena/game.toml)
