hantei_library(channel SOURCES ping.cpp stream.cpp)
