hantei_library(grant SOURCES grant.cpp PUBLIC glm::glm)
add_subdirectory(game_file)
hantei_library(wire
  SOURCES decode.cpp encode.cpp messages.cpp pose_batch.cpp
  PUBLIC hantei_channel hantei_grant hantei_match
  PRIVATE hantei_message_schema)
add_subdirectory(recording)

if(HANTEI_BUILD_PROGRAMS)
  hantei_library(grant_request SOURCES grant_request.cpp PUBLIC hantei_grant PRIVATE hantei_text)
endif()
