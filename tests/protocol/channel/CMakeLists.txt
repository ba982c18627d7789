hantei_tests(channel SOURCES channel_test.cpp LIBRARIES hantei_channel glm::glm)
