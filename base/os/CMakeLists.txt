hantei_library(socket
  SOURCES resolve.cpp system.cpp udp_socket.cpp batch_$<IF:$<PLATFORM_ID:Linux>,linux,portable>.cpp
  PUBLIC hantei_base
  PRIVATE $<$<PLATFORM_ID:Windows>:ws2_32>)
hantei_lint_only(batch_portable SOURCES batch_portable.cpp)

# libhantei does not link these.
if(HANTEI_BUILD_PROGRAMS)
  hantei_library(files SOURCES files.cpp PUBLIC fmt::fmt)
  hantei_library(tcp_listener SOURCES tcp_listener.cpp PUBLIC hantei_socket)
endif()
