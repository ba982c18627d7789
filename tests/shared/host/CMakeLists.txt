hantei_tests(host SOURCES health_test.cpp pace_meter_test.cpp pose_source_test.cpp LIBRARIES hantei_host)
