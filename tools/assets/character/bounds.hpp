#pragma once

#include <glm/common.hpp>

#include <span>

#include "shared/geometry/shapes.hpp"

namespace hantei {

/// There must be at least one point.
[[nodiscard]] inline AlignedBox box_around(std::span<const Vec3> points) {
    AlignedBox box{points[0], points[0]};
    for (const Vec3& point : points) {
        box = {glm::min(box.min, point), glm::max(box.max, point)};
    }
    return box;
}

}  // namespace hantei
