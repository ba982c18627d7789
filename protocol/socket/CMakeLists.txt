hantei_library(socket
  SOURCES resolve.cpp system.cpp udp_socket.cpp
  PUBLIC hantei_session
  PRIVATE $<$<PLATFORM_ID:Windows>:ws2_32>)
