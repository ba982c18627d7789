#pragma once

#include <array>
#include <span>

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// A box as a rig file has it.
struct BoxShape {
    Vec3 centre_m{0}, size_m{0};
    /// Yaw about Y, after pitch about X, after roll about Z.
    Vec3 degrees{0};

    [[nodiscard]] OrientedBox box() const;
};

using TriangleCorners = std::array<Vec3, 3>;

/// The box that best stands in for these triangles against rays from all sides. As for capsules, a ray that
/// hits the mesh and not the box counts four times as much as one that hits the box and not the mesh. So a
/// handle or a spike may stick out. There must be a triangle.
[[nodiscard]] BoxShape fit_box_shape(std::span<const TriangleCorners> triangles);

}  // namespace hantei
