#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "shared/geometry/separation.hpp"

// Continuous collision detection: the time of impact of two moving shapes, as a fraction of one step, 0 to 1.
//
// It uses conservative advancement: each advance is the gap divided by an upper bound on the closing speed.
// `sweep_slack_m` is added to the gap, so that a graze does not stall it. No contact deeper than that is
// missed, and none with a gap over `touch_gap_m` is reported.

namespace hantei::live {

inline constexpr double sweep_slack_m = 0.0004;
inline constexpr double touch_gap_m = 0.00001;
/// The least radius that is swept, so that the slack cannot carry a shape's axis through a wall without
/// thickness.
inline constexpr double min_swept_radius_m = 0.0005;

/// After this many advances every further one is at least `forced_advance`, which bounds the work. Only
/// shapes that stay within millimetres of each other while they turn fast ever get there.
inline constexpr int max_free_advances = 256;
inline constexpr double forced_advance = 1.0 / 2048;
inline constexpr int max_refinements = 12;

struct Impact {
    /// The time of impact as a fraction of the step, 0 to 1.
    double fraction;
    /// The point on the obstacle's surface, and its outward normal.
    Vec3 point, normal;
};

/// The separation at one instant, and how far it is safe to advance from there.
struct Clearance {
    Separation separation;
    /// For this fraction of the step, the shapes cannot overlap by more than `sweep_slack_m`.
    double safe_for;
};

/// Finds the time of impact by false position, between the fraction `clear`, where there is a gap, and the
/// later `fraction`, where the shapes touch.
template <typename Measure>
[[nodiscard]] Impact refine(double clear, double clear_gap_m, double fraction, Separation touching,
                            const Measure& measure) {
    double depth_m = -touching.distance;
    for (int i = 0; i < max_refinements && touching.distance < -touch_gap_m; ++i) {
        const double guess = clear + (fraction - clear) * clear_gap_m / (clear_gap_m + depth_m);
        const Separation found = measure(guess).separation;
        if (found.distance > touch_gap_m) {
            clear = guess;
            clear_gap_m = found.distance;
            depth_m /= 2;
        } else {
            fraction = guess;
            touching = found;
            depth_m = std::max(-found.distance, 0.0);
            clear_gap_m /= 2;
        }
    }
    return {fraction, touching.point, touching.normal};
}

/// Conservative advancement, given `measure(fraction) -> Clearance`. It may give up on an impact that is
/// later than the fraction `horizon`.
template <typename Measure>
[[nodiscard]] std::optional<Impact> time_of_impact(double horizon, const Measure& measure) {
    double fraction = 0, clear = 0, clear_gap_m = 0;
    for (int advances = 0;; ++advances) {
        const Clearance now = measure(fraction);
        if (now.separation.distance <= touch_gap_m) {
            if (advances == 0) return Impact{0, now.separation.point, now.separation.normal};
            return refine(clear, clear_gap_m, fraction, now.separation, measure);
        }
        clear = fraction;
        clear_gap_m = now.separation.distance;
        fraction += advances < max_free_advances ? now.safe_for : std::max(forced_advance, now.safe_for);
        // An overlap within the slack that the end of the step leaves standing starts the next step.
        if (!(fraction <= 1) || clear >= horizon) return std::nullopt;
    }
}

// A shape is the hull of a few corners, grown by a radius.

[[nodiscard]] inline std::array<Vec3, 2> corners(const Capsule& capsule) {
    return {capsule.a, capsule.b};
}

[[nodiscard]] inline std::array<Vec3, 8> corners(const OrientedBox& box) {
    std::array<Vec3, 8> all;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Vec3 signs(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        all[i] = box.centre + box.axes.to_world(box.half_size * signs);
    }
    return all;
}

[[nodiscard]] inline double radius_of(const Capsule& capsule) {
    return capsule.radius;
}

[[nodiscard]] inline double radius_of(const OrientedBox&) {
    return 0;
}

/// `separation`, for any pair of a moving shape and an obstacle that is swept.
template <typename Obstacle>
[[nodiscard]] Separation separation_of(const Capsule& mover, const Obstacle& obstacle) {
    return separation(mover, obstacle);
}

[[nodiscard]] inline Separation separation_of(const OrientedBox& mover, const Capsule& obstacle) {
    const Separation reversed = separation(obstacle, mover);
    return {reversed.distance, reversed.point + reversed.normal * reversed.distance, -reversed.normal};
}

/// A shape over one step. Its corners need not move in straight lines.
template <typename Shape, typename Place>
struct Path {
    Shape start, end;
    /// No corner accelerates by more than this, in metres per step squared.
    double max_accel_m;
    /// Gives the shape at a fraction of the step.
    Place place;

    [[nodiscard]] Shape at(double fraction) const { return fraction == 0 ? start : place(fraction); }
};

template <typename Place>
[[nodiscard]] auto make_path(double max_accel_m, const Place& place) {
    return Path<decltype(place(0.0)), Place>{place(0.0), place(1.0), max_accel_m, place};
}

/// The swept bounds: a capsule that contains the shape for the whole step.
template <typename Shape, typename Place>
[[nodiscard]] Capsule envelope(const Path<Shape, Place>& path) {
    const auto starts = corners(path.start), ends = corners(path.end);
    // The first corner and the last are opposite.
    const double across_squared =
        std::max(length_squared(starts.back() - starts.front()), length_squared(ends.back() - ends.front()));
    return {lerp(starts.front(), starts.back(), 0.5), lerp(ends.front(), ends.back(), 0.5),
            std::sqrt(across_squared) / 2 + radius_of(path.start) + path.max_accel_m / 8 + touch_gap_m};
}

/// The time of impact of two convex shapes.
///
/// They cannot meet while a plane separates them, so each advance lasts until some corner of the mover could
/// pass some corner of the obstacle along the present normal. Motion across the normal costs nothing, so the
/// work does not grow with speed.
template <typename Mover, typename Obstacle>
[[nodiscard]] std::optional<Impact> sweep(const Mover& mover, const Obstacle& obstacle, double horizon) {
    const auto mover_ends = corners(mover.end);
    const auto obstacle_ends = corners(obstacle.end);
    const double end_radii_m = radius_of(mover.end) + radius_of(obstacle.end);
    return time_of_impact(horizon, [&](double fraction) {
        const auto one = mover.at(fraction);
        const auto other = obstacle.at(fraction);
        Clearance clearance{separation_of(one, other), 2};
        const Vec3& normal = clearance.separation.normal;
        const auto ones = corners(one);
        const auto others = corners(other);
        // Over the rest of the step, a corner deviates from a straight path by at most `deviation_m` times
        // the part of that rest which has passed.
        const double rest = 1 - fraction;
        const double deviation_m = (mover.max_accel_m + obstacle.max_accel_m) * rest * rest / 2;
        const double radii_m = radius_of(one) + radius_of(other), growth_m = end_radii_m - radii_m;
        for (std::size_t i = 0; i < ones.size(); ++i) {
            for (std::size_t j = 0; j < others.size(); ++j) {
                const double height_m = dot(ones[i] - others[j], normal);
                const double fall_m =
                    height_m - dot(mover_ends[i] - obstacle_ends[j], normal) + deviation_m + growth_m;
                const double room_m = std::max(height_m - radii_m, 0.0) + sweep_slack_m;
                if (fall_m > room_m)
                    clearance.safe_for = std::min(clearance.safe_for, rest * room_m / fall_m);
            }
        }
        return clearance;
    });
}

}  // namespace hantei::live
