#pragma once

#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/screen.hpp"

// The ways in which a projectile can meet the world, besides ending at its first touch.

namespace hantei::sim {

/// One that pierces, or whose best capsule counts.
[[nodiscard]] Seen watch_bullet(const Screen& screen, const ProjectileWeapon& weapon, const Flight& flight);

/// One that bounces, sticks or has a trigger.
[[nodiscard]] Seen watch_bounces(const Screen& screen, const ProjectileWeapon& weapon,
                                 const FlightState& start);

/// The length of path after which it ends, or `never`.
[[nodiscard]] double range_m_of(const Screen& screen, const ProjectileWeapon& weapon);

/// Widens each of the wounds in `seen` to hold that in `other` too.
void add_wounds(Seen& seen, const Seen& other);

/// A direct hit on any capsule, with nothing pierced on the way.
[[nodiscard]] Wound direct_wound(const Screen& screen);

}  // namespace hantei::sim
