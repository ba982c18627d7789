#pragma once

#include "shared/geometry/shapes.hpp"

// The signed distance, closest point and normal between a capsule and another shape. Any shape may be
// degenerate: a capsule that is a sphere or has no radius, a flat box, a triangle that is a segment or a
// point. The normal is always finite and of unit length; where several pushes are equally short, it is one of
// them.

namespace hantei {

/// When the axes meet, the normal is at right angles to both.
[[nodiscard]] Separation separation(const Capsule& capsule, const Capsule& other);

/// The point lies under the capsule's lower end, or under its middle when it is level.
[[nodiscard]] Separation separation(const Capsule& capsule, const Plane& plane);

/// When the axis enters the box, the shortest push may be across an edge rather than out of a face.
[[nodiscard]] Separation separation(const Capsule& capsule, const OrientedBox& box);

/// When the axis crosses the triangle, the shortest push is off either side or sideways past an edge.
[[nodiscard]] Separation separation(const Capsule& capsule, const Triangle& triangle);

}  // namespace hantei
