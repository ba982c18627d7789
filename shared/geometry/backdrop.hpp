#pragma once

#include <algorithm>
#include <span>

#include "shared/geometry/shapes.hpp"

// The backdrop of a moving sphere: the tangent planes of the surfaces that it starts overlapping and is
// leaving. Its centre never goes behind them, so only its radius could touch what lies there.

namespace hantei {

/// How far a shape may stand out from a plane and still be flush with it.
inline constexpr double flush_m = 0.001;

/// Whether a sphere overlaps a shape that its centre is outside of, and is not moving toward the shape's
/// nearest point. `gap` is its separation from the shape. `heading` may have any length.
[[nodiscard]] inline bool is_leaving(const Separation& gap, double radius, const Vec3& heading) {
    // Gaps and angles as small as these are rounding: the sphere touches, and moves along the surface.
    constexpr double touch_m = 2e-5, parallel_radians = 1e-4;
    return gap.distance <= touch_m && gap.distance > touch_m - radius &&
           dot(gap.normal, heading) >= -parallel_radians * length(heading);
}

/// How far the shape's highest point is in front of the plane.
[[nodiscard]] inline double height_above(const Plane& plane, const Triangle& triangle) {
    const auto height = [&](const Vec3& point) { return dot(point - plane.point, plane.normal); };
    return std::max({height(triangle.a), height(triangle.b), height(triangle.c)});
}

[[nodiscard]] inline double height_above(const Plane& plane, const OrientedBox& box) {
    const Vec3 reach = box.axes.to_local(plane.normal) * box.half_size;
    return dot(box.centre - plane.point, plane.normal) + std::abs(reach.x) + std::abs(reach.y) +
           std::abs(reach.z);
}

[[nodiscard]] inline double height_above(const Plane& plane, const Plane& solid) {
    const bool is_parallel = length_squared(plane.normal - solid.normal) < 1e-18;
    return is_parallel ? dot(solid.point - plane.point, plane.normal) : HUGE_VAL;
}

/// Whether the shape lies wholly behind, or flush with, one of the planes.
template <typename Shape>
[[nodiscard]] bool is_behind(std::span<const Plane> backdrop, const Shape& shape) {
    return std::any_of(backdrop.begin(), backdrop.end(),
                       [&](const Plane& plane) { return height_above(plane, shape) <= flush_m; });
}

}  // namespace hantei
