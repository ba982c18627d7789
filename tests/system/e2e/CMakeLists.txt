add_executable(send_junk send_junk.cpp)
target_link_libraries(send_junk PRIVATE hantei_key_file hantei_session hantei_socket)
add_executable(snapshot_transcript snapshot_transcript.cpp ../golden/snapshot_match.cpp)
target_link_libraries(snapshot_transcript PRIVATE hantei hantei_options)
add_dependencies(snapshot_transcript hantei_parts_game)
set_target_properties(send_junk snapshot_transcript PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_test(NAME e2e_node COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/node.sh $<TARGET_FILE_DIR:hantei-server>)
add_test(NAME e2e_server
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/server.sh $<TARGET_FILE_DIR:hantei-server> $<TARGET_FILE:send_junk>)
set_tests_properties(e2e_node e2e_server PROPERTIES TIMEOUT 300)
