hantei_library(judge
  SOURCES attacker.cpp flight_path.cpp launch.cpp live_attack.cpp pellet.cpp query.cpp resolver.cpp shot.cpp spread.cpp
          targets.cpp vehicle_shift.cpp walls.cpp
          live/blast.cpp live/flight.cpp live/flight_sweep.cpp live/hazard.cpp live/motion.cpp live/mount.cpp
          live/projectile.cpp live/reach.cpp live/sight.cpp live/step.cpp live/swing.cpp live/volume.cpp
  PUBLIC hantei_game hantei_history hantei_world
  PRIVATE PkgConfig::sodium)
hantei_keep_scalar(pellet.cpp query.cpp resolver.cpp shot.cpp)
