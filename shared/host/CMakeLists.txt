hantei_library(host
  SOURCES host.cpp pace_meter.cpp pose_source.cpp relay.cpp remote_match.cpp
  PUBLIC hantei_client
  PRIVATE hantei_game_file)
