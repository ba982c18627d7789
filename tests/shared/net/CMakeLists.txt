hantei_tests(net
  SOURCES event_queue_test.cpp peer_channels_test.cpp snapshot_sender_test.cpp verdict_log_test.cpp
  LIBRARIES hantei_test_network)
