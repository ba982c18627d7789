hantei_library(base
  SOURCES address.cpp crypto.cpp hash_table.cpp
  PRIVATE PkgConfig::sodium $<$<PLATFORM_ID:Windows>:ws2_32>)
