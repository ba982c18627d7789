# Plays load against a server that is running, for scripts/verify/crowd.sh.
add_executable(play_load EXCLUDE_FROM_ALL load.cpp loopback.cpp play_load.cpp script.cpp)
hantei_reuse(play_load common)
target_link_libraries(play_load PRIVATE hantei_builtin_game hantei_key_file hantei_net hantei_sim_parts hantei_socket)
set_target_properties(play_load PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
