#pragma once

#include "shared/match/attacker_path.hpp"

namespace hantei {

/// A client's own body, as far as the samples that it has can resolve it for one attack.
struct OwnAttacker {
    Attacker attacker;
    Inexact doubt = Inexact::exact;
    /// Set if the body has stood still for as long as the client knows, and the origin does not fit that.
    /// Either the player has just begun to move, or the weapon's origin is wrong.
    std::optional<Reason> suspect_origin;
};

/// Applies the match's origin rule to the start of the attacker's path. The rest has not reached the client
/// yet. `arrival` is when the attack should reach the match.
[[nodiscard]] OwnAttacker resolve_own_attacker(const Attack& attack, MatchTime arrival, const Game& game,
                                               const History& history);

}  // namespace hantei
