hantei_tests(host SOURCES defence_flags_test.cpp health_test.cpp pace_meter_test.cpp pose_source_test.cpp LIBRARIES hantei_host)
