hantei_library(chunk SOURCES chunk.cpp PRIVATE PkgConfig::sodium)

# libhantei must not need zstd, so it links only the framing above.
if(HANTEI_BUILD_PROGRAMS)
  hantei_library(recording SOURCES reader.cpp stream.cpp writer.cpp PUBLIC hantei_chunk fmt::fmt PRIVATE PkgConfig::zstd)
endif()
