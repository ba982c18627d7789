hantei_library(model
  SOURCES animation.cpp assimp_scene.cpp fbx_pivots.cpp model.cpp obj.cpp triangulate.cpp
          gltf/channels.cpp gltf/document.cpp gltf/draco.cpp gltf/json_value.cpp gltf/primitive.cpp gltf/scene.cpp
  PUBLIC hantei_text glm::glm
  PRIVATE hantei_files assimp::assimp meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json PkgConfig::draco
          PkgConfig::sodium)
