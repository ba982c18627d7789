#pragma once

#include <algorithm>
#include <limits>

#include "shared/geometry/segment.hpp"

namespace hantei {

/// The separating axis test: the minimum translation, among the axes tried, that takes a segment out of a
/// convex shape. For a polyhedron the true minimum is along a face's normal, or at right angles to an edge
/// and the segment.
struct ShortestPush {
    double depth = std::numeric_limits<double>::infinity();
    Vec3 normal{0, 1, 0};

    /// Tries both ways along a unit axis, onto which the shape projects as the interval from `low` to `high`.
    void consider(const Segment& segment, const Vec3& direction, double low, double high) {
        const double a = dot(segment.a, direction), b = dot(segment.b, direction);
        const double forwards = high - std::min(a, b);
        const double backwards = std::max(a, b) - low;
        if (forwards < depth) *this = {forwards, direction};
        if (backwards < depth) *this = {backwards, -direction};
    }

    [[nodiscard]] Segment applied_to(const Segment& segment) const {
        return {segment.a + normal * depth, segment.b + normal * depth};
    }
};

}  // namespace hantei
