hantei_library(toml
  SOURCES even_keys.cpp game_toml.cpp level_toml.cpp move_toml.cpp names.cpp placement_toml.cpp rig_file.cpp
          rig_toml.cpp rules_toml.cpp weapon_toml.cpp
  PUBLIC hantei_game hantei_text
  PRIVATE hantei_files)

add_subdirectory(model)

hantei_library(assets
  SOURCES import_mesh.cpp level_nodes.cpp name_patterns.cpp welder.cpp
  PUBLIC hantei_model hantei_toml)

add_subdirectory(character)
add_subdirectory(fit)
