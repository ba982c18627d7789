#pragma once

#include <memory>
#include <string>

#include "base/core/result.hpp"
#include "tools/assets/affine.hpp"
#include "tools/assets/mesh.hpp"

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

/// From the file's space to metres with +Y up. What is given overrides what the file says.
[[nodiscard]] Affine upright_in_metres(const Model& model, std::optional<double> metres_per_unit,
                                       std::optional<UpAxis> up);

/// Of an `aiMatrix4x4`.
template <typename Matrix>
[[nodiscard]] Affine affine_of(const Matrix& m) {
    return {{{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}, {m.a4, m.b4, m.c4}};
}

}  // namespace hantei
