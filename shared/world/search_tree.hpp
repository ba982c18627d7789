#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/world/float4.hpp"
#include "shared/world/level_tree.hpp"

namespace hantei {

/// A `LevelTree` laid out for SIMD traversal: a BVH in floats, with four boxes or triangles side by side in
/// each leaf. Two sets of branches lead to the same leaves. Sweeps take the wide ones, since their time goes
/// to the latency of each step. A search that does much arithmetic for each child takes the narrow ones.
struct SearchTree {
    /// An index into one set of branches, or with `leaf_bit` into `leaves`.
    using Link = std::uint32_t;
    static constexpr Link leaf_bit = 1U << 31;

    /// Four bounding boxes: rows of the least x, y and z, then the greatest. An unused lane is inside out, so
    /// nothing meets it.
    using Bounds = Rows<6>;

    struct alignas(64) Branch {
        Bounds bounds;
        std::array<Link, level_tree_width> children;
    };

    struct alignas(64) WideBranch {
        static constexpr std::size_t width = 16;

        /// The same rows as in `Bounds`.
        std::array<std::array<float, width>, 6> bounds;
        std::array<Link, width> children;
    };

    struct alignas(64) Leaf {
        /// Four triangles, by corner and then axis. For a box, the corners are those of its bounds.
        std::array<Rows<3>, 3> corners;
        std::array<PrimitiveId, level_tree_width> primitives;
        /// One bit for each lane that holds a triangle, and for each that holds a box.
        unsigned triangle_lanes, box_lanes;

        /// Exactly the level's triangle, from memory that the search has just read.
        [[nodiscard]] Triangle triangle(int lane) const {
            const auto corner = [lane](const Rows<3>& c) {
                return Vec3{c[row_start(0) + lane], c[row_start(1) + lane], c[row_start(2) + lane]};
            };
            return {corner(corners[0]), corner(corners[1]), corner(corners[2])};
        }
    };

    SearchTree() = default;
    /// The tree and the shapes must have passed `check`.
    SearchTree(const LevelTree& tree, const LevelShapes& shapes);

    [[nodiscard]] bool empty() const { return leaves.empty(); }

    std::vector<Branch> branches;
    std::vector<WideBranch> wide_branches;
    std::vector<Leaf> leaves;
    /// Each primitive's material. It repeats `LevelShapes`, where a look-up would miss the cache.
    std::vector<MaterialIndex> materials;
    /// It is the same in both sets.
    Link root = 0;
    /// The largest magnitude of any coordinate in the tree, in metres.
    double extent = 0;
};

}  // namespace hantei
