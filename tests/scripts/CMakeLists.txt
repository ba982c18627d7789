add_test(NAME run_verify COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/verify.sh)
add_test(NAME version COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/version.sh ${PROJECT_VERSION})
