hantei_library(replay
  SOURCES clerk.cpp dossier.cpp excerpt.cpp explain.cpp explain_objection.cpp export.cpp other_game.cpp replay.cpp
          selector.cpp survey.cpp words.cpp
  PUBLIC hantei_recorder hantei_recording
  PRIVATE hantei_files hantei_game_file nlohmann_json::nlohmann_json)
