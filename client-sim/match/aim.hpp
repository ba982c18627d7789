#pragma once

#include "shared/game/weapon.hpp"

namespace hantei::sim {

/// A target as a bot draws it.
struct AimTarget {
    Vec3 position, eye, velocity_mps;
    /// The middle of the one part that the bot goes for, if it has picked one.
    std::optional<Vec3> part{};
};

/// How a projectile leaves, if not at the weapon's own speed.
struct Launch {
    double speed_mps = 0;
    Vec3 added_velocity_mps{0};
};

/// How near a bot wants to be before it attacks.
[[nodiscard]] double useful_range_m(const Weapon& weapon);

/// The unit direction in which to attack: straight at the part or the chest, or for a projectile ahead of the
/// target and above it. `error` is in standard deviations, of a size that makes each weapon miss about half
/// the time.
[[nodiscard]] Vec3 aim_at(const Weapon& weapon, const Vec3& origin, const AimTarget& mark, const Vec3& error,
                          const std::optional<Launch>& launch = std::nullopt);

}  // namespace hantei::sim
