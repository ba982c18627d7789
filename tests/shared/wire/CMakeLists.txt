hantei_tests(wire SOURCES codec_test.cpp props_test.cpp snapshot_test.cpp LIBRARIES hantei_wire)
