#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "shared/history/cull.hpp"
#include "shared/history/history_shape.hpp"
#include "shared/history/prop_change.hpp"
#include "shared/history/prop_grid.hpp"

namespace hantei {

/// The props of a match: the present state of each, and its changes over the length of the history. A prop
/// that has not changed in that time costs no work. All memory is reserved at construction, and none in a
/// game without a prop rig.
class Props {
public:
    /// `rigs` must outlive it.
    Props(std::span<const Rig> rigs, const HistoryShape& shape);

    /// Forgets everything.
    void restart(std::uint32_t generation);
    /// Drops the changes that no tick from `oldest` on can see.
    void forget_before(Tick oldest) {
        if (!changing_.empty()) trim(oldest);
    }

    // For whoever poses the props. Ticks must not fall from one call to the next.

    /// Spawns or changes a prop. The pose that it already has is no change.
    [[nodiscard]] Result<void, PoseProblem> set(Tick tick, const PoseView& pose);
    [[nodiscard]] Result<void, PoseProblem> remove(Tick tick, EntityId entity);

    /// For a copy: takes checked changes of this generation, in any order and any number of times.
    void take(const PropChanges& changes);

    /// Every change before this has been taken.
    [[nodiscard]] const PropCursor& cursor() const { return cursor_; }
    /// Visits the changes from `serial` on, in order, for as long as `visit` returns true.
    void for_each_change(std::uint64_t serial, FunctionRef<bool(const PropChange&)> visit) const;

    [[nodiscard]] bool empty() const { return slots_.empty(); }
    /// Every slot in use is below this.
    [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
    [[nodiscard]] std::optional<std::uint16_t> slot_of(EntityId entity) const;
    /// The slot's last change at or before `tick`, which may be a removal.
    [[nodiscard]] std::optional<PropChange> change_at(std::size_t slot, Tick tick = max_tick) const;
    /// The same for an entity. Nothing unless it is a prop then.
    [[nodiscard]] std::optional<PropChange> find(EntityId entity, Tick tick = max_tick) const;
    /// The prop's samples at two ticks. The first is given twice if they are not to be blended.
    [[nodiscard]] std::optional<SamplePair> place(std::size_t slot, Tick from, Tick to,
                                                  double fraction) const;
    [[nodiscard]] const PropGrid& grid() const { return grid_; }

private:
    using Link = std::uint32_t;
    static constexpr Link no_link = UINT32_MAX;

    /// A stored change. Its sample has the same index in `samples_`.
    struct Version {
        std::uint64_t serial;
        Tick tick;
        /// The change before it in its slot. For a free version, the next free one.
        Link older;
        /// Its neighbours among all changes, by serial.
        Link previous, next;
        /// How far from the root the prop's parts reach, before the scale.
        float reach_m;
        PropId id;
        bool is_removal;
    };

    struct Range {
        std::uint64_t first, end;
    };

    [[nodiscard]] const PoseHead& head_at(Link link) const {
        return *reinterpret_cast<const PoseHead*>(&samples_[link * sample_bytes_]);
    }
    [[nodiscard]] PropChange change_of(Link link) const;
    [[nodiscard]] Link version_at(std::size_t slot, Tick tick) const;
    [[nodiscard]] std::optional<PropId> free_id(Tick tick);
    /// Numbers a change and stores it.
    [[nodiscard]] Result<void, PoseProblem> append(Tick tick, PropId id, bool is_removal,
                                                   const PoseView& pose);
    /// Returns false if there is no room.
    [[nodiscard]] bool insert(const PropChange& change);
    [[nodiscard]] Link allocate(const PropChange& change);
    void release(Link link);
    void name_slot(std::uint16_t slot, EntityId before);
    void cover(Range range);
    void trim(Tick oldest);
    void update_bounds(std::uint16_t slot);

    std::span<const Rig> rigs_;
    std::int64_t ticks_;
    std::size_t max_slots_, max_replaced_, sample_bytes_;
    PropCursor cursor_;
    /// What has been taken beyond the cursor, sorted and disjoint.
    FixedVector<Range, 64> ahead_;

    std::vector<Version> versions_;
    std::unique_ptr<std::byte[]> samples_;
    Link free_ = no_link, last_ = no_link;
    /// How many versions are not the newest of their slot.
    std::size_t replaced_ = 0;
    /// The newest version of each slot.
    std::vector<Link> slots_;
    /// The slots that have more than one version.
    std::vector<std::uint16_t> changing_;
    /// Where the search for a free slot goes on.
    std::size_t next_reused_ = 0;
    /// Sorted by entity.
    std::vector<std::pair<EntityId, std::uint16_t>> slot_by_entity_;
    PropGrid grid_;
};

/// How many values the largest pose of a prop has. Nothing if no rig is a prop.
[[nodiscard]] std::optional<std::size_t> most_values_per_prop(std::span<const Rig> rigs);

}  // namespace hantei
