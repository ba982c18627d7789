#pragma once

#include "shared/game/game.hpp"
#include "shared/match/rejection.hpp"

// Whether the attacker could have made an attack. These never wait for a sample: a player predicts its own
// movement, so it is always ahead of the newest one.

namespace hantei {

/// The newest closed tick at or before `time`.
[[nodiscard]] std::optional<Tick> closed_tick_before(MatchTime time, const History& history);

/// The entity's sample in that tick.
[[nodiscard]] std::optional<PoseView> sample_before(MatchTime time, EntityId entity, const History& history);

/// For how long up to that sample the attacker has been stale in one place, as far as the history shows.
[[nodiscard]] Duration time_stale(const Attack& attack, const History& history);

/// Whether the attack can have come from its attacker's eye. `lead` is how far the player's own
/// movement runs ahead of its samples.
[[nodiscard]] RuleCheck check_origin(const Attack& attack, Nanos lead, const Game& game,
                                     const History& history);

}  // namespace hantei
