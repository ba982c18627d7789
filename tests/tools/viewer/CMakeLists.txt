hantei_tests(viewer
  SOURCES export_test.cpp
  LIBRARIES hantei_viewer hantei_sim hantei_builtin_game)

# The browser's tests lie in tools/viewer/test, beside the npm packages that they need. A sanitizer has
# nothing to add to them.
if(NOT HANTEI_SANITIZE)
  add_test(NAME viewer_page COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm.sh ${PROJECT_SOURCE_DIR}/tools/viewer test)
  set_tests_properties(viewer_page PROPERTIES ENVIRONMENT HANTEI_BIN=$<TARGET_FILE_DIR:hantei-cli> TIMEOUT 600)
  if(NOT HANTEI_HAS_PAGE)
    set_tests_properties(viewer_page PROPERTIES DISABLED ON)
  endif()
endif()
