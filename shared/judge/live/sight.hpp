#pragma once

#include "shared/judge/live/outline.hpp"
#include "shared/judge/live/step.hpp"

// Lines of sight at one instant of a step. The level, boxes and armour break them; soft capsules never do.

namespace hantei::live {

/// A blast or a hazard that lies lower than this above the ground also looks from this height.
inline constexpr double kerb_m = 0.3;

/// The first wall, box or armour on the way from one point to the other.
[[nodiscard]] std::optional<Hit> obstacle_between(const Step& step, double fraction, const Vec3& from,
                                                  const Vec3& to);

/// A point on one of a body's parts.
struct SurfacePoint {
    PartImpact impact;
    /// The distance from the viewer. Zero when the viewer is inside the part.
    double distance_m;
};

/// The point of the part that is nearest to `viewer`.
template <typename Shape>
[[nodiscard]] SurfacePoint nearest_point(const Shape& shape, std::uint8_t part, double fraction,
                                         const Vec3& viewer) {
    const Separation found = separation(Capsule{viewer, viewer, 0}, shape);
    return {{{fraction, found.touching() ? viewer : found.point, found.normal}, part},
            std::max(found.distance, 0.0)};
}

/// `spot` is on `body`, whose own solid parts can hide it even if it is the attacker.
[[nodiscard]] bool is_in_sight(const Step& step, const Vec3& viewer, const Body& body,
                               const SurfacePoint& spot);

}  // namespace hantei::live
