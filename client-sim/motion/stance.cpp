#include "client-sim/motion/stance.hpp"

#include <algorithm>

namespace hantei::sim {
namespace {

constexpr double full_stride_mps = 6;

/// A bone that hangs straight down, swung forward and then toward +X.
Vec3 swung(double forward, double sideways) {
    const double level = std::cos(forward);
    return {level * std::sin(sideways), -level * std::cos(sideways), std::sin(forward)};
}

Rotation leaning(double forward, double twist) {
    return about_y(twist) * glm::angleAxis(forward, Vec3(1, 0, 0));
}

/// `side` is 1 for the left and -1 for the right, which are half a stride apart.
Limb leg(const Gait& gait, const Vec3& pace, double side) {
    const double swing = side * std::sin(gait.phase), recovery = (1 + side * std::cos(gait.phase)) / 2;
    const double hip = 0.7 * pace.z * swing + 1.1 * gait.crouch + 0.6 * gait.airborne;
    const double knee = 0.1 + 1.1 * glm::length(pace) * recovery * (1 - gait.crouch / 2) + 1.7 * gait.crouch +
                        0.7 * gait.airborne;
    const double spread = 0.4 * pace.x * swing + 0.05 * side;
    return {swung(hip, spread), swung(hip - knee, spread), swung(1.45 + 0.3 * (hip - knee), 0)};
}

Limb arm(const Gait& gait, const Vec3& pace, double side) {
    const double shoulder = 0.25 - 0.7 * side * glm::length(pace) * std::sin(gait.phase) + 0.4 * gait.crouch;
    const double spread = side * (0.15 + 0.7 * gait.airborne);
    const Vec3 forearm = swung(shoulder + 1.2, spread / 2);
    return {swung(shoulder, spread), forearm, forearm};
}

}  // namespace

Stance blend(const Stance& from, const Stance& to, double share) {
    Stance stance{glm::slerp(from.pelvis, to.pelvis, share), glm::slerp(from.chest, to.chest, share),
                  glm::slerp(from.head, to.head, share)};
    stance.lift = glm::mix(from.lift, to.lift, share);
    for (std::size_t limb = 0; limb < limb_count; ++limb) {
        for (std::size_t bone = 0; bone < 3; ++bone) {
            const Vec3 between = glm::mix(from.limbs[limb][bone], to.limbs[limb][bone], share);
            const double size = glm::length(between);
            stance.limbs[limb][bone] = size > 1e-9 ? between / size : to.limbs[limb][bone];
        }
    }
    return stance;
}

Stance with_swipe(const Stance& stance, double phase) {
    constexpr double drawn_back = -1.6, followed_through = 0.9;
    const Rotation yaw = about_y(glm::mix(drawn_back, followed_through, std::clamp(phase - 1, 0.0, 1.0)));
    const Vec3 along = yaw * glm::normalize(Vec3(0, -0.25, 1));
    Stance swiping = stance;
    swiping.limbs[right_arm] = {along, along, along};
    return blend(stance, swiping, std::clamp(std::min(phase, 3 - phase), 0.0, 1.0));
}

Stance stance_of(const Gait& gait) {
    const Vec3 pace = gait.velocity_mps / std::max(full_stride_mps, glm::length(gait.velocity_mps));
    const double lean = 0.18 * pace.z + 0.5 * gait.crouch, twist = 0.2 * pace.z * std::sin(gait.phase);
    const Rotation roll = glm::angleAxis(-0.6 * gait.lean, Vec3(0, 0, 1));
    return {leaning(lean / 2, -twist),
            roll * leaning(lean, twist),
            roll * leaning(lean / 3, 0),
            {arm(gait, pace, 1), arm(gait, pace, -1), leg(gait, pace, 1), leg(gait, pace, -1)}};
}

}  // namespace hantei::sim
