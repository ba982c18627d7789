hantei_library(grant SOURCES grant.cpp PUBLIC glm::glm)
add_subdirectory(game_file)
