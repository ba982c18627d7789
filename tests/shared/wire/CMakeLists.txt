hantei_tests(wire SOURCES codec_test.cpp LIBRARIES hantei_wire)
