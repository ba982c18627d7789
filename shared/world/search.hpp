#pragma once

#include <algorithm>
#include <bit>

#include "shared/world/bvh_query.hpp"

namespace hantei {

/// What a visitor returns to end a search.
inline constexpr double stop_search = -1;

/// The stack of a BVH traversal: the subtrees still to visit, the next on top.
class PendingSubtrees {
public:
    /// Returns the nearest of the children in `lanes`, which must not be zero, and pushes the others,
    /// furthest first.
    SearchTree::Link descend(const SearchTree::Branch& branch, unsigned lanes, const Lanes& entries) {
        const auto take = [&] {
            const int lane = std::countr_zero(lanes);
            lanes &= lanes - 1;
            return Entry{std::bit_cast<std::uint32_t>(entries[lane])} << 32 | branch.children[lane];
        };
        Entry nearest = take();
        if (lanes == 0) return link_of(nearest);
        Entry second = take();
        order(nearest, second);
        if (lanes != 0) {
            Entry third = take();
            order(second, third);
            order(nearest, second);
            if (lanes != 0) {
                Entry fourth = take();
                order(third, fourth);
                order(second, third);
                order(nearest, second);
                stack_[size_++] = fourth;
            }
            stack_[size_++] = third;
        }
        stack_[size_++] = second;
        return link_of(nearest);
    }

    /// Pops the next subtree that starts within `reach` metres. False when there is none.
    bool pop(float reach, SearchTree::Link& link) {
        while (size_ > 0) {
            const Entry top = stack_[--size_];
            link = link_of(top);
            if (std::bit_cast<float>(static_cast<std::uint32_t>(top >> 32)) <= reach) return true;
        }
        return false;
    }

private:
    /// The bits of the entry distance above those of the link. Floats that are not negative order as their
    /// bits do, and integers can be sorted without the branches that a CPU would mispredict.
    using Entry = std::uint64_t;

    static SearchTree::Link link_of(Entry entry) { return static_cast<SearchTree::Link>(entry); }

    static void order(Entry& nearer, Entry& further) {
        const Entry least = nearer < further ? nearer : further;
        further ^= nearer ^ least;
        nearer = least;
    }

    std::array<Entry, max_level_tree_depth * level_tree_width> stack_;
    std::size_t size_ = 0;
};

/// Traverses the BVH, calling `visit_leaf(leaf, lanes)` for the leaves that the query may meet, roughly from
/// near to far. `visit_leaf` returns the distance along the ray that is still of interest.
template <typename VisitLeaf>
void walk(const SearchTree& tree, const BvhQuery& query, float reach, VisitLeaf visit_leaf) {
    PendingSubtrees pending;
    SearchTree::Link link = tree.root;
    while (true) {
        if ((link & SearchTree::leaf_bit) == 0) {
            const SearchTree::Branch& branch = tree.branches[link];
            Lanes entries;
            if (const unsigned lanes = query.meets(branch.bounds, Float4(reach), entries)) {
                link = pending.descend(branch, lanes, entries);
                continue;
            }
        } else {
            const SearchTree::Leaf& leaf = tree.leaves[link & ~SearchTree::leaf_bit];
            if (const unsigned lanes = query.meets(leaf, Float4(reach))) reach = visit_leaf(leaf, lanes);
        }
        if (!pending.pop(reach, link)) return;
    }
}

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
    walk(tree, BvhQuery(sweep, sheared, scale), static_cast<float>(reach), visit_leaf);
}

}  // namespace hantei
