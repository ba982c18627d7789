hantei_library(game
  SOURCES check.cpp check_rig.cpp check_rules.cpp checker.cpp
  PUBLIC hantei_rig hantei_world)
