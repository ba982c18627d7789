hantei_library(judge
  SOURCES pellet.cpp shot.cpp spread.cpp
  PUBLIC hantei_history hantei_world
  PRIVATE PkgConfig::sodium)
hantei_keep_scalar(pellet.cpp shot.cpp)

add_subdirectory(live)
