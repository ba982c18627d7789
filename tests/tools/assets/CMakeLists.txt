hantei_library(test_figure SOURCES figure.cpp PUBLIC glm::glm)

hantei_tests(assets DATA
  SOURCES game_toml_test.cpp gltf_test.cpp import_test.cpp level_nodes_test.cpp mistakes_test.cpp
  LIBRARIES hantei_assets hantei_builtin_game hantei_test_arena_toml)
