add_subdirectory(assets)
add_subdirectory(replay)
add_subdirectory(cli)
