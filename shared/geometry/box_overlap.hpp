#pragma once

#include <array>

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// The separating axis test. Boxes overlap unless one of the 15 axes parts them by more than `gap`.
[[nodiscard]] inline bool boxes_overlap(const OrientedBox& one, const OrientedBox& other, double gap) {
    const auto parts_them = [&](const Vec3& axis) {
        const auto reach = [&](const OrientedBox& box) {
            const Vec3 along = box.axes.to_local(axis) * box.half_size;
            return std::abs(along.x) + std::abs(along.y) + std::abs(along.z);
        };
        // Parallel edges give no axis of their own.
        const double size = length(axis);
        return size > 1e-9 &&
               std::abs(dot(one.centre - other.centre, axis)) > reach(one) + reach(other) + gap * size;
    };
    const std::array ones{one.axes.x, one.axes.y, one.axes.z},
        others{other.axes.x, other.axes.y, other.axes.z};
    for (std::size_t i = 0; i < 3; ++i) {
        if (parts_them(ones[i]) || parts_them(others[i])) return false;
        for (const Vec3& edge : others) {
            if (parts_them(cross(ones[i], edge))) return false;
        }
    }
    return true;
}

}  // namespace hantei
