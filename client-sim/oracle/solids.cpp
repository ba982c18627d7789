#include "client-sim/oracle/solids.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <optional>

namespace hantei::sim {
namespace {

constexpr double tolerance_m = 1e-8;

double gap_to(const Vec3& point, const Capsule& capsule) {
    return glm::distance(point, nearest_on_axis(capsule, point)) - capsule.radius;
}

double gap_to(const Vec3& point, const OrientedBox& box) {
    const Vec3 offset = point - box.centre;
    const Vec3 local{glm::dot(offset, box.axes.x), glm::dot(offset, box.axes.y),
                     glm::dot(offset, box.axes.z)};
    const Vec3 beyond = glm::abs(local) - box.half_size;
    return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
}

double gap_to(const Vec3& point, const Plane& plane) {
    return glm::dot(point - plane.point, plane.normal);
}

double gap_to(const Vec3& point, const Triangle& triangle) {
    const Vec3 normal = glm::cross(triangle.b - triangle.a, triangle.c - triangle.a);
    double to_edges = never;
    bool is_over = true;
    for (const Capsule& edge : {Capsule{triangle.a, triangle.b, 0}, Capsule{triangle.b, triangle.c, 0},
                                Capsule{triangle.c, triangle.a, 0}}) {
        to_edges = std::min(to_edges, gap_to(point, edge));
        is_over = is_over && glm::dot(glm::cross(edge.b - edge.a, point - edge.a), normal) > 0;
    }
    return is_over ? std::abs(glm::dot(point - triangle.a, normal)) / glm::length(normal) : to_edges;
}

/// With each edge moved inward. A triangle has no depth, so this is what lies more than a graze inside it.
std::optional<Triangle> inset(const Triangle& t, double by_m) {
    const Vec3 sides{glm::distance(t.b, t.c), glm::distance(t.c, t.a), glm::distance(t.a, t.b)};
    const double perimeter = sides.x + sides.y + sides.z;
    const double inradius = glm::length(glm::cross(t.b - t.a, t.c - t.a)) / perimeter;
    if (!(inradius > by_m)) return std::nullopt;
    const Vec3 centre = (t.a * sides.x + t.b * sides.y + t.c * sides.z) / perimeter;
    const double share = by_m / inradius;
    return Triangle{glm::mix(t.a, centre, share), glm::mix(t.b, centre, share), glm::mix(t.c, centre, share)};
}

/// How far along the ray, from `start` on, the gap first falls to `level_m`. The gap to a convex solid is
/// convex along a line, so a secant never steps over that place, and a gap that has begun to grow never
/// falls.
double first_within(const Ray& ray, double start, const Solid& solid, double level_m) {
    if (start > ray.length) return never;
    const auto excess_at = [&](double along) {
        return gap(ray.origin + ray.direction * along, solid) - level_m;
    };
    double along = start, excess = excess_at(along), step = excess;
    while (excess > tolerance_m) {
        along += step;
        if (along > ray.length) return never;
        const double next = excess_at(along);
        if (next >= excess) return never;
        step *= next / (excess - next);
        excess = next;
    }
    return along;
}

}  // namespace

Vec3 nearest_on_axis(const Capsule& capsule, const Vec3& point) {
    const Vec3 axis = capsule.b - capsule.a;
    const double size = glm::dot(axis, axis);
    return size == 0 ? capsule.a
                     : capsule.a + axis * std::clamp(glm::dot(point - capsule.a, axis) / size, 0.0, 1.0);
}

Vec3 nearest_on_axis(const Capsule& capsule, const Capsule& other) {
    // Start where the two lines pass closest. If that is beyond an end, going to and fro once corrects it.
    const Vec3 axis = capsule.b - capsule.a, other_axis = other.b - other.a;
    const Vec3 across = glm::cross(axis, other_axis);
    const double size = glm::dot(across, across);
    const double share = size == 0 ? 0 : glm::dot(glm::cross(other.a - capsule.a, other_axis), across) / size;
    return nearest_on_axis(capsule, nearest_on_axis(other, capsule.a + axis * std::clamp(share, 0.0, 1.0)));
}

Vec3 nearest_point(const Capsule& capsule, const Vec3& viewer) {
    const Vec3 core = nearest_on_axis(capsule, viewer);
    const double distance = glm::distance(core, viewer);
    return distance <= capsule.radius ? viewer : glm::mix(core, viewer, capsule.radius / distance);
}

double gap(const Vec3& point, const Solid& solid) {
    return std::visit([&](const auto& shape) { return gap_to(point, shape); }, solid);
}

double gap(const Capsule& a, const Capsule& b) {
    return gap_to(nearest_on_axis(a, b), b) - a.radius;
}

double gap(const Capsule& capsule, const Solid& solid) {
    if (const auto* other = std::get_if<Capsule>(&solid)) return gap(capsule, *other);
    if (capsule.a == capsule.b || std::holds_alternative<Plane>(solid)) {
        return std::min(gap(capsule.a, solid), gap(capsule.b, solid)) - capsule.radius;
    }
    // A ternary search along the axis, down to a millionth of its length.
    Vec3 low = capsule.a, high = capsule.b;
    for (int i = 0; i < 22; ++i) {
        const Vec3 left = glm::mix(low, high, 0.47), right = glm::mix(low, high, 0.53);
        if (gap(left, solid) < gap(right, solid)) {
            high = right;
        } else {
            low = left;
        }
    }
    return gap(low, solid) - capsule.radius;
}

Sphere bounds_of(const Solid& solid) {
    if (const auto* capsule = std::get_if<Capsule>(&solid)) {
        return {(capsule->a + capsule->b) / 2.0, glm::distance(capsule->a, capsule->b) / 2 + capsule->radius};
    }
    if (const auto* box = std::get_if<OrientedBox>(&solid)) return {box->centre, glm::length(box->half_size)};
    if (const auto* t = std::get_if<Triangle>(&solid)) {
        const Vec3 centre = (t->a + t->b + t->c) / 3.0;
        return {centre, std::max({glm::distance(centre, t->a), glm::distance(centre, t->b),
                                  glm::distance(centre, t->c)})};
    }
    return {Vec3(0), never};
}

Window approach(const Ray& ray, double radius_m, const Solid& solid) {
    Window window;
    window.early = first_within(ray, 0, solid, radius_m + graze_m);
    if (window.early == 0) {
        const double at_start = gap(ray.origin, solid);
        if (at_start > radius_m + clear_m && gap(ray.origin + ray.direction * clear_m, solid) > at_start)
            return {};
        const bool is_leaving = at_start > 0 && gap(ray.origin + ray.direction * clear_m, solid) >= at_start;
        if (radius_m > graze_m && is_leaving) return approach(ray, 0, solid);
    }
    window.exact = first_within(ray, window.early, solid, radius_m);
    const auto* triangle = std::get_if<Triangle>(&solid);
    if (triangle == nullptr || radius_m >= graze_m) {
        window.late = first_within(ray, window.exact, solid, radius_m - graze_m);
    } else if (const auto inner = inset(*triangle, graze_m - radius_m)) {
        window.late = first_within(ray, window.exact, *inner, 0);
    }
    return window;
}

}  // namespace hantei::sim
