#pragma once

#include "client-sim/match/host.hpp"

namespace hantei::sim {

/// A player that plays the options' cheat. `host` is null in a standalone match.
[[nodiscard]] std::unique_ptr<Player> make_cheater(Stage& stage, hantei_player id, Host* host);

}  // namespace hantei::sim
