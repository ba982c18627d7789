#pragma once

#include <span>

#include "shared/relevance/shaft.hpp"
#include "shared/world/mesh_edges.hpp"

namespace hantei {

/// How a level's opaque triangles are joined.
using MeshNeighbours = std::vector<std::array<Neighbour, 3>>;

enum class Seal : std::uint8_t {
    sealed,
    /// Every patch is large, and yet leaves a way through. Other walls are unlikely to close it.
    open,
    /// Walls that merely touch may still close the shaft together.
    unknown,
};

/// Whether one connected patch of the mesh divides the shaft, with the eye on one side and the target on the
/// other. `crossed` are the indexes of all the opaque triangles between the two centres.
///
/// A patch is flood-filled from a crossed triangle, over the edges that pass through the shaft. If it has no
/// rim there, and is crossed an odd number of times, then every path within the shaft crosses it too.
[[nodiscard]] Seal fill_patches(const LevelShapes& shapes, const MeshNeighbours& neighbours,
                                const Shaft& shaft, std::span<const std::uint32_t> crossed);

}  // namespace hantei
