#pragma once

#include <algorithm>

#include "shared/geometry/direction.hpp"
#include "shared/geometry/raycast.hpp"

// Ray against sphere and capsule, inline for the hitscan loops. A chord is the part of a line inside a
// sphere.
//
// Every position is split into a depth along the ray and an offset across it before anything is squared. That
// avoids cancellation, so a graze at 500 m is as precise as one at 1 m.

namespace hantei::chord {

inline constexpr double negligible_squared = negligible_distance * negligible_distance;

/// A vector split into its depth along a ray and its offset at right angles to the ray, in metres.
struct RayRelative {
    double depth;
    Vec3 across;
};

[[nodiscard]] inline RayRelative relative_to_ray(const Vec3& direction, const Vec3& v) {
    const double depth = dot(v, direction);
    return {depth, v - direction * depth};
}

/// The part of the ray's line that is inside a ball.
struct Chord {
    RayRelative centre;
    double half_length;

    [[nodiscard]] double entry() const { return centre.depth - half_length; }
    [[nodiscard]] double exit() const { return centre.depth + half_length; }
};

[[nodiscard]] inline std::optional<Chord> of_ball(const RayRelative& centre, double radius) {
    const double half_squared = radius * radius - length_squared(centre.across);
    if (half_squared < 0) return std::nullopt;
    return Chord{centre, std::sqrt(half_squared)};
}

enum class End { entry, exit };

/// A capsule is a ball slid along its axis. This is the chord of the ball that the line enters first, or
/// leaves last. That depth is convex in the ball's position, so the best ball of the endless cylinder,
/// clamped to the axis, is the best of the capsule.
template <End end>
[[nodiscard]] inline std::optional<Chord> of_capsule(const Ray& ray, const Capsule& capsule) {
    const RayRelative start = relative_to_ray(ray.direction, capsule.a - ray.origin);
    const RayRelative axis = relative_to_ray(ray.direction, capsule.b - capsule.a);
    const double radius = capsule.radius;
    const double lean = end == End::entry ? axis.depth : -axis.depth;
    const double width_squared = length_squared(axis.across);
    const auto ball_at = [&](double fraction) {
        return RayRelative{start.depth + axis.depth * fraction, start.across + axis.across * fraction};
    };
    if (width_squared < negligible_squared * negligible_squared) {
        return of_ball(lean >= 0 ? start : ball_at(1), radius);
    }

    const double room = radius * radius * width_squared - length_squared(cross(start.across, axis.across));
    if (room < 0) return std::nullopt;
    const double side_squared = room * (1 / (width_squared + lean * lean));
    const double nearest = -dot(start.across, axis.across);
    const double per_width_squared = 1 / width_squared;

    // No CPU can predict whether a ray meets the side or a cap, so nothing branches on it. The best ball of
    // the cylinder is shifted from the one nearest to the line. Where an end of the axis changes that shift,
    // the chord changes by the difference of their squares, which needs no wait for the first root.
    const auto signed_square = [](double value) { return value * std::abs(value); };
    const double shift = signed_square(lean) * side_squared;
    const double held =
        std::min(std::max(shift, signed_square(nearest - width_squared)), signed_square(nearest));
    const double half_squared = side_squared + (std::abs(shift) - std::abs(held)) * per_width_squared;
    if (half_squared < 0) return std::nullopt;
    // Adding the magnitude is a `max` with zero that no compiler turns into a branch.
    const double along = nearest - lean * std::sqrt(side_squared);
    const double twice_clamped = std::min(along + std::abs(along), 2 * width_squared);
    return Chord{ball_at(twice_clamped * (0.5 * per_width_squared)), std::sqrt(half_squared)};
}

/// The hit where the ray enters the chord's sphere. That entry must lie ahead of the ray's origin.
[[nodiscard]] inline RayHit hit_at_entry(const Ray& ray, const Chord& chord, double radius) {
    const Vec3 inward = chord.centre.across + ray.direction * chord.half_length;
    const double reach_squared = length_squared(inward);
    // `inward` is as long as the radius, which saves a square root, unless the sphere is so small that
    // rounding shows.
    const bool is_on_surface = std::abs(reach_squared - radius * radius) < 1e-11 * radius * radius;
    const Vec3 normal = is_on_surface                        ? inward * (-1 / radius)
                        : reach_squared > negligible_squared ? -normalised(inward)
                                                             : -ray.direction;
    return {chord.entry(), ray.at(chord.entry()), normal};
}

/// Whether the ray's origin is in the capsule, given that its line enters the capsule at or behind the
/// origin.
[[nodiscard]] bool starts_inside(const Ray& ray, const Capsule& capsule);

/// The inline form of `raycast` for a capsule.
[[nodiscard]] inline std::optional<RayHit> first_hit(const Ray& ray, const Capsule& capsule) {
    const auto first = of_capsule<End::entry>(ray, capsule);
    if (!first || first->entry() > ray.length) return std::nullopt;
    if (first->entry() > 0) return hit_at_entry(ray, *first, capsule.radius);
    if (first->exit() < 0 && !starts_inside(ray, capsule)) return std::nullopt;
    return hit_at_origin(ray);
}

}  // namespace hantei::chord
