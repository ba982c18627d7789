#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/core/result.hpp"
#include "shared/world/level_shapes.hpp"

namespace hantei {

inline constexpr std::size_t level_tree_width = 4;
/// The most nodes on a path from the root to a leaf.
inline constexpr std::size_t max_level_tree_depth = 32;

/// A node of the bounding-volume tree, as the game file stores it. It says only what is grouped with what:
/// the bounds are worked out on loading, so no file can hide a wall behind false ones.
struct LevelNode {
    /// 1 when the items are boxes and triangles, by PrimitiveId; 0 when they are indices of later nodes.
    std::uint16_t is_leaf = 0;
    /// How many items are in use, at least 1.
    std::uint16_t count = 0;
    std::array<std::uint32_t, level_tree_width> items{};

    friend bool operator==(const LevelNode&, const LevelNode&) = default;
};

/// The level's BVH, root first. It is empty for a level with no box and no triangle: planes are infinite and
/// stay outside it.
using LevelTree = std::vector<LevelNode>;

/// Groups the shapes by the surface area heuristic, the same way on every platform. Fails, naming the shape
/// or the limit, when they are not valid.
[[nodiscard]] Result<LevelTree> build_level_tree(const LevelShapes& shapes);

}  // namespace hantei
