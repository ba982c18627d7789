#include <algorithm>

#include "shared/geometry/face.hpp"
#include "shared/geometry/push.hpp"
#include "shared/geometry/separation.hpp"

namespace hantei {
namespace {

struct Nearest {
    Vec3 on_face;
    /// From `on_face` to the nearest point of the segment.
    Vec3 offset;
};

/// A segment that does not pierce a triangle is nearest to it at one of its own ends or at an edge.
Nearest nearest(const Segment& segment, const Face& face) {
    const double height_a = face.height_of(segment.a);
    const double height_b = face.height_of(segment.b);
    if ((height_a < 0) != (height_b < 0)) {
        const Vec3 crossing = segment.at(height_a / (height_a - height_b));
        if (face.covers(crossing)) return {crossing, {0, 0, 0}};
    }

    Nearest best{face.edges[0].a, segment.a - face.edges[0].a};
    const auto consider = [&best](const Vec3& on_face, const Vec3& offset) {
        if (length_squared(offset) < length_squared(best.offset)) best = {on_face, offset};
    };
    if (face.covers(segment.a)) consider(segment.a - face.normal * height_a, face.normal * height_a);
    if (face.covers(segment.b)) consider(segment.b - face.normal * height_b, face.normal * height_b);
    for (const Segment& edge : face.edges) {
        const ClosestPoints closest = closest_points(segment, edge);
        consider(edge.at(closest.second), closest.offset);
    }
    return best;
}

ShortestPush push_off(const Segment& segment, const Face& face) {
    ShortestPush push;
    const auto consider = [&](const Vec3& direction) {
        const auto [low, high] =
            std::minmax({dot(face.edges[0].a, direction), dot(face.edges[1].a, direction),
                         dot(face.edges[2].a, direction)});
        push.consider(segment, direction, low, high);
    };
    consider(face.normal);
    for (const Segment& edge : face.edges) {
        consider(common_perpendicular(edge.b - edge.a, segment.b - segment.a));
    }
    return push;
}

}  // namespace

Separation separation(const Capsule& capsule, const Triangle& triangle) {
    const Vec3& origin = triangle.a;
    const Face face({{0, 0, 0}, triangle.b - origin, triangle.c - origin});
    const Segment axis{capsule.a - origin, capsule.b - origin};

    const Nearest apart = nearest(axis, face);
    const double gap = length(apart.offset);
    if (gap > negligible_distance) {
        return {gap - capsule.radius, origin + apart.on_face, apart.offset * (1 / gap)};
    }
    const ShortestPush push = push_off(axis, face);
    return {-push.depth - capsule.radius, origin + nearest(push.applied_to(axis), face).on_face, push.normal};
}

}  // namespace hantei
