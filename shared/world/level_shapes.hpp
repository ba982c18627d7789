#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "shared/geometry/shapes.hpp"

namespace hantei {

inline constexpr std::size_t max_level_planes = 64;
inline constexpr std::size_t max_level_boxes = 65'536;
inline constexpr std::size_t max_level_triangles = 1'000'000;
inline constexpr std::size_t max_level_vertices = 3 * max_level_triangles;
/// The largest coordinate of any position, and the largest half size of a box.
inline constexpr double max_level_coordinate_m = 100'000;

/// An index into the game's materials. The level only hands it back.
using MaterialIndex = std::uint8_t;

/// An index that counts through a level's planes, then its boxes, then its triangles.
using PrimitiveId = std::uint32_t;

struct LevelPlane {
    Plane plane;
    MaterialIndex material = 0;
};

struct LevelBox {
    OrientedBox box;
    MaterialIndex material = 0;
};

struct LevelTriangle {
    /// Indices into the level's vertices, anticlockwise as seen from outside the solid.
    std::array<std::uint32_t, 3> vertices;
    MaterialIndex material = 0;
};

/// Everything in a level that never moves.
struct LevelShapes {
    std::vector<LevelPlane> planes;
    std::vector<LevelBox> boxes;
    std::vector<std::array<float, 3>> vertices;
    std::vector<LevelTriangle> triangles;

    [[nodiscard]] PrimitiveId first_box() const { return static_cast<PrimitiveId>(planes.size()); }
    [[nodiscard]] PrimitiveId first_triangle() const {
        return first_box() + static_cast<PrimitiveId>(boxes.size());
    }
    [[nodiscard]] PrimitiveId primitive_count() const {
        return first_triangle() + static_cast<PrimitiveId>(triangles.size());
    }

    /// `id` must name a triangle.
    [[nodiscard]] Triangle triangle(PrimitiveId id) const {
        const auto corner = [&](int which) {
            const auto& vertex = vertices[triangles[id - first_triangle()].vertices[which]];
            return Vec3{vertex[0], vertex[1], vertex[2]};
        };
        return {corner(0), corner(1), corner(2)};
    }

    /// Calls `query` with the primitive's Plane, OrientedBox or Triangle, and returns its result.
    template <typename Query>
    auto with_shape(PrimitiveId id, const Query& query) const {
        if (id >= first_triangle()) return query(triangle(id));
        if (id >= first_box()) return query(boxes[id - first_box()].box);
        return query(planes[id].plane);
    }

    [[nodiscard]] MaterialIndex material(PrimitiveId id) const;

    /// `id` must name a box or a triangle.
    [[nodiscard]] AlignedBox bounds(PrimitiveId id) const;
};

}  // namespace hantei
