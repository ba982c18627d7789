hantei_library(match
  SOURCES announcer.cpp attacker_rules.cpp cooldowns.cpp match.cpp match_admission.cpp match_live.cpp
          match_standing.cpp objection.cpp plausibility.cpp stand_in.cpp time_rules.cpp verdict.cpp vitals.cpp
  PUBLIC hantei_judge hantei_lasting)
