hantei_library(recorder
  SOURCES decode.cpp encode.cpp recorder.cpp
  PUBLIC hantei_chunk hantei_wire
  PRIVATE hantei_recording_schema)
