#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/core/result.hpp"
#include "shared/geometry/vector.hpp"

namespace hantei {

enum class UpAxis : std::uint8_t { y, z };

/// Which of a model's meshes are solid. A pattern matches a mesh's node or any node above it.
struct NodeChoice {
    /// If `only` has any pattern, all that it does not match is left out. `keep` wins over everything.
    std::vector<std::string> only, leave_out, keep;
    /// Follows the engines' names for collision meshes and levels of detail.
    bool conventions = true;
};

/// Why a mesh is no part of a level.
enum class Omission : std::uint8_t {
    by_pattern,
    has_collision_mesh,
    no_collision_suffix,
    not_static,
    coarser_lod,
    sky
};

/// How a model becomes part of a level: scaled to metres, stood upright, turned, then moved.
struct MeshPlacement {
    /// Metres per unit. By default what the file says, or else 1.
    std::optional<double> scale;
    /// By default what the file says, or else Y.
    std::optional<UpAxis> up;
    Basis rotation;
    Vec3 position{0};
    NodeChoice nodes;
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
    /// The names of the model's other meshes.
    std::map<Omission, std::vector<std::string>> left_out;
};

/// Reads a model file. An error begins with the path.
using MeshImporter = std::function<Result<Mesh>(const std::string& path, const MeshPlacement& placement)>;

}  // namespace hantei
