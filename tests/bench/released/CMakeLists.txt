# scripts/verify/cost.sh builds this folder in a release's tree too, so it uses only what that has.
file(GLOB load ../load/*.cpp)
list(FILTER load EXCLUDE REGEX "play_load.cpp$")
add_executable(hantei-trial EXCLUDE_FROM_ALL trial.cpp ${load})
add_dependencies(hantei-trial hantei-server)
hantei_reuse(hantei-trial common)
target_link_libraries(hantei-trial PRIVATE hantei_builtin_game hantei_shard hantei_sim hantei_socket)

add_executable(hantei-crowd EXCLUDE_FROM_ALL crowd.cpp)
target_link_libraries(hantei-crowd PRIVATE hantei hantei_options)
