# The C# examples are run from tests/bindings.
add_test(NAME example_c_client
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_server.sh ${PROJECT_BINARY_DIR} player $<TARGET_FILE:predicting_client>)

add_test(NAME example_cpp_server COMMAND embedded_match ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame)
set_tests_properties(example_cpp_server PROPERTIES PASS_REGULAR_EXPRESSION "^hit entity 2 in the head for 100\n$")

# The recipes of docs/parts.md. They are taken from the page while configuring, so that the linter has them too.
set(page ${PROJECT_SOURCE_DIR}/docs/parts.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
function(extract_snippets language output)
  execute_process(COMMAND sed -n "/^```${language}/,/^```/{/^```/!p}" ${page}
                  OUTPUT_VARIABLE snippets COMMAND_ERROR_IS_FATAL ANY)
  file(CONFIGURE OUTPUT ${output} CONTENT "@snippets@" @ONLY)
endfunction()
extract_snippets(cpp recipes.inc)
extract_snippets(toml recipes.toml)

add_custom_command(
  OUTPUT recipes.hgame
  COMMAND hantei-cli bake recipes.toml
  DEPENDS hantei-cli ${CMAKE_CURRENT_BINARY_DIR}/recipes.toml)
hantei_tests(recipes SOURCES recipes_test.cpp recipes.hgame LIBRARIES hantei glm::glm)
target_include_directories(test_recipes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test_recipes PRIVATE HANTEI_RECIPES="${CMAKE_CURRENT_BINARY_DIR}/recipes.hgame")
