# The C# examples are run from tests/bindings.
add_test(NAME example_c_client
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with_server.sh ${PROJECT_BINARY_DIR} player $<TARGET_FILE:predicting_client>)

add_test(NAME example_cpp_server COMMAND embedded_match ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame)
set_tests_properties(example_cpp_server PROPERTIES PASS_REGULAR_EXPRESSION "^hit entity 2 in the head for 100\n$")
