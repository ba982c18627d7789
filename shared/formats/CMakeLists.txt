add_subdirectory(game_file)
add_subdirectory(recording)
