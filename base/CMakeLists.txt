# Nothing here knows of games or of Hantei's protocol.
add_subdirectory(core)
add_subdirectory(os)
if(HANTEI_BUILD_PROGRAMS)
  add_subdirectory(text)
endif()
