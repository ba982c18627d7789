#pragma once

#include "client-sim/oracle/oracle.hpp"

namespace hantei::sim {

/// When, on its attacker's screen, a swing is cut short by the attacker's death, removal, respawn or
/// teleport. `death` is when a verdict or the host ended that life, or `never`.
[[nodiscard]] Window interruption_of(const Act& act, const Game& game, const Archive& archive, double death);

}  // namespace hantei::sim
