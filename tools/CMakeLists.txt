add_subdirectory(assets)
add_subdirectory(replay)
add_subdirectory(viewer)
add_subdirectory(cli)
