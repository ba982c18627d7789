hantei_library(claims SOURCES token_claims.cpp PUBLIC glm::glm)
hantei_library(wire
  SOURCES decode.cpp encode.cpp messages.cpp pose_baselines.cpp pose_batch.cpp pose_codec.cpp prop_batch.cpp
          snapshot_codec.cpp snapshot_encoder.cpp summary_codec.cpp
  PUBLIC hantei_channel hantei_claims hantei_match
  PRIVATE hantei_message_schema)

if(HANTEI_BUILD_PROGRAMS)
  hantei_library(claims_request SOURCES claims_request.cpp PUBLIC hantei_claims PRIVATE hantei_text)
endif()
