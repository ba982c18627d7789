#pragma once

#include "shared/judge/targets.hpp"
#include "shared/world/level.hpp"

// Attacks that start in contact with something: overlapping it with their radius, or on its very surface.

namespace hantei {

/// The tangent planes of the cover that a sphere starts overlapping and is leaving: see
/// geometry/backdrop.hpp.
using Backdrop = FixedVector<Plane, 4>;

/// Visits a box of a body, with the sphere's heading relative to that body.
using BoxVisitor = FunctionRef<void(const OrientedBox&, const Vec3& heading)>;

/// `for_each_box` must visit at least the boxes that the sphere touches, in any order.
[[nodiscard]] Backdrop backdrop_of(const Sphere& start, const Vec3& heading, const Level& level,
                                   FunctionRef<void(BoxVisitor)> for_each_box);

/// Whether a sphere overlaps the body's capsules on these layers, and is leaving the nearest of them.
[[nodiscard]] bool is_leaving(const Body& body, LayerMask layers, const Sphere& start, const Vec3& heading);

/// Moves a point that is on a surface of the level or of a box, or within rounding of one, just clear of it
/// on the open side. Any other point stays where it is.
[[nodiscard]] Vec3 in_the_open(const Vec3& point, const Level& level, const Targets& targets);

}  // namespace hantei
