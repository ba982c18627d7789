hantei_library(world
  SOURCES level.cpp level_checks.cpp level_shapes.cpp level_tree.cpp level_walls.cpp
          mesh_edges.cpp mesh_shells.cpp search_tree.cpp
  PUBLIC hantei_geometry)
