hantei_tests(wire SOURCES channel_test.cpp codec_test.cpp LIBRARIES hantei_link)
