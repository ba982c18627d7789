# Those in slow/ are run by scripts/verify.
add_test(NAME service COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm.sh ${CMAKE_CURRENT_SOURCE_DIR} test)
set_tests_properties(service PROPERTIES ENVIRONMENT HANTEI_BIN=$<TARGET_FILE_DIR:hantei-server> TIMEOUT 600)
