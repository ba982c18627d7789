hantei_library(relevance
  SOURCES barriers.cpp occluders.cpp patches.cpp relevance.cpp roster.cpp shaft.cpp sight.cpp
  PUBLIC hantei_match)
