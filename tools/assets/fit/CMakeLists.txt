hantei_library(fit
  SOURCES anatomy.cpp box_shape.cpp boxes.cpp fit.cpp hand_edits.cpp import_clips.cpp layout.cpp limits.cpp measure.cpp mismatch.cpp
          piece.cpp pose_split.cpp refine.cpp rig_text.cpp roles.cpp silhouette.cpp skeleton.cpp study.cpp toml_tree.cpp
  PUBLIC hantei_character
  PRIVATE tomlplusplus::tomlplusplus)
