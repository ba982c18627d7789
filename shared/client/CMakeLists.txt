hantei_library(client
  SOURCES client.cpp client_clock.cpp event_queue.cpp host.cpp host_relay.cpp host_stream.cpp owned_bodies.cpp
          predictions.cpp uplink.cpp verdict_inbox.cpp
  PUBLIC hantei_link hantei_recorder hantei_session
  PRIVATE hantei_game_file)
