#pragma once

#include <algorithm>
#include <bit>

#include "shared/world/traverse.hpp"

namespace hantei {

/// What a visitor returns to end a search.
inline constexpr double stop_search = -1;

/// Calls `visit(id, shape)` for every plane, for every box and triangle that the sweep touches, and for a few
/// that it does not. The visitor returns how far along the ray is still of interest, or `stop_search`.
template <typename Visit>
void search(const LevelShapes& shapes, const SearchTree& tree, const SweptBounds& sweep,
            const ShearedRay& sheared, Visit visit) {
    double reach = std::min(sweep.ray.length, 4 * BvhQuery::max_scale);
    for (PrimitiveId id = 0; id < shapes.first_box() && reach >= 0; ++id) {
        reach = std::min(reach, visit(id, shapes.planes[id].plane));
    }

    const Vec3& origin = sweep.ray.origin;
    const double scale = std::max({std::abs(origin.x), std::abs(origin.y), std::abs(origin.z), 1.0}) +
                         tree.extent + sweep.radius;
    if (tree.empty() || reach < 0 || !(scale <= BvhQuery::max_scale)) return;

    const auto visit_leaf = [&](const SearchTree::Leaf& leaf, unsigned lanes) {
        for (; lanes != 0 && reach >= 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const PrimitiveId id = leaf.primitives[lane];
            const bool is_box = (leaf.box_lanes >> lane & 1) != 0;
            reach = std::min(reach, is_box ? visit(id, shapes.boxes[id - shapes.first_box()].box)
                                           : visit(id, leaf.triangle(lane)));
        }
        return static_cast<float>(reach);
    };
    traverse(tree, BvhQuery(sweep, sheared, scale), static_cast<float>(reach), visit_leaf);
}

}  // namespace hantei
