hantei_library(fit
  SOURCES anatomy.cpp fit.cpp layout.cpp limits.cpp measure.cpp piece.cpp pose_split.cpp refine.cpp
          rig_text.cpp silhouette.cpp study.cpp
  PUBLIC hantei_character)
