# The C# examples are run from tests/bindings.
add_test(NAME example_c_client
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_server.sh ${PROJECT_BINARY_DIR} player $<TARGET_FILE:predicting_client>)

add_test(NAME example_cpp_server COMMAND embedded_match ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame)
set_tests_properties(example_cpp_server PROPERTIES PASS_REGULAR_EXPRESSION "^hit entity 2 in the head for 100\n$")

if(NOT HANTEI_SANITIZE)
  add_test(NAME quick_start_cpp COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/quick_start.sh ${PROJECT_BINARY_DIR} C++)
  set_tests_properties(quick_start_cpp PROPERTIES TIMEOUT 300)
endif()

# hantei_recipes(<page> <library>...): the program test_<page>_recipes, which plays the TOML and the C++ of
# docs/<page>.md. They are taken from the page while configuring, so that the linter has them too.
function(hantei_recipes page)
  set(path ${PROJECT_SOURCE_DIR}/docs/${page}.md)
  set(name ${page}_recipes)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  extract_snippets(${path} cpp ${name}.inc)
  extract_snippets(${path} toml ${name}.toml)
  add_custom_command(
    OUTPUT ${name}.hgame
    COMMAND hantei-cli bake ${name}.toml
    DEPENDS hantei-cli ${CMAKE_CURRENT_BINARY_DIR}/${name}.toml)
  hantei_tests(${name} SOURCES ${name}_test.cpp ${name}.hgame LIBRARIES ${ARGN})
  target_include_directories(test_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(test_${name} PRIVATE HANTEI_RECIPES="${CMAKE_CURRENT_BINARY_DIR}/${name}.hgame")
endfunction()

function(extract_snippets path language output)
  execute_process(COMMAND sed -n "/^```${language}/,/^```/{/^```/!p}" ${path}
                  OUTPUT_VARIABLE snippets COMMAND_ERROR_IS_FATAL ANY)
  file(CONFIGURE OUTPUT ${output} CONTENT "@snippets@" @ONLY)
endfunction()

hantei_recipes(parts hantei glm::glm)
hantei_recipes(weapons hantei_test_networked_match)
hantei_recipes(melee hantei_test_networked_match)
