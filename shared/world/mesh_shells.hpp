#pragma once

#include <glm/ext/vector_float3.hpp>

#include "shared/world/level.hpp"

namespace hantei {

/// A level's triangles, grouped into shells (the sets that are joined by edges) and given a consistent
/// winding. Its functions take the `PrimitiveId` of a triangle, and the shapes that it was made from.
class MeshShells {
public:
    MeshShells(const LevelShapes& shapes, const SearchTree& tree);

    [[nodiscard]] std::uint32_t shell_of(PrimitiveId id) const { return shell_of_[id - first_]; }
    /// Whether every edge of the triangle's shell has a triangle on both sides.
    [[nodiscard]] bool is_closed(PrimitiveId id) const { return !shells_[shell_of(id)].hole; }
    /// Whether the triangle's shell is open and lies wholly on closed ones, as duplicated faces do. It bounds
    /// nothing.
    [[nodiscard]] bool is_overlay(PrimitiveId id) const { return shells_[shell_of(id)].is_overlay; }
    /// A point on the rim of a hole in the triangle's shell. Nothing if the shell is closed.
    [[nodiscard]] std::optional<Vec3> hole_in(PrimitiveId id) const;
    /// The triangle's normal out of the solid, of any length.
    [[nodiscard]] Vec3 outward(const LevelShapes& shapes, PrimitiveId id) const;
    /// The bounding box of the triangle's shell, with +Z along the normal of the shell's largest triangle.
    [[nodiscard]] OrientedBox bounds(const LevelShapes& shapes, PrimitiveId id) const;

private:
    struct Shell {
        PrimitiveId largest;
        /// The bounds, in the frame of the largest triangle.
        glm::vec3 low{0}, high{0};
        std::optional<glm::vec3> hole;
        bool is_overlay = false;
    };

    /// Fills in a shell's bounds, and winds it as most of its area is wound.
    void measure(const LevelShapes& shapes, std::span<const PrimitiveId> members, Shell& shell);
    [[nodiscard]] bool is_inside_out(const LevelShapes& shapes, std::span<const PrimitiveId> members) const;
    /// Whether a shell lies within the solid of others. `boxes` has each shell's aligned bounds.
    [[nodiscard]] bool is_hollow(const LevelShapes& shapes, const SearchTree& tree, std::uint32_t shell,
                                 std::span<const AlignedBox> boxes) const;

    /// Whether the middle of the triangle is on a closed shell.
    [[nodiscard]] bool lies_on_solid(const LevelShapes& shapes, const SearchTree& tree,
                                     const Triangle& triangle) const;

    PrimitiveId first_;
    std::vector<std::uint32_t> shell_of_;
    /// For each triangle, whether its outside is the back of the face that the file gives.
    std::vector<bool> is_flipped_;
    std::vector<Shell> shells_;
};

/// A point on the rim of a hole in a shell that has a `wanted` material, among `count` triangles from `first`
/// on. Nothing if all such shells are closed, or overlays.
[[nodiscard]] std::optional<Vec3> find_hole(const Level& level, std::size_t first, std::size_t count,
                                            FunctionRef<bool(MaterialIndex)> wanted);

}  // namespace hantei
