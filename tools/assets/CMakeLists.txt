hantei_library(toml
  SOURCES game_toml.cpp level_toml.cpp names.cpp placement_toml.cpp rig_file.cpp rig_toml.cpp
          rules_toml.cpp weapon_toml.cpp
  PUBLIC hantei_game hantei_text
  PRIVATE hantei_files)

hantei_library(assets
  SOURCES import_mesh.cpp model.cpp obj_text.cpp welder.cpp
  PUBLIC hantei_toml
  PRIVATE hantei_files assimp::assimp)

add_subdirectory(character)
add_subdirectory(fit)
