#pragma once

#include <bitset>
#include <span>

#include "shared/relevance/shaft.hpp"
#include "shared/world/level_shapes.hpp"

namespace hantei {

/// One bit for each material.
using Materials = std::bitset<256>;

enum class Seal : std::uint8_t {
    sealed,
    /// Every patch is large, and yet leaves a way through. Other walls are unlikely to close it.
    open,
    /// Walls that merely touch may still close the shaft together.
    unknown,
};

/// How a level's opaque triangles are joined. A query allocates nothing, but only one may run at a time.
class Patches {
public:
    /// Open edges whose ends are this near to each other's, in metres, are joined. The pieces of a modular
    /// level seldom meet exactly.
    static constexpr double seam_m = 0.025;

    /// The shapes must outlive it.
    Patches(const LevelShapes& shapes, const Materials& opaque);

    /// Whether one connected patch of the mesh divides the shaft, with the eye on one side and the target on
    /// the other. `crossed` are the indexes of all the opaque triangles between the two centres.
    ///
    /// A patch is flood-filled from a crossed triangle, over the edges that pass through the shaft. If it has
    /// no rim there, and is crossed an odd number of times, then every path within the shaft crosses it too.
    [[nodiscard]] Seal find_seal(const Shaft& shaft, std::span<const std::uint32_t> crossed) const;

private:
    class Fill;

    void join_seams(const Materials& opaque);

    const LevelShapes& shapes_;
    /// The triangle beyond each edge. At a rim it is the number of triangles.
    std::vector<std::array<std::uint32_t, 3>> neighbours_;
    /// Scratch: the number of the patch that has reached each triangle, or zero. The rim has a number of its
    /// own.
    mutable std::vector<std::uint8_t> patch_of_;
};

}  // namespace hantei
