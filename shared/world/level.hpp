#pragma once

#include <memory>
#include <optional>
#include <span>

#include "base/core/function_ref.hpp"
#include "base/core/result.hpp"
#include "shared/world/level_shapes.hpp"
#include "shared/world/level_tree.hpp"
#include "shared/world/search_tree.hpp"

namespace hantei {

class MeshShells;

struct LevelHit : RayHit {
    MaterialIndex material;
    PrimitiveId primitive;
};

struct LevelContact : Separation {
    MaterialIndex material;
    PrimitiveId primitive;
};

/// One piece of level geometry on a bullet's path. Distances are in metres along the ray.
struct Wall {
    LevelHit entry;
    /// How many metres the ray's centre line runs inside the wall, even beyond the ray's length. Infinite for
    /// a plane.
    double thickness;
    /// Where that stretch of the centre line begins.
    double start = 0;
    /// Where the ray, with its radius, stops touching the piece.
    double release = 0;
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
    /// The solids that the triangles bound. The level must have triangles.
    [[nodiscard]] const MeshShells& shells() const { return *shells_; }
    [[nodiscard]] bool empty() const { return shapes_.planes.empty() && search_tree_.empty(); }

    /// The first thing that a ray meets; with a radius, that a sphere following it meets.
    [[nodiscard]] std::optional<LevelHit> cast(const Ray& ray, double radius = 0) const;
    /// The same, but the radius is `thin_radius` against whatever lies wholly behind a plane of `backdrop`.
    [[nodiscard]] std::optional<LevelHit> cast(const Ray& ray, double radius, std::span<const Plane> backdrop,
                                               double thin_radius) const;

    /// The first thing that a capsule meets when it moves `length` along the unit `direction`.
    [[nodiscard]] std::optional<LevelHit> cast(const Capsule& capsule, const Vec3& direction,
                                               double length) const;

    /// Whether the segment touches anything, its ends included. To look from a point on a wall, first move
    /// it a little along the wall's normal.
    [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;

    /// Visits the pieces of wall that the ray enters, in order of entry, until `visit` returns false. They
    /// may overlap. What lies wholly behind a plane of `backdrop` is met by the centre line alone.
    ///
    /// In a mesh, a piece runs from a triangle that faces the ray to the matching one that faces away, and
    /// has the material of the first. A triangle without a match reaches to the far side of its shell's
    /// bounds. A ray through an edge or a vertex meets one piece, not one for each triangle there. What only
    /// the radius grazes, while the centre line passes by, has a thickness of 0.
    void for_each_wall(const Ray& ray, double radius, FunctionRef<bool(const Wall&)> visit,
                       std::span<const Plane> backdrop = {}) const;

    /// Visits each primitive that the capsule touches, in order of PrimitiveId.
    void overlap(const Capsule& capsule, FunctionRef<void(const LevelContact&)> visit) const;

    /// The primitive with the least separation from the capsule, if that is at most `within`.
    [[nodiscard]] std::optional<LevelContact> nearest(const Capsule& capsule, double within) const;

private:
    LevelShapes shapes_;
    LevelTree tree_;
    SearchTree search_tree_;
    std::shared_ptr<const MeshShells> shells_;
};

}  // namespace hantei
