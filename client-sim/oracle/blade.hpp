#pragma once

#include "client-sim/oracle/sweep.hpp"

namespace hantei::sim {

/// Where a swing is held at one time, and how far it has got.
struct Grip {
    Vec3 origin;
    Rotation rotation;
    /// By the weapon's own clock, which a play rate speeds up and a hit-stop pauses.
    double played_ms = 0;
};

/// A swing during one step. Every part of its grip moves evenly.
struct SwingStep {
    Step step;
    Grip from, to;
    /// The attacker's scale, and how far above the origin the swing comes from. An arc has 1 and 0.
    double scale = 1, pivot_m = 0;

    [[nodiscard]] Grip grip_at(double time) const;
    [[nodiscard]] Vec3 pivot_at(double time) const { return grip_at(time).origin + up * pivot_m; }
};

/// An arc's blade, or one hitbox of a move, while it is active during one step.
struct Blade {
    Step active;
    std::function<Capsule(double time)> at;
    /// No point of it is faster, in metres a tick.
    double speed = 0;
    std::uint8_t hit = 0;
};

/// The blades point into all three arguments. A hitbox on the live pose is placed as for a host's attack.
[[nodiscard]] std::vector<Blade> blades_of(const Screen& screen, const MeleeWeapon& weapon,
                                           const SwingStep& swing);

/// The grip at the end of a step, to which the act's steers and the move's root motion take it.
[[nodiscard]] Grip next_grip(const Screen& screen, const MeleeWeapon& weapon, const SwingStep& swing,
                             double played_ms);

/// The rotation of a swing that has this aim. A move takes only its yaw.
[[nodiscard]] Rotation facing(const MeleeWeapon& weapon, const Vec3& direction);

}  // namespace hantei::sim
