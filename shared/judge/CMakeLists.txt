hantei_library(judge
  SOURCES pellet.cpp shot.cpp spread.cpp
  PUBLIC hantei_history hantei_world
  PRIVATE PkgConfig::sodium)

add_subdirectory(lasting)
