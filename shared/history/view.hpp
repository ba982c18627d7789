#pragma once

#include "base/core/fixed_vector.hpp"
#include "shared/history/time.hpp"
#include "shared/rig/pose.hpp"

namespace hantei {

/// Which samples place a body at a view's time, counted from the tick at or before that time.
///
/// With `ahead` above zero the two samples are blended; with zero the first is held. A body with no first
/// sample is not there. One with no second sample, or whose root is not continuous between them, holds the
/// first.
struct Placement {
    std::uint8_t back = 0;
    std::uint8_t ahead = 0;
    /// The viewer had no sample to draw. `back` and `ahead` are then zero.
    bool absent = false;

    [[nodiscard]] Tick from(MatchTime time) const { return time.tick() - back; }
    [[nodiscard]] Tick to(MatchTime time) const { return ahead == 0 ? from(time) : time.tick() + ahead; }

    friend bool operator==(const Placement&, const Placement&) = default;
};

/// The largest value of `Placement::back` and `Placement::ahead`.
inline constexpr std::int64_t max_placement_ticks = 255;

/// How the viewer placed one body whose samples it had lost.
struct Override {
    EntityId entity = EntityId::none;
    Placement placement;

    friend bool operator==(const Override&, const Override&) = default;
};

inline constexpr std::size_t max_overrides = 64;

/// What a client drew: enough to place every body exactly as it did.
struct View {
    MatchTime time;
    Placement placement;
    /// The bodies that `placement` does not suit, in rising order of entity, each at most once.
    FixedVector<Override, max_overrides> overrides;

    friend bool operator==(const View&, const View&) = default;
};

}  // namespace hantei
