hantei_library(channel SOURCES parity.cpp ping.cpp stream_receiver.cpp stream_sender.cpp)
