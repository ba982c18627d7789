#include "shared/world/traverse.hpp"

#include "shared/history/highway_options.hpp"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shared/world/traverse.cpp"
#include <hwy/foreach_target.h>

#include "shared/history/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace hantei::HWY_NAMESPACE {
namespace {

using Link = SearchTree::Link;
constexpr std::size_t width = SearchTree::WideBranch::width;
static_assert(width == max_lanes);

/// The children of one branch that a query meets.
struct Met {
    /// The distance at which each is entered.
    alignas(64) std::array<float, width> entries;
    /// One bit for each.
    std::uint64_t lanes;
};

/// The slab test.
class SlabTest {
public:
    HWY_INLINE explicit SlabTest(const BvhQuery::Slabs& slabs)
        : slabs_(slabs),
          entry_rows_{slabs.entry_row(0), slabs.entry_row(1), slabs.entry_row(2)},
          exit_rows_{slabs.exit_row(0), slabs.exit_row(1), slabs.exit_row(2)} {}

    /// Returns whether any child is met.
    HWY_INLINE bool meets(const SearchTree::WideBranch& branch, float reach, Met& met) const {
        met.lanes = 0;
        for (std::size_t lane = 0; lane < width; lane += hn::Lanes(Floats())) {
            const auto distance = [&](std::size_t axis, std::size_t row, const Lanes& face) HWY_ATTR {
                return hn::Mul(hn::Sub(hn::Load(Floats(), &branch.bounds[row][lane]), splat(face[axis])),
                               splat(slabs_.inverse[axis]));
            };
            const auto entry = [&](std::size_t axis)
                                   HWY_ATTR { return distance(axis, entry_rows_[axis], slabs_.leading); };
            const auto exit = [&](std::size_t axis)
                                  HWY_ATTR { return distance(axis, exit_rows_[axis], slabs_.trailing); };
            const V first = hn::Max(hn::Max(entry(0), entry(1)), hn::Max(entry(2), splat(0)));
            const V last = hn::Min(hn::Min(exit(0), exit(1)), hn::Min(exit(2), splat(reach)));
            hn::Store(first, Floats(), &met.entries[lane]);
            met.lanes |= bits_of(Floats(), hn::Le(first, last)) << lane;
        }
        return met.lanes != 0;
    }

private:
    const BvhQuery::Slabs& slabs_;
    std::array<std::size_t, 3> entry_rows_, exit_rows_;
};

/// The subtrees still to visit. Siblings lie in no order, since sorting them costs more than it saves.
class Pending {
public:
    /// The bits of the entry distance above those of the link. Floats that are not negative order as their
    /// bits do, and integers can be compared without the branches that a CPU would mispredict.
    using Entry = std::uint64_t;
    /// It lies apart, so that the stack's size can stay in a register.
    using Memory = std::array<Entry, max_level_tree_depth * width>;

    HWY_INLINE explicit Pending(Memory& memory) : stack_(memory) {}

    /// Returns the nearest of the children that were met, and pushes the others.
    HWY_INLINE Link descend(const SearchTree::WideBranch& branch, const Met& met) {
        std::uint64_t lanes = met.lanes;
        const auto take = [&] {
            const int lane = std::countr_zero(lanes);
            lanes &= lanes - 1;
            return Entry{std::bit_cast<std::uint32_t>(met.entries[lane])} << 32 | branch.children[lane];
        };
        Entry nearest = take();
        while (lanes != 0) {
            const Entry other = take(), least = other < nearest ? other : nearest;
            stack_[size_++] = other ^ nearest ^ least;
            nearest = least;
        }
        return static_cast<Link>(nearest);
    }

    /// Pops the next that starts within `reach` metres. False when there is none.
    HWY_INLINE bool pop(float reach, Link& link) {
        while (size_ > 0) {
            const Entry top = stack_[--size_];
            link = static_cast<Link>(top);
            if (std::bit_cast<float>(static_cast<std::uint32_t>(top >> 32)) <= reach) return true;
        }
        return false;
    }

private:
    Memory& stack_;
    std::size_t size_ = 0;
};

}  // namespace

HWY_FLATTEN void traverse_kernel(const SearchTree& tree, const BvhQuery& query, float reach,
                                 LeafVisitor visit) {
    const SlabTest slabs(query.slabs());
    Pending::Memory memory;
    Pending pending(memory);
    Met met;
    for (Link link = tree.root;;) {
        if ((link & SearchTree::leaf_bit) != 0) {
            const SearchTree::Leaf& leaf = tree.leaves[link & ~SearchTree::leaf_bit];
            if (const unsigned lanes = query.meets(leaf, Float4(reach))) reach = visit(leaf, lanes);
        } else if (const auto& branch = tree.wide_branches[link]; slabs.meets(branch, reach, met)) {
            link = pending.descend(branch, met);
            continue;
        }
        if (!pending.pop(reach, link)) return;
    }
}

}  // namespace hantei::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hantei {

HWY_EXPORT(traverse_kernel);

void traverse(const SearchTree& tree, const BvhQuery& query, float reach, LeafVisitor visit) {
    HWY_DYNAMIC_DISPATCH(traverse_kernel)(tree, query, reach, visit);
}

}  // namespace hantei
#endif
