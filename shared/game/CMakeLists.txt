hantei_library(game
  SOURCES check.cpp check_rig.cpp check_rules.cpp check_weapon.cpp checker.cpp filled_in.cpp
  PUBLIC hantei_rig hantei_world)
