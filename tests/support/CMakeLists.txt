hantei_library(test_main SOURCES main.cpp test_data.cpp PUBLIC Catch2::Catch2)
# Nothing here is worth optimising, and Catch2 2 is slow to compile.
target_compile_options(hantei_test_main PRIVATE -O0)
set_target_properties(hantei_test_main PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# Replaces the global operator new, so it is linked only into the tests that count allocations.
add_library(hantei_test_allocations OBJECT allocations.cpp)
target_link_libraries(hantei_test_allocations PRIVATE hantei_options)

# A shard, its hosts and its clients on a virtual network.
hantei_library(test_network SOURCES match_network.cpp PUBLIC hantei_host hantei_shard Catch2::Catch2)

add_library(hantei_test_arena_toml INTERFACE)
target_compile_definitions(hantei_test_arena_toml INTERFACE
  HANTEI_ARENA_TOML="${PROJECT_SOURCE_DIR}/games/arena/game.toml")
