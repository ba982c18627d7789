#pragma once

#include "shared/geometry/vector.hpp"

namespace hantei {

/// Metres. Points closer than this coincide: the direction from one to the other would be rounding noise.
inline constexpr double negligible_distance = 1e-10;

/// A unit vector at right angles to `v`; +Y when `v` is zero.
[[nodiscard]] Vec3 any_perpendicular(const Vec3& v);

/// A unit vector at right angles to both, however nearly parallel they are. It points along cross(u, v)
/// unless they are parallel or either is zero.
[[nodiscard]] Vec3 common_perpendicular(const Vec3& u, const Vec3& v);

}  // namespace hantei
