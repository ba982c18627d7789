hantei_library(relevance SOURCES relevance.cpp PUBLIC hantei_match)
