hantei_library(link SOURCES desk.cpp seat.cpp verdict_log.cpp PUBLIC hantei_base hantei_wire)
