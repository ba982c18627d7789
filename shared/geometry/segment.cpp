#include "shared/geometry/segment.hpp"

namespace hantei {
namespace {

/// An offset whose square is less than this is short enough for rounding to have tilted it.
constexpr double nearly_meeting = 1e-12;

/// A segment, as the multiples of `span` from `low` to `high`.
struct SegmentRange {
    Vec3 span;
    double low, high;

    /// The quotient, clamped between `low` and `high`. The denominator is not negative, and may be zero.
    [[nodiscard]] double clamped(double numerator, double denominator) const {
        if (numerator <= low * denominator) return low;
        return numerator >= high * denominator ? high : numerator / denominator;
    }
    [[nodiscard]] double nearest_to(const Vec3& point) const {
        return clamped(dot(point, span), length_squared(span));
    }
};

/// The first segment starts at the origin and the second at `between`.
inline ClosestPoints closest_on(const SegmentRange& first, const SegmentRange& second, const Vec3& between) {
    // Cross products keep twice as many digits of a small angle as the usual u.u v.v - (u.v)^2.
    const Vec3 normal = cross(first.span, second.span);
    const double on_lines = first.clamped(dot(cross(between, second.span), normal), length_squared(normal));

    // Projecting there and back accounts for the ends, and needs no special case for a point or parallels.
    const double t = second.nearest_to(first.span * on_lines - between);
    const Vec3 on_second = between + second.span * t;
    const double s = first.nearest_to(on_second);
    return {s, t, first.span * s - on_second};
}

}  // namespace

ClosestPoints closest_points(const Segment& first, const Segment& second) {
    const Vec3 u = first.b - first.a;
    const Vec3 v = second.b - second.a;
    const ClosestPoints found = closest_on({u, 0, 1}, {v, 0, 1}, second.a - first.a);
    if (length_squared(found.offset) > nearly_meeting) return found;

    // One step of iterative refinement from those two points, which gives a tiny offset an accurate
    // direction.
    const auto [s, t, offset] = found;
    const ClosestPoints step = closest_on({u, -s, 1 - s}, {v, -t, 1 - t}, -offset);
    return {s + step.first, t + step.second, step.offset};
}

}  // namespace hantei
