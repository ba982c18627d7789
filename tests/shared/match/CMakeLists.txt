hantei_tests(match SOURCES admission_test.cpp damage_test.cpp pose_jitter_buffer_test.cpp LIBRARIES hantei_match)
