#include "shared/geometry/direction.hpp"
#include "shared/geometry/raycast.hpp"

// Every position is split into a depth along the ray and an offset across it before anything is squared.
// That restarts the ray beside its target, so a graze at 500 m is as precise as one at arm's length.

namespace hantei {
namespace {

constexpr double negligible_squared = negligible_distance * negligible_distance;

/// A position or a displacement as a ray sees it.
struct Seen {
    double depth;
    Vec3 across;
};

Seen seen_along(const Vec3& direction, const Vec3& v) {
    const double depth = dot(v, direction);
    return {depth, v - direction * depth};
}

/// The part of the ray's line that is inside a ball.
struct Chord {
    Seen centre;
    double half_length;

    [[nodiscard]] double entry() const { return centre.depth - half_length; }
    [[nodiscard]] double exit() const { return centre.depth + half_length; }
};

inline std::optional<Chord> chord_of_ball(const Seen& centre, double radius) {
    const double half_squared = radius * radius - length_squared(centre.across);
    if (half_squared < 0) return std::nullopt;
    return Chord{centre, std::sqrt(half_squared)};
}

enum class End { entry, exit };

/// A capsule is a ball slid along its axis. This is the chord of the ball that the line enters first, or
/// leaves last. That depth is convex in the ball's position, so the best ball of the endless cylinder,
/// clamped to the axis, is the best of the capsule.
template <End end>
inline std::optional<Chord> chord_of_capsule(const Seen& start, const Seen& axis, double radius) {
    const double lean = end == End::entry ? axis.depth : -axis.depth;
    const double width_squared = length_squared(axis.across);
    const auto ball_at = [&](double fraction) {
        return Seen{start.depth + axis.depth * fraction, start.across + axis.across * fraction};
    };
    if (width_squared < negligible_squared * negligible_squared) {
        return chord_of_ball(lean >= 0 ? start : ball_at(1), radius);
    }

    const double room = radius * radius * width_squared - length_squared(cross(start.across, axis.across));
    if (room < 0) return std::nullopt;
    const double half_length = std::sqrt(room / (width_squared + lean * lean));
    const double along = -dot(start.across, axis.across) - lean * half_length;
    if (along <= 0) return chord_of_ball(start, radius);
    if (along >= width_squared) return chord_of_ball(ball_at(1), radius);
    return Chord{ball_at(along / width_squared), half_length};
}

RayHit hit_at_entry(const Ray& ray, const Chord& chord) {
    const Vec3 outward = -(chord.centre.across + ray.direction * chord.half_length);
    const bool has_radius = length_squared(outward) > negligible_squared;
    return {chord.entry(), ray.at(chord.entry()), has_radius ? normalised(outward) : -ray.direction};
}

}  // namespace

std::optional<RayHit> raycast(const Ray& ray, const Sphere& sphere) {
    const auto chord = chord_of_ball(seen_along(ray.direction, sphere.centre - ray.origin), sphere.radius);
    if (!chord || chord->entry() > ray.length || chord->exit() < 0) return std::nullopt;
    return chord->entry() > 0 ? hit_at_entry(ray, *chord) : hit_at_origin(ray);
}

std::optional<RayHit> raycast(const Ray& ray, const Capsule& capsule) {
    const Seen start = seen_along(ray.direction, capsule.a - ray.origin);
    const Seen axis = seen_along(ray.direction, capsule.b - capsule.a);
    const auto first = chord_of_capsule<End::entry>(start, axis, capsule.radius);
    if (!first || first->entry() > ray.length) return std::nullopt;
    if (first->entry() > 0) return hit_at_entry(ray, *first);

    const auto last = chord_of_capsule<End::exit>(start, axis, capsule.radius);
    if (last.value_or(*first).exit() < 0) return std::nullopt;
    return hit_at_origin(ray);
}

}  // namespace hantei
