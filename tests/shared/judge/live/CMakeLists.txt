hantei_tests(live
  SOURCES bounce_test.cpp bullet_test.cpp hazard_test.cpp launch_test.cpp live_attack_test.cpp move_test.cpp
          oracle.cpp parts_test.cpp projectile_test.cpp query_test.cpp stage.cpp sweep_test.cpp swing_test.cpp
  LIBRARIES hantei_judge hantei_test_levels hantei_test_allocations)
