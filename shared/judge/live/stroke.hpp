#pragma once

#include "shared/judge/live/step.hpp"

// How the hitboxes of a swing move during one step.

namespace hantei::live {

/// An arc's pivot and the rotation that takes +Z to its aim, or a move's root.
struct BladePose {
    Vec3 origin;
    Quat rotation;
};

/// A swing during one step.
struct SwingStep {
    const MeleeWeapon& weapon;
    BladePose from, to;
    /// How much of the swing has been played as the step starts and ends, from 0 to 1.
    double first_played, last_played;
    double scale;
    /// How far above the origin the swing is taken to come from, for guards and for lines of sight.
    double pivot_m;
};

/// One hitbox over a part of a step, within which its motion is smooth. Fractions are those of the whole
/// step.
struct Stroke {
    std::uint8_t hitbox;
    double first, last;
    FunctionRef<Capsule(double)> at;
    FunctionRef<Vec3(double)> pivot_at;
    /// Bounds for any point of it: in metres per step squared, and in metres per step.
    double max_accel_m, max_travel_m;
};

/// The blade of an arc at a fraction of the step.
[[nodiscard]] Capsule arc_blade(const SwingStep& swing, double fraction);

/// Visits the strokes of each active hitbox in order of time. `attacker` is its motion, for those on the live
/// pose.
void for_each_stroke(const SwingStep& swing, const std::optional<BodyMotion>& attacker,
                     FunctionRef<void(const Stroke&)> visit);

/// Where root motion has taken the root once this much of the move has been played.
[[nodiscard]] Vec3 root_motion_at(const MeleeWeapon& weapon, double played);

}  // namespace hantei::live
