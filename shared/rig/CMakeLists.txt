hantei_library(rig SOURCES bones.cpp fixed_point.cpp parts.cpp pose.cpp PUBLIC glm::glm)
