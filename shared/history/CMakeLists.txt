hantei_library(history
  SOURCES body.cpp bounds.cpp choose_view.cpp crowd.cpp history.cpp reject.cpp rewind.cpp ring_table.cpp
  PUBLIC hantei_rig hantei_geometry
  PRIVATE hwy::hwy)
hantei_keep_scalar(rewind.cpp)
# g++ 12 for aarch64 crashes when <arm_sve.h> follows a precompiled header.
set_source_files_properties(reject.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
