#include "shared/geometry/segment.hpp"

namespace hantei {
namespace {

/// The quotient clamped to [0, 1], and 0 for 0/0. The denominator is not negative.
double unit_ratio(double numerator, double denominator) {
    if (numerator <= 0) return 0;
    return numerator >= denominator ? 1 : numerator / denominator;
}

}  // namespace

ClosestPoints closest_points(const Segment& first, const Segment& second) {
    const Vec3 u = first.b - first.a;
    const Vec3 v = second.b - second.a;
    const Vec3 between = second.a - first.a;

    // Cross products keep twice as many digits of a small angle as the usual u.u v.v - (u.v)^2.
    const Vec3 normal = cross(u, v);
    const double on_lines = unit_ratio(dot(cross(between, v), normal), length_squared(normal));

    // Projecting there and back accounts for the ends, and needs no special case for a point or parallels.
    const double t = unit_ratio(dot(u * on_lines - between, v), length_squared(v));
    const Vec3 on_second = between + v * t;
    const double s = unit_ratio(dot(on_second, u), length_squared(u));
    return {s, t, u * s - on_second};
}

}  // namespace hantei
