#pragma once

#include "client-sim/motion/stance.hpp"

namespace hantei::sim {

/// A rigid transform: the rotation applies first.
struct RigidTransform {
    Vec3 position{0};
    Rotation rotation{1, 0, 0, 0};

    [[nodiscard]] Vec3 operator*(const Vec3& point) const { return position + rotation * point; }
    /// `inner` applies first.
    [[nodiscard]] RigidTransform operator*(const RigidTransform& inner) const {
        return {*this * inner.position, rotation * inner.rotation};
    }
    [[nodiscard]] RigidTransform inverse() const {
        const Rotation back = glm::conjugate(rotation);
        return {back * -position, back};
    }
};

}  // namespace hantei::sim
