#pragma once

#include <algorithm>
#include <limits>
#include <variant>

#include "shared/geometry/shapes.hpp"

// The oracle's own geometry. Of the judge's it takes the plain shapes and no routine, and it goes another way
// about things: it solves for no contact, but measures gaps and walks toward them.

namespace hantei::sim {

/// A contact shallower than this, or a miss narrower, counts for neither side.
inline constexpr double graze_m = 0.001;
/// More than the error of any quantised origin.
inline constexpr double clear_m = 0.0002;
inline constexpr double never = std::numeric_limits<double>::infinity();

using Solid = std::variant<Capsule, OrientedBox, Plane, Triangle>;

/// Between the surfaces. It is negative when they overlap.
[[nodiscard]] double gap(const Vec3& point, const Solid& solid);
[[nodiscard]] double gap(const Capsule& a, const Capsule& b);
[[nodiscard]] double gap(const Capsule& capsule, const Solid& solid);

/// The point of the capsule's axis that is nearest to another point, or to another capsule's axis.
[[nodiscard]] Vec3 nearest_on_axis(const Capsule& capsule, const Vec3& point);
[[nodiscard]] Vec3 nearest_on_axis(const Capsule& capsule, const Capsule& other);

/// The point of the capsule that is nearest to `viewer`: the viewer itself, if it is inside.
[[nodiscard]] Vec3 nearest_point(const Capsule& capsule, const Vec3& viewer);

/// Holds the solid. A plane's radius is infinite.
[[nodiscard]] Sphere bounds_of(const Solid& solid);

/// When, or how far along, something first comes within a graze of a solid, touches it, and is more than a
/// graze deep in it.
struct Window {
    double early = never, exact = never, late = never;
};

/// Of two solids taken as one.
[[nodiscard]] inline Window earlier(const Window& a, const Window& b) {
    return {std::min(a.early, b.early), std::min(a.exact, b.exact), std::min(a.late, b.late)};
}

/// Of a sphere that follows the ray. One that starts clear of the solid and only leaves it meets nothing, and
/// one that starts overlapping it and moves away meets it with its centre alone.
[[nodiscard]] Window approach(const Ray& ray, double radius_m, const Solid& solid);

}  // namespace hantei::sim
