hantei_library(session
  SOURCES address.cpp challenge.cpp cipher.cpp client_session.cpp drop.cpp hash_table.cpp key.cpp packet.cpp
          server_handshake.cpp server_sessions.cpp token.cpp used_tokens.cpp
  PUBLIC hantei_base
  PRIVATE PkgConfig::sodium $<$<PLATFORM_ID:Windows>:ws2_32>)
