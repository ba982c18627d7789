#pragma once

#include "shared/geometry/vector.hpp"

// Every shape is solid, in metres, and every normal and direction has unit length.

namespace hantei {

/// Every point within `radius` of the segment from `a` to `b`.
struct Capsule {
    Vec3 a, b;
    double radius;
};

struct Sphere {
    Vec3 centre;
    double radius;
};

/// A sphere is a capsule whose ends coincide.
[[nodiscard]] inline Capsule as_capsule(const Sphere& sphere) {
    return {sphere.centre, sphere.centre, sphere.radius};
}

/// A half-space, solid on the side opposite the normal.
struct Plane {
    Vec3 point, normal;
};

struct AlignedBox {
    Vec3 min, max;
};

struct OrientedBox {
    Vec3 centre;
    Basis axes;
    Vec3 half_size;
};

/// A triangle is two-sided and has no thickness.
struct Triangle {
    Vec3 a, b, c;
};

struct Ray {
    Vec3 origin, direction;
    double length;

    [[nodiscard]] Vec3 at(double distance) const { return origin + direction * distance; }
};

/// Where a ray enters a shape. A ray that starts inside hits at distance 0, with the normal against it.
struct RayHit {
    double distance;
    Vec3 point, normal;
};

/// The signed distance from a capsule to another shape, in metres, with the closest point and the normal.
struct Separation {
    /// The gap between the surfaces; when they overlap, minus the shortest push that parts them.
    double distance;
    /// On the other shape's surface.
    Vec3 point;
    /// Out of the other shape: the way to push the capsule.
    Vec3 normal;

    [[nodiscard]] bool touching() const { return distance <= 0; }
};

}  // namespace hantei
