#include "tests/shared/geometry/oracle.hpp"

#include <algorithm>
#include <limits>

namespace hantei::oracle {
namespace {

constexpr Real infinity = std::numeric_limits<Real>::infinity();

Point wide(const Vec3& v) {
    return {v.x, v.y, v.z};
}

Point plus_scaled(const Point& p, const Point& q, Real factor) {
    return {p.x + q.x * factor, p.y + q.y * factor, p.z + q.z * factor};
}

Point minus(const Point& p, const Point& q) {
    return plus_scaled(p, q, -1);
}

Real inner(const Point& p, const Point& q) {
    return p.x * q.x + p.y * q.y + p.z * q.z;
}

Point outer(const Point& p, const Point& q) {
    return {p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x};
}

std::vector<Point> differences(const Body& body, const Body& other) {
    std::vector<Point> all;
    for (const Point& p : body.points) {
        for (const Point& q : other.points) {
            all.push_back(minus(p, q));
        }
    }
    return all;
}

/// How far all the points lie along the direction. It gives up once that is under `to_beat`.
Real clearance(const std::vector<Point>& points, const Point& direction, Real to_beat) {
    const Real size = std::sqrt(inner(direction, direction));
    if (size == 0) return -infinity;
    Real least = infinity;
    for (const Point& p : points) {
        least = std::min(least, inner(p, direction));
        if (least < to_beat * size) break;
    }
    return least / size;
}

/// The signed distance from the origin to the hull. The nearest part of its boundary is a corner, lies on the
/// line through two points or lies on the plane through three.
Real distance_to_hull(const std::vector<Point>& points) {
    Real widest = -infinity;
    const auto consider = [&](const Point& direction) {
        widest = std::max(widest, clearance(points, direction, widest));
        widest = std::max(widest, clearance(points, minus({0, 0, 0}, direction), widest));
    };
    consider({1, 0, 0});
    for (std::size_t i = 0; i < points.size(); ++i) {
        consider(points[i]);
        for (std::size_t j = 0; j < i; ++j) {
            const Point line = minus(points[j], points[i]);
            if (inner(line, line) == 0) continue;
            consider(outer(line, outer(points[i], line)));
            // For a hull that is a line through the origin.
            consider(outer(line, {1, 0, 0}));
            consider(outer(line, {0, 1, 0}));
            for (std::size_t k = 0; k < j; ++k) {
                // A sliver's normal keeps its digits only if its sides are first made perpendicular.
                const Point side = minus(points[k], points[i]);
                consider(outer(line, plus_scaled(side, line, -inner(side, line) / inner(line, line))));
            }
        }
    }
    return widest;
}

}  // namespace

Body body(const Vec3& point) {
    return {{wide(point)}};
}

Body body(const Sphere& sphere) {
    return {{wide(sphere.centre)}, sphere.radius};
}

Body body(const Capsule& capsule) {
    if (capsule.a == capsule.b) return {{wide(capsule.a)}, capsule.radius};
    return {{wide(capsule.a), wide(capsule.b)}, capsule.radius};
}

Body body(const Plane& plane) {
    return {{wide(plane.point)}, 0, wide(plane.normal)};
}

Body body(const AlignedBox& box) {
    Body corners;
    for (int i = 0; i < 8; ++i) {
        corners.points.push_back(
            {(i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y, (i & 4 ? box.max : box.min).z});
    }
    return corners;
}

Body body(const OrientedBox& box) {
    Body corners = body(AlignedBox{-box.half_size, box.half_size});
    for (Point& p : corners.points) {
        const Point along_x = plus_scaled(wide(box.centre), wide(box.axes.x), p.x);
        p = plus_scaled(plus_scaled(along_x, wide(box.axes.y), p.y), wide(box.axes.z), p.z);
    }
    return corners;
}

Body body(const Triangle& triangle) {
    return {{wide(triangle.a), wide(triangle.b), wide(triangle.c)}};
}

Body moved(Body body, const Vec3& direction, Real distance) {
    for (Point& p : body.points) {
        p = plus_scaled(p, wide(direction), distance);
    }
    return body;
}

Body swept(Body body, const Vec3& direction, Real distance) {
    const Body end = moved(body, direction, distance);
    body.points.insert(body.points.end(), end.points.begin(), end.points.end());
    return body;
}

double gap(const Body& body, const Body& other) {
    const std::vector<Point> points = differences(body, other);
    const Real cores =
        other.half_space ? clearance(points, *other.half_space, -infinity) : distance_to_hull(points);
    return static_cast<double>(cores - body.radius - other.radius);
}

double gap_along(const Vec3& direction, const Body& body, const Body& other) {
    return static_cast<double>(clearance(differences(body, other), wide(direction), -infinity) - body.radius -
                               other.radius);
}

}  // namespace hantei::oracle
