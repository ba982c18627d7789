#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// A line segment, whose ends may coincide.
struct Segment {
    Vec3 a, b;

    [[nodiscard]] Vec3 at(double fraction) const { return lerp(a, b, fraction); }
};

/// Where two segments come closest.
struct ClosestPoints {
    /// The closest point on each segment, as a fraction from `a` (0) to `b` (1).
    double first, second;
    /// From the point on the second to the point on the first. Far from the origin it is more precise than
    /// the difference of the two points.
    Vec3 offset;
};

/// Either segment may be a point. Parallel segments have many closest pairs, and this is one of them.
[[nodiscard]] ClosestPoints closest_points(const Segment& first, const Segment& second);

}  // namespace hantei
