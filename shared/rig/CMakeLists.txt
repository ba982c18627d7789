hantei_library(rig SOURCES fixed_point.cpp pose.cpp PUBLIC glm::glm)
