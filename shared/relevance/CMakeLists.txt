hantei_library(relevance
  SOURCES barriers.cpp decision.cpp occluders.cpp patches.cpp relevance.cpp shaft.cpp sight.cpp sight_check.cpp
          sight_mesh.cpp tick_bodies.cpp
  PUBLIC hantei_match)
hantei_keep_scalar(tick_bodies.cpp)
