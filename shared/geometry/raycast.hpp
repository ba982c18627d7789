#pragma once

#include <optional>

#include "shared/geometry/shapes.hpp"

// Where a ray first touches a shape, from distance 0 to its length inclusive. The length may be infinite.
// A ray that starts inside a shape or on its surface hits at its own origin, with the normal against it.

namespace hantei {

[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const Sphere& sphere);

/// The ends may coincide, and the ray may run along the axis.
[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const Capsule& capsule);

[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const Plane& plane);

/// A box may be flat. A ray that runs exactly along a face touches it.
[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const AlignedBox& box);
[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const OrientedBox& box);

/// Watertight: no ray passes between triangles that weight an edge or a vertex. The normal faces the ray.
/// A triangle seen exactly edge-on, or without area, is missed.
[[nodiscard]] std::optional<RayHit> raycast(const Ray& ray, const Triangle& triangle);

/// The distance at which the ray leaves the box, even beyond the ray's length. Nothing if its line misses the
/// box.
[[nodiscard]] std::optional<double> exit_distance(const Ray& ray, const OrientedBox& box);

/// The hit of a ray that starts inside a shape.
[[nodiscard]] inline RayHit hit_at_origin(const Ray& ray) {
    return {0, ray.origin, -ray.direction};
}

}  // namespace hantei
