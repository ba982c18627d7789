#pragma once

#include <algorithm>
#include <bit>

#include "shared/world/probe.hpp"

namespace hantei {

/// What a visitor returns to end a search.
inline constexpr double stop_search = -1;

/// The subtrees that a search has put off, the next to visit on top.
class PendingSubtrees {
public:
    /// Adds the children in `lanes` so that the nearest comes off first.
    void push(const SearchTree::Branch& branch, unsigned lanes, const Lanes& entries) {
        const std::size_t bottom = size_;
        for (; lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            std::size_t place = size_++;
            for (; place > bottom && stack_[place - 1].entry < entries[lane]; --place) {
                stack_[place] = stack_[place - 1];
            }
            stack_[place] = {branch.children[lane], entries[lane]};
        }
    }

    /// Takes the next one that starts within `reach`. False when there is none.
    bool pop(float reach, SearchTree::Link& link) {
        while (size_ > 0) {
            const Entry& top = stack_[--size_];
            link = top.link;
            if (top.entry <= reach) return true;
        }
        return false;
    }

private:
    struct Entry {
        SearchTree::Link link;
        float entry;
    };

    std::array<Entry, max_level_tree_depth * level_tree_width> stack_;
    std::size_t size_ = 0;
};

/// Calls `visit(PrimitiveId)` for every box and triangle that the sweep touches and for a few that it does
/// not, roughly from near to far. The visitor returns how far along the ray is still of interest.
template <typename Visit>
void search(const SearchTree& tree, const Sweep& sweep, const ShearedRay& sheared, Visit&& visit) {
    const Vec3& origin = sweep.ray.origin;
    const double scale = std::max({std::abs(origin.x), std::abs(origin.y), std::abs(origin.z), 1.0}) +
                         tree.extent + sweep.radius;
    if (tree.empty() || !(scale <= Probe::max_scale)) return;

    const auto narrow = [](double distance) {
        return static_cast<float>(std::min(distance, 4 * Probe::max_scale));
    };
    const Probe probe(sweep, sheared, scale);
    float reach = narrow(sweep.ray.length);
    PendingSubtrees pending;
    SearchTree::Link link = tree.root;
    do {
        unsigned lanes = 1;
        while (lanes != 0 && (link & SearchTree::leaf_bit) == 0) {
            const SearchTree::Branch& branch = tree.branches[link];
            Lanes entries;
            lanes = probe.meets(branch.bounds, Float4(reach), entries);
            if (lanes == 0) break;
            if ((lanes & (lanes - 1)) == 0) {
                link = branch.children[std::countr_zero(lanes)];
            } else {
                pending.push(branch, lanes, entries);
                pending.pop(reach, link);
            }
        }
        if (lanes == 0) continue;

        const SearchTree::Leaf& leaf = tree.leaves[link & ~SearchTree::leaf_bit];
        for (lanes = probe.meets(leaf, Float4(reach)); lanes != 0; lanes &= lanes - 1) {
            reach = std::min(reach, narrow(visit(leaf.primitives[std::countr_zero(lanes)])));
            if (reach < 0) return;
        }
    } while (pending.pop(reach, link));
}

/// As above, and every plane first.
template <typename Visit>
void search(const LevelShapes& shapes, const SearchTree& tree, Sweep sweep, const ShearedRay& sheared,
            Visit&& visit) {
    for (PrimitiveId plane = 0; plane < shapes.first_box(); ++plane) {
        sweep.ray.length = std::min(sweep.ray.length, visit(plane));
        if (sweep.ray.length < 0) return;
    }
    search(tree, sweep, sheared, visit);
}

}  // namespace hantei
