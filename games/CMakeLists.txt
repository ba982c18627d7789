# The built-in game is baked like any other, but by a program that needs no model importer.
add_executable(hantei_embed_game embed_game.cpp)
target_link_libraries(hantei_embed_game PRIVATE hantei_toml hantei_game_file hantei_files)
set_target_properties(hantei_embed_game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(baked ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/hantei)
add_custom_command(
  OUTPUT builtin.cpp ${baked}
  COMMAND hantei_embed_game ${CMAKE_CURRENT_SOURCE_DIR}/arena/game.toml ${baked} builtin.cpp
  DEPENDS hantei_embed_game arena/game.toml
  COMMENT "Baking the built-in game")

hantei_library(builtin_game
  SOURCES baked_game.cpp ${CMAKE_CURRENT_BINARY_DIR}/builtin.cpp
  PUBLIC hantei_game_file
  PRIVATE hantei_files)
