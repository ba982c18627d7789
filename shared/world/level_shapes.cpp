#include "shared/world/level_shapes.hpp"

#include <glm/common.hpp>

namespace hantei {

MaterialIndex LevelShapes::material(PrimitiveId id) const {
    if (id >= first_triangle()) return triangles[id - first_triangle()].material;
    return id >= first_box() ? boxes[id - first_box()].material : planes[id].material;
}

AlignedBox LevelShapes::bounds(PrimitiveId id) const {
    if (id >= first_triangle()) {
        const auto [a, b, c] = triangle(id);
        return {glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c))};
    }
    const auto& [centre, axes, half_size] = boxes[id - first_box()].box;
    // The axes are orthonormal only to the precision of floats.
    const double slack = 1e-5 * length(half_size);
    const Vec3 reach = glm::abs(axes.x) * half_size.x + glm::abs(axes.y) * half_size.y +
                       glm::abs(axes.z) * half_size.z + slack;
    return {centre - reach, centre + reach};
}

}  // namespace hantei
