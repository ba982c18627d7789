hantei_library(character
  SOURCES bone_names.cpp character.cpp import.cpp import_skin.cpp motion.cpp retarget.cpp rigged.cpp stand.cpp
  PUBLIC hantei_assets
  PRIVATE hantei_files)
