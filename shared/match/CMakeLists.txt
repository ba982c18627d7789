hantei_library(match
  SOURCES admission.cpp annotations.cpp attacker_path.cpp charges.cpp cooldowns.cpp damage_layer.cpp drive.cpp hazard_stacks.cpp
          health_table.cpp held_shots.cpp live_attacks.cpp loadouts.cpp match.cpp parked_attacks.cpp plausibility.cpp player_table.cpp
          pose_jitter_buffer.cpp tick_holes.cpp time_rules.cpp verdict.cpp verdict_queue.cpp
  PUBLIC hantei_judge)
