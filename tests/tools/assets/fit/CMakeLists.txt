hantei_tests(rigfit DATA
  SOURCES bones_test.cpp boxes_test.cpp character_test.cpp clips_test.cpp creature_test.cpp fit_test.cpp refit_test.cpp
  LIBRARIES hantei hantei_fit hantei_files hantei_game_file hantei_match hantei_test_allocations hantei_test_figure)
target_compile_definitions(test_rigfit PRIVATE
  HANTEI_PROGRAMS="$<TARGET_FILE_DIR:hantei-cli>" HANTEI_GUIDE="${PROJECT_SOURCE_DIR}/docs/rigs.md")
add_dependencies(test_rigfit hantei-cli hantei-sim)
