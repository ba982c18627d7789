#pragma once

#include "shared/history/history.hpp"

namespace hantei {

/// How far a viewer may interpolate or hold across samples that it lost.
struct ViewLimits {
    /// The longest time between two samples that are interpolated.
    Duration max_pair_gap;
    /// The longest time from a held sample to the view's time.
    Duration max_hold;
};

struct ChosenView {
    View view;
    /// Whether a history that lost nothing is sure to place every body the same way under this view. It takes
    /// an entity with continuous samples on both sides of a tick to have been in that tick.
    bool exact = true;
};

/// The best view at `time` of a history with holes: each body between its nearest two samples, else held,
/// else absent. The commonest placement is the view's own, and the others are overrides.
[[nodiscard]] ChosenView choose_view(const History& history, MatchTime time, const ViewLimits& limits);

/// `time`, unless it lies in a gap between closed ticks where the limits allow no placement. Then it is the
/// end of that gap, so that a client skips what it cannot draw.
[[nodiscard]] MatchTime drawable_time(const History& history, MatchTime time, const ViewLimits& limits);

/// The time between a placement's two samples, or the age of its held sample.
[[nodiscard]] Duration stretch_of(const Placement& placement, MatchTime time);
[[nodiscard]] bool is_within(const ViewLimits& limits, const Placement& placement, MatchTime time);

}  // namespace hantei
