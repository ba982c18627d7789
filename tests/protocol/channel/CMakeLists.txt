hantei_tests(channel SOURCES ping_test.cpp stream_test.cpp LIBRARIES hantei_channel glm::glm)
