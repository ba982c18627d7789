#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// Its ends may coincide.
struct Segment {
    Vec3 a, b;

    [[nodiscard]] Vec3 at(double fraction) const { return lerp(a, b, fraction); }
};

/// How far from `a` (0) to `b` (1) the segment comes closest to `point`; 0 when it has no length.
[[nodiscard]] inline double closest_fraction(const Vec3& point, const Segment& segment) {
    const Vec3 span = segment.b - segment.a;
    const double along = dot(point - segment.a, span);
    if (along <= 0) return 0;
    const double span_squared = length_squared(span);
    return along >= span_squared ? 1 : along / span_squared;
}

/// Where two segments come closest.
struct ClosestPoints {
    /// Fractions along each segment.
    double first, second;
    /// From the point on the second to the point on the first. Far from the origin it is more precise than
    /// the difference of the two points.
    Vec3 offset;
};

/// Either segment may be a point. Parallel segments have many closest pairs, and this is one of them.
[[nodiscard]] ClosestPoints closest_points(const Segment& first, const Segment& second);

}  // namespace hantei
