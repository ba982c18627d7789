hantei_tests(capi
  SOURCES capi_test.cpp header_is_c.c
  LIBRARIES hantei hantei_builtin_game hantei_shard hantei_socket)
set_target_properties(test_capi PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

# The C# binding's tests play this game too.
set(parts_game ${PROJECT_BINARY_DIR}/tests/parts.hgame)
add_custom_command(
  OUTPUT ${parts_game}
  COMMAND hantei-cli bake ${CMAKE_CURRENT_SOURCE_DIR}/parts_game/game.toml -o ${parts_game}
  DEPENDS hantei-cli parts_game/game.toml parts_game/knight.toml)
add_custom_target(hantei_parts_game DEPENDS ${parts_game})

# Apart from the tests above, since the wrapper's names are also those of the core.
add_custom_command(
  OUTPUT crowd.hgame
  COMMAND hantei-cli bake ${CMAKE_CURRENT_SOURCE_DIR}/crowd.toml -o crowd.hgame
  DEPENDS hantei-cli crowd.toml)
hantei_tests(embedding
  SOURCES embedding_test.cpp growth_test.cpp parts_test.cpp snapshots_test.cpp crowd.hgame
  LIBRARIES hantei glm::glm)
target_compile_definitions(test_embedding PRIVATE
  HANTEI_ARENA="${PROJECT_BINARY_DIR}/share/hantei/arena.hgame" HANTEI_PARTS_GAME="${parts_game}"
  HANTEI_CROWD_GAME="${CMAKE_CURRENT_BINARY_DIR}/crowd.hgame")
add_dependencies(test_embedding hantei_builtin_game hantei_parts_game)

add_test(NAME exports
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:hantei> ${PROJECT_SOURCE_DIR}/shared/include/hantei)

if(NOT HANTEI_SANITIZE)
  add_test(NAME glibc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/glibc.sh $<TARGET_FILE:hantei>)
  set_tests_properties(glibc PROPERTIES SKIP_RETURN_CODE 77)
endif()

# A host and its players, which use the public API alone, and a server, on a virtual network.
hantei_library(test_networked_match
  SOURCES networked_match.cpp virtual_server.cpp
  PUBLIC hantei glm::glm Catch2::Catch2
  PRIVATE hantei_shard hantei_game_file)
