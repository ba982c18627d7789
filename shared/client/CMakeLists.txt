hantei_library(client
  SOURCES client.cpp client_clock.cpp live_tracker.cpp own_attacker.cpp owned_bodies.cpp owned_props.cpp
          pending_actions.cpp predictions.cpp
  PUBLIC hantei_net)
