hantei_library(relevance
  SOURCES barriers.cpp occluders.cpp patches.cpp decision.cpp relevance.cpp tick_bodies.cpp shaft.cpp sight.cpp sight_check.cpp sight_mesh.cpp
  PUBLIC hantei_match)
