hantei_library(grant SOURCES grant.cpp PUBLIC glm::glm)
