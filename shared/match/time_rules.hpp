#pragma once

#include <limits>

#include "shared/game/game.hpp"
#include "shared/match/rejection.hpp"

// Which times a player may claim, and which the match then uses.

namespace hantei {

/// The newest times that a player has committed to or attacked at.
struct Floor {
    static constexpr MatchTime lowest{std::numeric_limits<std::int64_t>::min() / 2};

    MatchTime fire = lowest;
    MatchTime view = lowest;
};

[[nodiscard]] RuleCheck check_times(const Attack& attack, MatchTime arrival, const Floor& floor,
                                    const TimeRules& rules);

/// The longest rewind that a player with this round trip is given.
[[nodiscard]] Duration rewind_limit(Nanos rtt, const TimeRules& rules);

/// Whether the history has closed every tick that the view names.
[[nodiscard]] bool is_ready(const View& view, const History& history);

/// Whether the view shows anything as it was before `earliest`. A body that is held, by a placement or at a
/// teleport, counts from its sample, or else faking loss would buy a longer rewind.
[[nodiscard]] bool reaches_before(const View& view, MatchTime earliest, const History& history);

/// The view that replaces one that reaches too far: at `time`, or at the newest tick if that is earlier.
[[nodiscard]] std::optional<View> clamped_view(MatchTime time, const History& history);

}  // namespace hantei
