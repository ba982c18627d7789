hantei_library(session
  SOURCES challenge.cpp cipher.cpp client_session.cpp drop.cpp key.cpp packet.cpp server_handshake.cpp
          server_paths.cpp server_sessions.cpp start_time.cpp token.cpp used_tokens.cpp
  PUBLIC hantei_base
  PRIVATE PkgConfig::sodium)

if(HANTEI_BUILD_PROGRAMS)
  hantei_library(key_file SOURCES key_file.cpp PUBLIC hantei_files hantei_session PRIVATE hantei_text)
endif()
