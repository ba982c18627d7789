#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/geometry/vector.hpp"

namespace hantei {

/// Cuts a polygon of three or more corners into triangles of the same winding, by ear clipping. The result
/// indexes `corners`. A convex polygon becomes a fan around its first corner.
[[nodiscard]] std::vector<std::array<std::uint32_t, 3>> triangulate(std::span<const Vec3> corners);

}  // namespace hantei
