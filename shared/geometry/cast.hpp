#pragma once

#include <optional>

#include "shared/geometry/shapes.hpp"

// Where a sphere or a capsule, moving in a straight line, first touches a shape. Nothing is stepped over,
// however thin the shape or long the move. In the hit, the distance is how far the mover travelled, the point
// is on the shape's surface and the normal points out of the shape. A mover that starts in overlap hits at
// distance 0, with the normal against its motion and the point that `separation` gives.

namespace hantei {

/// The sphere's centre follows the ray. With a radius of 0 this is `raycast`, bit for bit.
[[nodiscard]] std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Capsule& target);
[[nodiscard]] std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Plane& target);
[[nodiscard]] std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const OrientedBox& target);
[[nodiscard]] std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Triangle& target);

/// The capsule moves `length` along the unit `direction`, without turning. A gap of `negligible_distance`
/// counts as touching.
[[nodiscard]] std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                                 const Capsule& target);
[[nodiscard]] std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                                 const Plane& target);
[[nodiscard]] std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                                 const OrientedBox& target);
[[nodiscard]] std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                                 const Triangle& target);

}  // namespace hantei
