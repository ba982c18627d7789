hantei_library(character
  SOURCES bone_names.cpp character.cpp import.cpp import_skeleton.cpp import_skin.cpp motion.cpp
          rigged.cpp stand.cpp
  PUBLIC hantei_assets
  PRIVATE assimp::assimp)
