hantei_library(replay
  SOURCES attack_record.cpp excerpt.cpp explain.cpp explain_rejection.cpp export.cpp other_game.cpp parts_off_log.cpp replay.cpp
          selector.cpp miss_analysis.cpp replayer.cpp words.cpp
  PUBLIC hantei_recorder hantei_recording
  PRIVATE hantei_files hantei_game_file nlohmann_json::nlohmann_json)
