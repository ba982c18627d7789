hantei_tests(encodings DATA
  SOURCES encodings_test.cpp
  LIBRARIES hantei_fit hantei_files hantei_test_figure)
target_compile_definitions(test_encodings PRIVATE
  HANTEI_NPM="${PROJECT_SOURCE_DIR}/scripts/npm.sh" HANTEI_ENCODER="${CMAKE_CURRENT_SOURCE_DIR}")
