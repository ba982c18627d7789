hantei_tests(client SOURCES client_clock_test.cpp fire_rate_test.cpp own_attacker_test.cpp
  packet_schedule_test.cpp pending_actions_test.cpp weapon_change_test.cpp LIBRARIES hantei_host)
