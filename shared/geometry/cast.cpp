#include "shared/geometry/cast.hpp"

#include "shared/geometry/face.hpp"
#include "shared/geometry/raycast.hpp"
#include "shared/geometry/separation.hpp"

namespace hantei {
namespace {

/// Bounds the iteration. An ordinary cast takes two to six steps; an exact graze only halves the gap each
/// time.
constexpr int max_advances = 64;

/// Radians. Under this a mover that is already touching slides along the surface rather than closing on it.
constexpr double shallowest_approach = 1e-7;

/// Conservative advancement, as Newton's method on the gap. The gap between convex shapes is convex in the
/// travel, so following its tangent never passes the first contact, and once it stops closing it never closes
/// again.
template <typename Shape>
std::optional<RayHit> advance(const Capsule& capsule, const Vec3& direction, double length,
                              const Shape& target) {
    Separation gap = separation(capsule, target);
    if (gap.distance <= negligible_distance) return RayHit{0, gap.point, -direction};

    double travel = 0;
    for (int step = 0; step < max_advances && gap.distance > negligible_distance; ++step) {
        const double closing = -dot(gap.normal, direction);
        if (closing <= 0) return std::nullopt;
        travel += gap.distance / closing;
        if (travel > length + negligible_distance || !std::isfinite(travel)) return std::nullopt;
        const Vec3 shift = direction * travel;
        gap = separation(Capsule{capsule.a + shift, capsule.b + shift, capsule.radius}, target);
    }
    // Shapes without thickness have no outside once they touch, so their normal can face either way.
    const Vec3 normal = dot(gap.normal, direction) > 0 ? -gap.normal : gap.normal;
    const double closing = -dot(normal, direction);
    // On a shallow approach, even a negligible gap takes measurable travel to close.
    if (gap.distance > 0 && closing > shallowest_approach) travel += gap.distance / closing;
    return RayHit{std::min(travel, length), gap.point, normal};
}

Capsule ball_at_origin(const Ray& ray, double radius) {
    return {ray.origin, ray.origin, radius};
}

/// Turns the centre's hit on the target grown by `radius` into the sphere's hit on the target.
template <typename Shape>
std::optional<RayHit> on_surface(std::optional<RayHit> hit, const Ray& ray, double radius,
                                 const Shape& target) {
    if (!hit) return std::nullopt;
    hit->point = hit->distance > 0 ? hit->point - hit->normal * radius
                                   : separation(ball_at_origin(ray, radius), target).point;
    return hit;
}

/// The ray against the flat part of a triangle, thickened by `radius` on both sides.
std::optional<RayHit> raycast_slab(const Ray& ray, double radius, const Face& face) {
    const Vec3 normal = face.height_of(ray.origin) < 0 ? -face.normal : face.normal;
    const auto hit = raycast(ray, Plane{face.edges[0].a + normal * radius, normal});
    return hit && face.covers(hit->point) ? hit : std::nullopt;
}

}  // namespace

std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Capsule& target) {
    if (radius <= negligible_distance) return raycast(ray, target);
    return on_surface(raycast(ray, Capsule{target.a, target.b, target.radius + radius}), ray, radius, target);
}

std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Plane& target) {
    if (radius <= negligible_distance) return raycast(ray, target);
    const Plane raised{target.point + target.normal * radius, target.normal};
    return on_surface(raycast(ray, raised), ray, radius, target);
}

std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const OrientedBox& target) {
    if (radius <= negligible_distance) return raycast(ray, target);
    return advance(ball_at_origin(ray, radius), ray.direction, ray.length, target);
}

std::optional<RayHit> sphere_cast(const Ray& ray, double radius, const Triangle& target) {
    if (radius <= negligible_distance) return raycast(ray, target);
    const Face face(target);
    std::optional<RayHit> first = raycast_slab(ray, radius, face);
    for (const Segment& edge : face.edges) {
        const auto hit = raycast(ray, Capsule{edge.a, edge.b, radius});
        if (hit && (!first || hit->distance < first->distance)) first = hit;
    }
    return on_surface(first, ray, radius, target);
}

std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                   const Capsule& target) {
    return advance(capsule, direction, length, target);
}

std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                   const Plane& target) {
    return advance(capsule, direction, length, target);
}

std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                   const OrientedBox& target) {
    return advance(capsule, direction, length, target);
}

std::optional<RayHit> capsule_cast(const Capsule& capsule, const Vec3& direction, double length,
                                   const Triangle& target) {
    return advance(capsule, direction, length, target);
}

}  // namespace hantei
