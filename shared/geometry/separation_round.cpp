#include <algorithm>

#include "shared/geometry/direction.hpp"
#include "shared/geometry/segment.hpp"
#include "shared/geometry/separation.hpp"

namespace hantei {

Separation separation(const Capsule& capsule, const Capsule& other) {
    const Segment other_axis{other.a, other.b};
    const ClosestPoints closest = closest_points({capsule.a, capsule.b}, other_axis);
    const double between_axes = length(closest.offset);
    const Vec3 normal = between_axes > negligible_distance
                            ? closest.offset * (1 / between_axes)
                            : common_perpendicular(capsule.b - capsule.a, other.b - other.a);
    return {between_axes - (capsule.radius + other.radius),
            other_axis.at(closest.second) + normal * other.radius, normal};
}

Separation separation(const Capsule& capsule, const Plane& plane) {
    const double height_a = dot(capsule.a - plane.point, plane.normal);
    const double height_b = dot(capsule.b - plane.point, plane.normal);
    const double height = std::min(height_a, height_b);
    Vec3 lowest = height_a < height_b ? capsule.a : capsule.b;
    if (height_a == height_b) lowest = lerp(capsule.a, capsule.b, 0.5);
    return {height - capsule.radius, lowest - plane.normal * height, plane.normal};
}

}  // namespace hantei
