hantei_library(rig SOURCES bones.cpp fixed_point.cpp pose.cpp PUBLIC glm::glm)
