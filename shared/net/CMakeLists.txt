hantei_library(net
  SOURCES client_channel.cpp disclosure.cpp event_queue.cpp host_stream.cpp host_stream_receiver.cpp peer_channels.cpp
          snapshot_feed.cpp snapshot_sender.cpp verdict_audience.cpp
          verdict_inbox.cpp verdict_log.cpp verdict_outbox.cpp withheld_bodies.cpp
  PUBLIC hantei_recorder hantei_relevance hantei_session hantei_wire)
