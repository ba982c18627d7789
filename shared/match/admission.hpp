#pragma once

#include "shared/match/clock.hpp"
#include "shared/match/damage_layer.hpp"
#include "shared/match/player_table.hpp"

// Admission decides whether an attack may be judged, and in which view. Nothing here changes any state.

namespace hantei {

/// The parts of a match that admission reads.
struct MatchFacts {
    const Game& game;
    const History& history;
    const DamageLayer& damage;
    const MatchClock& clock;
    Epoch epoch;
};

/// An attack or a steer on its way from admission to the judge.
struct Admission {
    PlayerId player{};
    PlayerAction action;
    MatchTime arrival;
    /// Oldest view time allowed: arrival minus the rewind limit. Older views are clamped. The host has none.
    std::optional<MatchTime> oldest_view;
    SpreadSeed seed{};
    /// A steer that fails still takes its turn in the player's order, to flag or end its swing.
    RuleCheck check;

    [[nodiscard]] const Attack& attack() const { return as_attack(action); }
    [[nodiscard]] MatchTime oldest_or_any() const { return oldest_view.value_or(Floor::lowest); }
};

/// Applies the time, cooldown and attacker rules to what arrives at `now`. `player` is null for a sender that
/// has not joined.
[[nodiscard]] Admission admit(const Submit& submit, const PlayerState* player, const MatchFacts& match,
                              Instant now);

/// True while the attack's own view is allowed but names a tick that has not closed.
[[nodiscard]] bool awaits_ticks(const Admission& admission, const History& history);

/// The view to judge the attack in, if that is not its own. It fails if the ticks for either are missing.
[[nodiscard]] Result<std::optional<View>, Rejection> clamp_view(const Admission& admission,
                                                                const TimeRules& rules,
                                                                const History& history);

}  // namespace hantei
