#pragma once

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// How a ray with a radius passes through a shape, in metres along the ray. It may reach past the ray's
/// length.
struct Passage {
    /// The centre line is inside the shape from `start`, for `thickness`. That is 0 if it passes by.
    double start, thickness;
    /// Where the radius stops touching the shape.
    double release;
};

/// `entry` is the distance at which `sphere_cast` first touches the shape.
[[nodiscard]] Passage passage_through(const Ray& ray, double radius, const OrientedBox& box, double entry);
[[nodiscard]] Passage passage_through(const Ray& ray, double radius, const Capsule& capsule, double entry);
[[nodiscard]] Passage passage_through(const Ray& ray, double radius, const Triangle& triangle, double entry);

}  // namespace hantei
