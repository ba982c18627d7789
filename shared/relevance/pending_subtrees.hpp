#pragma once

#include <bit>

#include "shared/world/search_tree.hpp"

namespace hantei {

/// The stack of a traversal by narrow branches: the subtrees still to visit, the next on top.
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

}  // namespace hantei
