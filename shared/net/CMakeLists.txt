hantei_library(net
  SOURCES client_channel.cpp event_queue.cpp host_stream.cpp host_stream_receiver.cpp peer_channels.cpp
          peer_state.cpp verdict_inbox.cpp verdict_log.cpp verdict_outbox.cpp
  PUBLIC hantei_recorder hantei_session hantei_wire)
