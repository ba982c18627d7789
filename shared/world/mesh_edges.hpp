#pragma once

#include "shared/world/level_shapes.hpp"

namespace hantei {

/// The triangle on the other side of one edge.
struct Neighbour {
    static constexpr std::uint32_t none = (1U << 31) - 1;

    /// An index into the level's triangles, or `none` at the rim of a hole.
    std::uint32_t triangle : 31 = none;
    /// Whether it runs along the edge the same way, so that one of the two is wound backward.
    std::uint32_t disagrees : 1 = 0;
};

/// The neighbours of every triangle. Edge i runs from corner i to the next. Vertices at the same position are
/// one.
///
/// Where more than two triangles meet at an edge, as where two solids adjoin, the order of the file keeps
/// each of the artist's pieces together: a run of triangles that closes by itself is joined to nothing else,
/// and the rest are paired in order. A triangle without area is its own neighbour.
[[nodiscard]] std::vector<std::array<Neighbour, 3>> find_neighbours(const LevelShapes& shapes);

}  // namespace hantei
