#pragma once

#include "shared/game/game.hpp"
#include "shared/relevance/barriers.hpp"
#include "shared/relevance/sight_mesh.hpp"

namespace hantei {

/// The opaque boxes of doors and props near one line of sight.
using MovableBoxes = std::span<const OrientedBox>;

struct SightLine {
    Vec3 eye, target;
};

/// How far in front of `Slice::wall` or behind it a barrier may cross, in metres: a door and its frame are
/// one wall.
inline constexpr double wall_depth_m = 0.5;

/// A plane through a line of sight, with a disc around each of the line's ends.
struct Slice {
    SightLine line;
    /// A unit vector in the plane, at right angles to the line.
    Vec3 side;
    double eye_radius_m, target_radius_m;
    /// Where the sweep that `Barrier::lasts` measures would end.
    SightLine swept_to;
    /// A barrier must cross the line near this plane.
    Plane wall;
};

/// What blocks sight in a game's level. A query allocates nothing, but only one may run at a time.
class Occluders {
public:
    /// The game must outlive it.
    explicit Occluders(const Game& game);

    [[nodiscard]] bool is_opaque(MaterialIndex material) const { return opaque_[material]; }
    /// The first opaque surface that the ray meets.
    [[nodiscard]] std::optional<RayHit> cast(const Ray& ray, MovableBoxes boxes = {}) const;
    [[nodiscard]] bool blocks(const SightLine& line, MovableBoxes boxes = {}) const;
    /// False only if no opaque surface is in the box.
    [[nodiscard]] bool may_touch(const AlignedBox& box) const;
    /// Whether one patch of mesh divides the shaft around this line.
    [[nodiscard]] Seal find_seal(const Shaft& shaft, const SightLine& line) const;
    /// A run of opaque surfaces that cuts the slice's eye off from its target. Each segment that
    /// it tries takes one from `budget`, and it gives up at zero.
    [[nodiscard]] std::optional<Barrier> find_barrier(const Slice& slice, MovableBoxes boxes,
                                                      std::size_t& budget) const;

private:
    /// Calls `visit(id, shape, distance)` for the opaque shapes on the ray, which returns as for `search`.
    template <typename Visit>
    void for_each_hit(const Ray& ray, const Visit& visit) const;

    const LevelShapes& shapes_;
    std::shared_ptr<const SightMesh> mesh_;
    const SearchTree& tree_;
    const Materials& opaque_;
    mutable std::vector<std::uint8_t> marks_;
};

}  // namespace hantei
