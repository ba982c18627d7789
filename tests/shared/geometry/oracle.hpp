#pragma once

#include <optional>
#include <vector>

#include "shared/geometry/shapes.hpp"

// A second opinion in extended precision that knows nothing of capsules, boxes or triangles. Every shape is
// the convex hull of some points, grown by a radius, and the signed gap between two is the widest gap between
// their shadows on any line. It tries every line that can be the widest.

namespace hantei::oracle {

using Real = long double;

struct Point {
    Real x, y, z;
};

struct Body {
    std::vector<Point> points;
    Real radius = 0;
    /// Makes the body the half-space behind its first point.
    std::optional<Point> half_space;
};

[[nodiscard]] Body body(const Vec3& point);
[[nodiscard]] Body body(const Sphere& sphere);
[[nodiscard]] Body body(const Capsule& capsule);
[[nodiscard]] Body body(const Plane& plane);
[[nodiscard]] Body body(const AlignedBox& box);
[[nodiscard]] Body body(const OrientedBox& box);
[[nodiscard]] Body body(const Triangle& triangle);

[[nodiscard]] Body moved(Body body, const Vec3& direction, Real distance);

/// All the space that the body passes through.
[[nodiscard]] Body swept(Body body, const Vec3& direction, Real distance);

/// Negative when they overlap: minus the shortest push that parts them. Only `other` may be a half-space.
[[nodiscard]] double gap(const Body& body, const Body& other);

/// The gap between their shadows on a line, with `other` behind.
[[nodiscard]] double gap_along(const Vec3& direction, const Body& body, const Body& other);

}  // namespace hantei::oracle
