hantei_library(base SOURCES crypto.cpp PRIVATE PkgConfig::sodium)
