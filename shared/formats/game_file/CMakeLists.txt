hantei_library(game_file
  SOURCES decode.cpp encode.cpp envelope.cpp
  PUBLIC hantei_game
  PRIVATE hantei_base hantei_game_schema PkgConfig::sodium)
