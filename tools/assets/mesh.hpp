#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/core/result.hpp"
#include "shared/geometry/vector.hpp"

namespace hantei {

enum class UpAxis : std::uint8_t { y, z };

/// How a model becomes part of a level: scaled to metres, stood upright, turned, then moved.
struct MeshPlacement {
    /// Metres per unit. By default what the file says, or else 1.
    std::optional<double> scale;
    /// By default what the file says, or else Y.
    std::optional<UpAxis> up;
    Basis rotation;
    Vec3 position{0};
};

struct MeshTriangle {
    /// Anticlockwise as seen from the front.
    std::array<std::uint32_t, 3> vertices;
    /// Index into the mesh's material names.
    std::uint32_t material;
};

/// Triangles in the level's space. No two vertices are equal, and every triangle has an area.
struct Mesh {
    std::vector<std::array<float, 3>> vertices;
    std::vector<MeshTriangle> triangles;
    /// As the model spells them.
    std::vector<std::string> materials;
};

/// Reads a model file. An error begins with the path.
using MeshImporter = std::function<Result<Mesh>(const std::string& path, const MeshPlacement& placement)>;

}  // namespace hantei
