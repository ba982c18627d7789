hantei_library(host
  SOURCES host.cpp host_relay.cpp
  PUBLIC hantei_client hantei_recorder
  PRIVATE hantei_game_file)
