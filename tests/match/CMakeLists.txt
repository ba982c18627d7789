hantei_tests(match SOURCES admission_test.cpp damage_test.cpp stand_in_test.cpp LIBRARIES hantei_match)
