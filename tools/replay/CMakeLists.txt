hantei_library(replay
  SOURCES attack_phrases.cpp attack_query.cpp attack_record.cpp excerpt.cpp explain.cpp explain_answer.cpp
          explain_contacts.cpp explain_ending.cpp explain_inexact.cpp explain_miss.cpp explain_rejection.cpp
          explain_times.cpp explain_values.cpp explain_victims.cpp export.cpp finding.cpp miss_analysis.cpp miss_sweep.cpp other_game.cpp
          parts_off_log.cpp pellet_paths.cpp player_directory.cpp player_summary.cpp replay.cpp replayer.cpp screen_replay.cpp
          selector.cpp victim_state.cpp view_clamp.cpp words.cpp
  PUBLIC hantei_recorder hantei_recording
  PRIVATE hantei_files hantei_game_file nlohmann_json::nlohmann_json)
