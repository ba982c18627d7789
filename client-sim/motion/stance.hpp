#pragma once

#include <glm/gtc/quaternion.hpp>

#include <array>

#include "shared/geometry/vector.hpp"

namespace hantei::sim {

using Rotation = glm::dquat;

inline constexpr Vec3 up{0, 1, 0};

/// Takes +Z toward +X.
[[nodiscard]] inline Rotation about_y(double radians) {
    return glm::angleAxis(radians, up);
}

/// The directions of a limb's three bones, from the trunk outward. Each has unit length.
using Limb = std::array<Vec3, 3>;

enum LimbIndex : std::uint8_t { left_arm, right_arm, left_leg, right_leg, limb_count };

/// How a humanoid holds itself, free of any size, so that it fits any skeleton. It faces +Z, with its left
/// toward +X.
struct Stance {
    /// From standing upright.
    Rotation pelvis{1, 0, 0, 0}, chest{1, 0, 0, 0}, head{1, 0, 0, 0};
    std::array<Limb, limb_count> limbs{};
    /// How far the lower foot is off the ground, in lengths of a leg.
    double lift = 0;
};

[[nodiscard]] Stance blend(const Stance& from, const Stance& to, double share);

/// What the built-in motion shows.
struct Gait {
    /// In root space.
    Vec3 velocity_mps{0};
    /// Of the stride, in radians.
    double phase = 0;
    /// Each from 0 to 1.
    double crouch = 0, airborne = 0;
    /// Sideways, from -1 (fully to the right) to 1.
    double lean = 0;
};

/// Running and strafing in any direction, crouching, leaning and jumping. It is continuous in all of the
/// gait.
[[nodiscard]] Stance stance_of(const Gait& gait);

/// The stance with a swipe of the right arm. `phase` runs from 0 to 1 as the arm is drawn back, to 2 as it
/// sweeps across the front, and to 3 as it returns.
[[nodiscard]] Stance with_swipe(const Stance& stance, double phase);

}  // namespace hantei::sim
