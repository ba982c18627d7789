#pragma once

#include <fmt/core.h>
#include <glm/common.hpp>

#include <optional>

#include "shared/world/level_shapes.hpp"

namespace hantei {

/// Around a level's boxes and triangles, if it has any. Planes have no bounds.
[[nodiscard]] inline std::optional<AlignedBox> level_bounds(const LevelShapes& shapes) {
    std::optional<AlignedBox> all;
    for (PrimitiveId id = shapes.first_box(); id < shapes.primitive_count(); ++id) {
        const AlignedBox one = shapes.bounds(id);
        all = all ? AlignedBox{glm::min(all->min, one.min), glm::max(all->max, one.max)} : one;
    }
    return all;
}

/// Its size and its corners, to the centimetre.
[[nodiscard]] inline std::string bounds_text(const AlignedBox& box) {
    const auto cm = [](double metres) { return std::round(metres * 100) / 100 + 0.0; };
    const Vec3 size = box.max - box.min;
    return fmt::format("{} x {} x {} m, from [{}, {}, {}] to [{}, {}, {}]", cm(size.x), cm(size.y),
                       cm(size.z), cm(box.min.x), cm(box.min.y), cm(box.min.z), cm(box.max.x), cm(box.max.y),
                       cm(box.max.z));
}

}  // namespace hantei
