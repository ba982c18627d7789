#pragma once

#include <limits>

#include "shared/game/game.hpp"
#include "shared/match/pace.hpp"
#include "shared/match/rejection.hpp"

// Which times a player may claim, and which the match then uses.

namespace hantei {

/// The earliest times that a player may still claim, by its commitments and its attacks so far.
struct Floor {
    static constexpr MatchTime lowest{std::numeric_limits<std::int64_t>::min() / 2};

    MatchTime fire = lowest;
    MatchTime view = lowest;
};

/// The floor of fire times after an attack at `fire`. A client dates a held trigger on its weapon's schedule,
/// so the fire times of two weapons may cross a little.
[[nodiscard]] inline MatchTime floor_after(MatchTime fire, const TimeRules& rules) {
    return fire - rules.tick_rate.duration(rules.cooldown_slack);
}

/// `behind` is how far the match's clock may be behind an honest player's, for want of ticks.
[[nodiscard]] RuleCheck check_times(const Attack& attack, MatchTime arrival, Duration behind,
                                    const Floor& floor, const TimeRules& rules);

/// The longest rewind that a player with this round trip is given.
[[nodiscard]] Duration rewind_limit(Nanos rtt, Pace pace, const TimeRules& rules);

/// The newest closed tick at or before `time`.
[[nodiscard]] std::optional<Tick> closed_tick_before(MatchTime time, const History& history);
/// The entity's sample in that tick, in the form that it came in.
[[nodiscard]] std::optional<PoseView> sample_before(MatchTime time, EntityId entity, const History& history);

/// Whether the history has closed every tick that the view names.
[[nodiscard]] bool is_ready(const View& view, const History& history);

/// Whether the view shows anything as it was before `earliest`. A body that is held, by a placement or at a
/// teleport, counts from its sample, or else faking loss would buy a longer rewind.
[[nodiscard]] bool reaches_before(const View& view, MatchTime earliest, const History& history);

/// The view that replaces one that reaches too far: at `time`, or at the newest tick if that is earlier.
[[nodiscard]] std::optional<View> clamped_view(MatchTime time, const History& history);

}  // namespace hantei
