#pragma once

#include <algorithm>
#include <array>

#include "shared/geometry/direction.hpp"
#include "shared/geometry/segment.hpp"
#include "shared/geometry/shapes.hpp"

namespace hantei {

/// A triangle as its three edges and the flat part between them.
struct Face {
    explicit Face(const Triangle& triangle)
        : edges{{{triangle.a, triangle.b}, {triangle.b, triangle.c}, {triangle.c, triangle.a}}},
          normal(common_perpendicular(triangle.b - triangle.a, triangle.c - triangle.a)) {}

    [[nodiscard]] double height_of(const Vec3& point) const { return dot(point - edges[0].a, normal); }

    /// Whether the point projects into the triangle along its normal. False for a triangle without area.
    [[nodiscard]] bool covers(const Vec3& point) const {
        const auto inside = [&](const Segment& edge) {
            return dot(cross(edge.b - edge.a, point - edge.a), normal) > 0;
        };
        // Beyond the tip of a sliver, rounding can put a point inside all three edges, but not beside one.
        const auto beside = [&](const Segment& edge) {
            return dot(point - edge.a, edge.b - edge.a) >= 0 && dot(point - edge.b, edge.b - edge.a) <= 0;
        };
        return std::all_of(edges.begin(), edges.end(), inside) &&
               std::any_of(edges.begin(), edges.end(), beside);
    }

    std::array<Segment, 3> edges;
    /// The unit normal, on the side from which the corners run anticlockwise.
    Vec3 normal;
};

}  // namespace hantei
