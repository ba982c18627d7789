#pragma once

#include "client-sim/dice.hpp"
#include "client-sim/match/aim.hpp"
#include "shared/game/game.hpp"

namespace hantei::sim {

struct Thrower {
    Vec3 eye{0}, velocity_mps{0};
    /// How far off this throw is, in standard deviations.
    Vec3 error{0};
};

struct Throw {
    Vec3 direction{0, 0, 1};
    Launch launch;
};

/// For a projectile that bounces: a lob, a bank shot off a wall near the target, a roll along the floor, or
/// a throw at the chest. It inherits the thrower's velocity, and keeps within the weapon's bounds.
[[nodiscard]] Throw choose_throw(const Weapon& weapon, const Level& level, const Thrower& thrower,
                                 const AimTarget& mark, Dice& dice);

}  // namespace hantei::sim
