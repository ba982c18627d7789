#pragma once

#include "shared/judge/live/step.hpp"

// Lines of sight at one instant of a step. The level and the boxes of bodies break them; capsules never do.

namespace hantei::live {

/// The first wall or box on the way from one point to the other.
[[nodiscard]] std::optional<Hit> obstacle_between(const Step& step, double fraction, const Vec3& from,
                                                  const Vec3& to);

/// A point on one of a body's capsules.
struct SurfacePoint {
    PartImpact impact;
    /// The distance from the viewer. Zero when the viewer is inside the capsule.
    double distance_m;
};

[[nodiscard]] bool is_in_sight(const Step& step, const Vec3& viewer, const SurfacePoint& spot);

/// The point of the capsule that is nearest to `viewer`.
[[nodiscard]] SurfacePoint nearest_point(const Capsule& capsule, std::size_t index, double fraction,
                                         const Vec3& viewer);

/// The nearest point in sight within `range_m`, on the body's capsules that the weapon tests and that are
/// `wanted`. Three points of each are tried: the nearest of all, and the nearest around either end.
[[nodiscard]] std::optional<SurfacePoint> nearest_in_sight(const Step& step, double fraction,
                                                           const Body& body, const Vec3& viewer,
                                                           double range_m,
                                                           FunctionRef<bool(const Capsule&)> wanted);

}  // namespace hantei::live
