hantei_library(rig SOURCES bones.cpp fixed_point.cpp parts.cpp pose.cpp skeleton.cpp PUBLIC glm::glm)
hantei_keep_scalar(skeleton.cpp)
