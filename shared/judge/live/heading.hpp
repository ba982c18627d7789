#pragma once

#include "shared/geometry/vector.hpp"

// Rotations that take +Z toward an aim and keep +X level. An aim straight up or down counts as facing +Z.

namespace hantei::live {

/// The rotation about +Y alone that faces the aim.
[[nodiscard]] inline Quat yaw_toward(const Vec3& aim) {
    const double level = std::sqrt(aim.x * aim.x + aim.z * aim.z);
    if (level == 0) return {};
    // Two forms of the half-angle formula, each used where the other would suffer cancellation.
    const double sin = aim.z >= 0 ? aim.x : level - aim.z;
    const double cos = aim.z >= 0 ? level + aim.z : aim.x;
    const double size = std::sqrt(sin * sin + cos * cos);
    return {0, sin / size, 0, cos / size};
}

/// The yaw and then the pitch that face `aim`, which has unit length.
[[nodiscard]] inline Quat rotation_toward(const Vec3& aim) {
    const Quat yaw = yaw_toward(aim);
    const double sin = -aim.y, cos = 1 + std::sqrt(aim.x * aim.x + aim.z * aim.z);
    const double size = std::sqrt(sin * sin + cos * cos);
    return {yaw.w * sin / size, yaw.y * cos / size, -yaw.y * sin / size, yaw.w * cos / size};
}

}  // namespace hantei::live
