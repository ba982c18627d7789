hantei_tests(viewer
  SOURCES export_test.cpp moves_test.cpp parts_test.cpp weapons_test.cpp
  LIBRARIES hantei_viewer hantei_host hantei_sim hantei_builtin_game)

# The browser's tests lie in tools/viewer/test, beside the npm packages that they need. A sanitizer has
# nothing to add to them.
if(NOT HANTEI_SANITIZE)
  foreach(recorder record_scene record_siege)
    add_executable(${recorder} ${recorder}.cpp)
    target_link_libraries(${recorder} PRIVATE hantei_files hantei_host hantei_replay hantei_test_options Catch2::Catch2)
    set_target_properties(${recorder} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
  add_test(NAME viewer_page COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm.sh ${PROJECT_SOURCE_DIR}/tools/viewer test)
  set_tests_properties(viewer_page PROPERTIES TIMEOUT 600
    ENVIRONMENT "HANTEI_BIN=$<TARGET_FILE_DIR:hantei-cli>;HANTEI_TEST_BIN=$<TARGET_FILE_DIR:record_siege>")
  if(NOT HANTEI_HAS_PAGE)
    set_tests_properties(viewer_page PROPERTIES DISABLED ON)
  endif()
endif()
