#pragma once

#include "client-sim/oracle/screen.hpp"

// The ways in which a projectile can meet the world, besides ending at its first touch.

namespace hantei::sim {

/// One that pierces, or whose best capsule counts.
[[nodiscard]] Seen watch_bullet(const Screen& screen, const ProjectileWeapon& weapon);

/// One that bounces off walls, bodies or both.
[[nodiscard]] Seen watch_bounces(const Screen& screen, const ProjectileWeapon& weapon);

/// A direct hit on any capsule, with nothing pierced on the way.
[[nodiscard]] Wound direct_wound(const Screen& screen);

}  // namespace hantei::sim
