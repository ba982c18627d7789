set(simd_sources cull_bodies.cpp cull_capsules.cpp pose_extent.cpp)
hantei_library(history
  SOURCES body.cpp bounds.cpp choose_view.cpp circle_broad_phase.cpp history.cpp prop_grid.cpp
          props.cpp rewind.cpp ring_table.cpp ${simd_sources}
  PUBLIC hantei_rig hantei_geometry
  PRIVATE hwy::hwy)
hantei_keep_scalar(rewind.cpp)
# g++ 12 for aarch64 crashes when <arm_sve.h> follows a precompiled header.
set_source_files_properties(${simd_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
