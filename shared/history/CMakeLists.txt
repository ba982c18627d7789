hantei_library(history
  SOURCES body.cpp bounds.cpp choose_view.cpp history.cpp reject.cpp rewind.cpp ring_table.cpp
  PUBLIC hantei_rig hantei_geometry
  PRIVATE hwy::hwy)
hantei_keep_scalar(rewind.cpp)
