hantei_library(geometry
  SOURCES cast.cpp direction.cpp passage.cpp raycast_flat.cpp raycast_round.cpp raycast_triangle.cpp segment.cpp
          separation_box.cpp separation_round.cpp separation_triangle.cpp trig.cpp unity_capsule.cpp
  PUBLIC glm::glm)
hantei_keep_scalar(direction.cpp raycast_round.cpp raycast_triangle.cpp)
