hantei_library(match
  SOURCES announcer.cpp attacker_rules.cpp cooldowns.cpp match.cpp match_admission.cpp match_live.cpp
          match_standing.cpp rejection.cpp plausibility.cpp pose_jitter_buffer.cpp time_rules.cpp verdict.cpp damage_layer.cpp
  PUBLIC hantei_judge hantei_live)
