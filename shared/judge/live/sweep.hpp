#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "shared/geometry/separation.hpp"

// When two moving shapes first touch during one step. Time is a share of the step, from 0 to 1.
//
// A sweep advances by as much as cannot close the gap, and then by `sweep_slack_m` more, so that it gets
// past a graze. It misses no contact deeper than that, and reports none with a gap over `touch_gap_m`.

namespace hantei::live {

inline constexpr double sweep_slack_m = 0.0004;
inline constexpr double touch_gap_m = 0.00001;
/// Nothing thinner is swept, so that the slack cannot carry an axis through a wall without thickness.
inline constexpr double min_swept_radius_m = 0.0005;

/// After this many advances every further one is at least `forced_advance`, which bounds the work. Only
/// shapes that stay within millimetres of each other while they turn fast ever get there.
inline constexpr int max_free_advances = 256;
inline constexpr double forced_advance = 1.0 / 2048;
inline constexpr int max_refinements = 12;

struct Touch {
    double share;
    /// On the obstacle, and out of it.
    Vec3 point, normal;
};

/// What a sweep learns at one instant.
struct Clearance {
    Separation separation;
    /// For this share of the step, the shapes cannot overlap by more than `sweep_slack_m`.
    double safe_for;
};

/// Closes in on the first touch between an instant with a gap and a later one without, by false position.
template <typename Measure>
[[nodiscard]] Touch refine(double clear, double clear_gap_m, double share, Separation touching,
                           const Measure& measure) {
    double depth_m = -touching.distance;
    for (int i = 0; i < max_refinements && touching.distance < -touch_gap_m; ++i) {
        const double guess = clear + (share - clear) * clear_gap_m / (clear_gap_m + depth_m);
        const Separation found = measure(guess).separation;
        if (found.distance > touch_gap_m) {
            clear = guess;
            clear_gap_m = found.distance;
            depth_m /= 2;
        } else {
            share = guess;
            touching = found;
            depth_m = std::max(-found.distance, 0.0);
            clear_gap_m /= 2;
        }
    }
    return {share, touching.point, touching.normal};
}

/// The first touch, given `measure(share) -> Clearance`. It may give up on one that is later than `horizon`.
template <typename Measure>
[[nodiscard]] std::optional<Touch> first_touch(double horizon, const Measure& measure) {
    double share = 0, clear = 0, clear_gap_m = 0;
    for (int advances = 0;; ++advances) {
        const Clearance now = measure(share);
        if (now.separation.distance <= touch_gap_m) {
            if (advances == 0) return Touch{0, now.separation.point, now.separation.normal};
            return refine(clear, clear_gap_m, share, now.separation, measure);
        }
        clear = share;
        clear_gap_m = now.separation.distance;
        share += advances < max_free_advances ? now.safe_for : std::max(forced_advance, now.safe_for);
        // An overlap within the slack that the end of the step leaves standing starts the next step.
        if (!(share <= 1) || clear >= horizon) return std::nullopt;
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

[[nodiscard]] inline double rounding_m(const Capsule& capsule) {
    return capsule.radius;
}

[[nodiscard]] inline double rounding_m(const OrientedBox&) {
    return 0;
}

/// How a mover lies relative to an obstacle.
template <typename Obstacle>
[[nodiscard]] Separation apart(const Capsule& mover, const Obstacle& obstacle) {
    return separation(mover, obstacle);
}

[[nodiscard]] inline Separation apart(const OrientedBox& mover, const Capsule& obstacle) {
    const Separation reversed = separation(obstacle, mover);
    return {reversed.distance, reversed.point + reversed.normal * reversed.distance, -reversed.normal};
}

/// A shape over one step. Its corners need not move in straight lines.
template <typename Shape, typename Place>
struct Path {
    Shape start, end;
    /// No corner accelerates by more than this, in metres per step squared.
    double bend_m;
    /// Gives the shape at a share of the step.
    Place place;

    [[nodiscard]] Shape at(double share) const { return share == 0 ? start : place(share); }
};

template <typename Place>
[[nodiscard]] auto make_path(double bend_m, const Place& place) {
    return Path<decltype(place(0.0)), Place>{place(0.0), place(1.0), bend_m, place};
}

/// A capsule that holds the shape for the whole step.
template <typename Shape, typename Place>
[[nodiscard]] Capsule envelope(const Path<Shape, Place>& path) {
    const auto starts = corners(path.start), ends = corners(path.end);
    // The first corner and the last are opposite.
    const double across_squared =
        std::max(length_squared(starts.back() - starts.front()), length_squared(ends.back() - ends.front()));
    return {lerp(starts.front(), starts.back(), 0.5), lerp(ends.front(), ends.back(), 0.5),
            std::sqrt(across_squared) / 2 + rounding_m(path.start) + path.bend_m / 8 + touch_gap_m};
}

/// The first touch of two convex shapes.
///
/// They cannot meet while a plane parts them, so each advance lasts until some corner of the mover could pass
/// some corner of the obstacle along the present normal. Motion across the normal costs nothing, so the work
/// does not grow with speed.
template <typename Mover, typename Obstacle>
[[nodiscard]] std::optional<Touch> sweep(const Mover& mover, const Obstacle& obstacle, double horizon) {
    const auto mover_ends = corners(mover.end);
    const auto obstacle_ends = corners(obstacle.end);
    const double radii_m = rounding_m(mover.end) + rounding_m(obstacle.end);
    return first_touch(horizon, [&](double share) {
        const auto one = mover.at(share);
        const auto other = obstacle.at(share);
        Clearance clearance{apart(one, other), 2};
        const Vec3& normal = clearance.separation.normal;
        const auto ones = corners(one);
        const auto others = corners(other);
        // Over the rest of the step, a corner lags its chord by no more than this times the share flown.
        const double rest = 1 - share;
        const double stray_m = (mover.bend_m + obstacle.bend_m) * rest * rest / 2;
        for (std::size_t i = 0; i < ones.size(); ++i) {
            for (std::size_t j = 0; j < others.size(); ++j) {
                const double height_m = dot(ones[i] - others[j], normal);
                const double fall_m = height_m - dot(mover_ends[i] - obstacle_ends[j], normal) + stray_m;
                const double room_m = std::max(height_m - radii_m, 0.0) + sweep_slack_m;
                if (fall_m > room_m)
                    clearance.safe_for = std::min(clearance.safe_for, rest * room_m / fall_m);
            }
        }
        return clearance;
    });
}

}  // namespace hantei::live
