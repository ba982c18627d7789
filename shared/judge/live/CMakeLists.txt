hantei_library(live
  SOURCES explosion.cpp hazard.cpp motion.cpp projectile.cpp sight.cpp step.cpp swing.cpp volume.cpp
          ../live_attack.cpp ../query.cpp
  PUBLIC hantei_history hantei_world)
hantei_keep_scalar(../query.cpp)
