#pragma once

#include <optional>

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// A ray prepared for many triangles, by the method of Woop, Benthin and Wald: space is sheared until the ray
/// is a coordinate axis. A vertex lands on the same spot whichever triangle it belongs to, and the side on
/// which the ray passes an edge is then decided exactly, so no ray slips between neighbours.
struct ShearedRay {
    explicit ShearedRay(const Ray& ray);

    /// The distance at which the ray crosses the triangle, even beyond the ray's length.
    [[nodiscard]] std::optional<double> distance_to(const Triangle& triangle) const;

    Vec3 origin;
    /// The world's axes, renamed so that the ray runs mostly along z.
    int x, y, z;
    /// Per unit of z: the ray's change in x and in y, and its travel.
    double slope_x, slope_y, travel;
};

/// Completes a hit on a triangle from the distance that `ShearedRay` found.
[[nodiscard]] RayHit hit_on(const Triangle& triangle, const Ray& ray, double distance);

}  // namespace hantei
