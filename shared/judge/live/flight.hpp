#pragma once

#include "shared/game/weapon.hpp"

// The motion of a projectile through the air. A flight is a chain of arcs, each of constant acceleration.

namespace hantei::live {

struct Flight {
    Vec3 position{0};
    /// In metres per second.
    Vec3 velocity{0};
};

/// One parabolic piece of a flight. A fraction runs from 0 to 1 over it.
struct Arc {
    Flight from, to;
    double seconds = 0;

    /// The acceleration, in metres per arc squared.
    [[nodiscard]] Vec3 bend() const { return (to.velocity - from.velocity) * seconds; }
    [[nodiscard]] Vec3 at(double fraction) const {
        return lerp(from.position, to.position, fraction) - bend() * (fraction * (1 - fraction) / 2);
    }
    [[nodiscard]] Flight flight_at(double fraction) const {
        return fraction == 1 ? to : Flight{at(fraction), lerp(from.velocity, to.velocity, fraction)};
    }
    [[nodiscard]] double distance_to(double fraction) const { return length(at(fraction) - from.position); }
    /// Refines a `guess` at the fraction where the arc is level with `point`, seen along `direction`.
    [[nodiscard]] double fraction_at(const Vec3& point, const Vec3& direction, double guess) const;
    /// The fraction at which it has come this far, from 0 to 1.
    [[nodiscard]] double fraction_after(double distance_m) const;
};

/// The next arc, of at most `seconds`. Without drag it is the exact parabola. With drag it is one step of the
/// classical Runge-Kutta method, and is short enough that the speed changes by at most a twentieth.
[[nodiscard]] Arc next_arc(const Flight& from, double seconds, const ProjectileWeapon& weapon);

/// A projectile that leaves a surface more slowly than this can come to rest. One that rolls hops this fast.
inline constexpr double rest_speed_mps = 0.5;

/// The velocity after a bounce. Both velocities are relative to the surface.
[[nodiscard]] Vec3 rebound(const Vec3& velocity, const Vec3& normal, const ProjectileWeapon& weapon);

}  // namespace hantei::live
