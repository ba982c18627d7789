hantei_tests(moves DATA
  SOURCES bake_test.cpp even_keys_test.cpp guide_test.cpp play_test.cpp
  LIBRARIES hantei_fit hantei_files hantei_game_file hantei_judge hantei_test_figure)
target_compile_definitions(test_moves PRIVATE
  HANTEI_PROGRAMS="$<TARGET_FILE_DIR:hantei-cli>" HANTEI_GUIDE="${PROJECT_SOURCE_DIR}/docs/melee.md"
  HANTEI_HAS_PAGE=$<BOOL:${HANTEI_HAS_PAGE}>)
add_dependencies(test_moves hantei-cli)
