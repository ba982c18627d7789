#pragma once

#include "shared/game/game.hpp"

namespace hantei {

/// The share of its damage that an attack keeps at this distance.
[[nodiscard]] inline double share_at(const Falloff& falloff, double distance_m) {
    if (distance_m <= falloff.start_m) return 1;
    if (distance_m >= falloff.end_m) return falloff.end_share;
    return 1 + (falloff.end_share - 1) * (distance_m - falloff.start_m) / (falloff.end_m - falloff.start_m);
}

/// 1 for a group that the game does not name.
[[nodiscard]] inline double multiplier_of(const Game& game, std::uint8_t group) {
    return group < game.groups.size() ? game.groups[group].multiplier : 1;
}

}  // namespace hantei
