hantei_tests(match
  SOURCES attacker_path_test.cpp cooldowns_test.cpp crowd_test.cpp damage_layer_test.cpp defence_test.cpp
          endings_test.cpp live_attacks_test.cpp loadouts_test.cpp parked_attacks_test.cpp
          pose_jitter_buffer_test.cpp time_rules_test.cpp verdict_queue_test.cpp
  LIBRARIES hantei_match)
