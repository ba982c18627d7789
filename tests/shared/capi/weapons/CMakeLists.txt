include(many_weapons.cmake)
add_custom_command(
  OUTPUT weapons.hgame many_weapons.hgame
  COMMAND hantei-cli bake ${CMAKE_CURRENT_SOURCE_DIR}/game.toml -o weapons.hgame
  COMMAND hantei-cli bake many_weapons.toml
  DEPENDS hantei-cli game.toml ${CMAKE_CURRENT_BINARY_DIR}/many_weapons.toml)

hantei_tests(weapons_api
  SOURCES arguments_test.cpp ending_test.cpp launch_test.cpp prediction_test.cpp reading_test.cpp
          values_test.cpp weapons.hgame
  LIBRARIES hantei_test_networked_match)
target_compile_definitions(test_weapons_api PRIVATE
  HANTEI_WEAPONS_GAME="${CMAKE_CURRENT_BINARY_DIR}/weapons.hgame"
  HANTEI_MANY_WEAPONS_GAME="${CMAKE_CURRENT_BINARY_DIR}/many_weapons.hgame")
