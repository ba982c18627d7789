#pragma once

#include "shared/history/time.hpp"
#include "shared/rig/pose.hpp"

// A prop is a body that stays until it is changed or removed. Only its changes are stored and sent. Whoever
// poses the props numbers their changes, so that anyone who holds a copy can say what it still lacks.

namespace hantei {

/// A place in the sequence of changes.
struct PropCursor {
    /// Differs for each run of the host's ticks. Zero in a game without props.
    std::uint32_t generation = 0;
    /// Every change with a lower number lies before this place.
    std::uint64_t serial = 0;

    friend bool operator==(const PropCursor&, const PropCursor&) = default;
};

/// Tells one prop from the others that have had its entity.
struct PropId {
    /// Below the game's `max_props`. A prop keeps its slot until its removal has left the history.
    std::uint16_t slot = 0;
    /// Counts the props that the slot has had.
    std::uint16_t spawn = 0;

    friend bool operator==(const PropId&, const PropId&) = default;
};

struct PropChange {
    std::uint64_t serial;
    /// The first tick in which it holds.
    Tick tick;
    PropId id;
    /// If so, `pose` is the last that the prop had.
    bool is_removal;
    PoseView pose;
};

/// All of a change but its pose. The wire carries this same layout.
struct PropStamp {
    /// The serial, counted from `PropChanges::first`.
    std::uint32_t offset = 0;
    std::uint32_t tick_low = 0;
    std::uint16_t tick_high = 0;
    PropId id;
    std::uint8_t is_removal = 0, reserved = 0;

    [[nodiscard]] Tick tick() const { return {std::int64_t{tick_high} << 32 | tick_low}; }
};

/// Every change from `first` to before `end`, except those that were replaced before the sender's history
/// begins. It does not own its memory.
struct PropChanges {
    PropCursor first;
    std::uint64_t end = 0;
    /// In rising order of serial, with one pose each.
    std::span<const PropStamp> stamps;
    PoseList poses;

    template <typename Visit>
    void for_each(std::span<const Rig> rigs, Visit visit) const {
        const PropStamp* stamp = stamps.data();
        poses.for_each(rigs, [&](const PoseView& pose) {
            visit(PropChange{first.serial + stamp->offset, stamp->tick(), stamp->id, stamp->is_removal != 0,
                             pose});
            ++stamp;
        });
    }
};

}  // namespace hantei
