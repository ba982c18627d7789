#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "shared/rig/pose.hpp"

// Finds contacts by stepping finely through time. It takes only plain types from the product: it decodes,
// blends and measures by its own means, with the C library's trigonometry.

namespace hantei::oracle {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// A convex solid, as its signed distance from a point.
using Field = std::function<double(const Vec3&)>;

[[nodiscard]] Field capsule_field(const Capsule& capsule);
[[nodiscard]] Field box_field(const OrientedBox& box);
/// The gap between a capsule and a solid, negative when they overlap.
[[nodiscard]] double gap(const Capsule& capsule, const Field& solid);

/// A body's samples at evenly spaced times, the first at time 0.
struct Track {
    const Rig* rig = nullptr;
    double spacing_s = 0;
    std::vector<Pose> samples;

    [[nodiscard]] Capsule capsule(std::size_t index, double time_s) const;
    [[nodiscard]] OrientedBox box(std::size_t index, double time_s) const;
};

/// A contact may be reported from `earliest_s`, when the gap is under 1 mm, and must have been by `latest_s`,
/// when the overlap is 1 mm deep.
struct Window {
    double earliest_s = never;
    double latest_s = never;

    /// The window of whichever contact comes first.
    [[nodiscard]] Window or_sooner(const Window& other) const;
};

/// Follows a gap that changes no faster than `top_speed_mps`, in steps of 0.2 mm wherever it is small.
[[nodiscard]] Window first_contact(const std::function<double(double)>& gap_at, double from_s, double to_s,
                                   double top_speed_mps);

}  // namespace hantei::oracle
