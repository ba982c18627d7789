#pragma once

#include <optional>

#include "base/core/function_ref.hpp"
#include "base/core/result.hpp"
#include "shared/world/level_shapes.hpp"
#include "shared/world/level_tree.hpp"
#include "shared/world/search_tree.hpp"

namespace hantei {

struct LevelHit : RayHit {
    MaterialIndex material;
    PrimitiveId primitive;
};

struct LevelContact : Separation {
    MaterialIndex material;
    PrimitiveId primitive;
};

/// A stretch of level geometry that a bullet has to pierce.
struct Wall {
    LevelHit entry;
    /// How many metres the ray's centre line runs inside the wall, even beyond the ray's length. Infinite for
    /// a plane.
    double thickness;
};

/// The most surfaces that one ray is followed through. The last of them counts as an infinitely thick wall.
inline constexpr std::size_t max_surfaces_per_ray = 128;

/// The static collision geometry, with its bounding volume hierarchy (BVH).
///
/// Queries allocate nothing and may run on many threads at once. Each gives the bits that testing every
/// primitive in turn would give, with ties going to the lowest PrimitiveId, whatever the tree's shape.
/// Positions and radii must be under 10^11 m.
class Level {
public:
    /// An empty level.
    Level() = default;

    /// Checks both arguments, but not the materials, which are the caller's to check.
    [[nodiscard]] static Result<Level> from(LevelShapes shapes, LevelTree tree);
    /// The same, and builds the tree from the shapes.
    [[nodiscard]] static Result<Level> from(LevelShapes shapes);

    [[nodiscard]] const LevelShapes& shapes() const { return shapes_; }
    [[nodiscard]] const LevelTree& tree() const { return tree_; }
    [[nodiscard]] bool empty() const { return shapes_.planes.empty() && search_tree_.empty(); }

    /// The first thing that a ray meets; with a radius, that a sphere following it meets.
    [[nodiscard]] std::optional<LevelHit> cast(const Ray& ray, double radius = 0) const;

    /// The first thing that a capsule meets when it moves `length` along the unit `direction`.
    [[nodiscard]] std::optional<LevelHit> cast(const Capsule& capsule, const Vec3& direction,
                                               double length) const;

    /// Whether the segment touches anything, its ends included. To look from a point on a wall, first move
    /// it a little along the wall's normal.
    [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;

    /// Visits the walls that the ray enters, in order of entry, until `visit` returns false. They may
    /// overlap.
    ///
    /// In a mesh, a wall runs from a triangle that faces the ray to the matching one that faces away, and has
    /// the material of the first. A triangle without a match is a sheet of thickness 0, from either side. A
    /// ray through an edge or a vertex meets one wall, not one for each triangle there. What only the radius
    /// grazes, while the centre line passes by, is a wall of thickness 0.
    void for_each_wall(const Ray& ray, double radius, FunctionRef<bool(const Wall&)> visit) const;

    /// Visits each primitive that the capsule touches, in order of PrimitiveId.
    void overlap(const Capsule& capsule, FunctionRef<void(const LevelContact&)> visit) const;

    /// The primitive with the least separation from the capsule, if that is at most `within`.
    [[nodiscard]] std::optional<LevelContact> nearest(const Capsule& capsule, double within) const;

private:
    LevelShapes shapes_;
    LevelTree tree_;
    SearchTree search_tree_;
};

}  // namespace hantei
