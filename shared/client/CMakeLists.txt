hantei_library(client
  SOURCES client.cpp client_clock.cpp event_queue.cpp owned_bodies.cpp predictions.cpp
  PUBLIC hantei_net)
