#pragma once

#include <memory>
#include <string>

#include "protocol/base/result.hpp"
#include "shared/geometry/vector.hpp"

struct aiScene;

namespace hantei {

/// A model file as Assimp reads it, with every polygon cut into triangles.
struct Model {
    /// In the file's own units and axes.
    std::shared_ptr<const aiScene> scene;
    /// What the file says of them. Only FBX does: glTF is in metres with Y up, and OBJ is taken to be.
    double metres_per_unit = 1;
    Basis upright;
};

/// Reads OBJ, glTF, GLB or FBX, by the path's extension. An error begins with the path.
[[nodiscard]] Result<Model> load_model(const std::string& path);

}  // namespace hantei
