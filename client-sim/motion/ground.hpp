#pragma once

#include <optional>
#include <vector>

#include "client-sim/dice.hpp"
#include "client-sim/motion/nav_grid.hpp"
#include "shared/world/level.hpp"

namespace hantei::sim {

/// Where in a level a body can stand. A level with no floor gets one at y = 0, 40 m square. One with a
/// mesh gets a navigation grid, and bodies spawn all over that.
class Ground {
public:
    /// No wall comes nearer than this to the upright through a root, unless its body hugs walls.
    static constexpr double clearance_m = 0.5;

    /// `keep_out` holds what moves, such as a door.
    Ground(const Level& level, std::optional<AlignedBox> keep_out, double body_height_m);

    /// The floor's height, if it is within a step of `place` and has `headroom_m` free above it.
    [[nodiscard]] std::optional<double> floor_near(const Vec3& place, double headroom_m,
                                                   double radius_m = clearance_m) const;
    /// The places above or below `place` where a body can stand, from the top down.
    [[nodiscard]] std::vector<Vec3> floors_at(const Vec3& place, double headroom_m) const;
    /// The level way from the nearest wall to `point`, if one is within `within_m`. The point must be higher
    /// above the floor than that.
    [[nodiscard]] std::optional<Vec3> from_wall(const Vec3& point, double within_m) const;
    /// How far it is from `point` to a wall along the unit `direction`, if that is at most `within_m`.
    [[nodiscard]] std::optional<double> distance_to_wall(const Vec3& point, const Vec3& direction,
                                                         double within_m) const;
    [[nodiscard]] Vec3 middle() const { return (bounds_.min + bounds_.max) / 2.0; }
    /// Null unless the level has a mesh, and room on it.
    [[nodiscard]] const NavGrid* nav_grid() const { return nav_grid_ ? &*nav_grid_ : nullptr; }

    /// Whether the level has open floor anywhere. If not, nothing else may be asked.
    [[nodiscard]] bool has_room() const { return !spawns_.empty(); }
    [[nodiscard]] Vec3 spawn_point(Dice& dice) const { return spawns_[dice.index(spawns_.size())]; }

private:
    void find_spawns(double body_height_m);
    [[nodiscard]] std::optional<double> floor_below(const Vec3& point, double depth_m) const;

    const Level& level_;
    std::optional<AlignedBox> keep_out_;
    AlignedBox bounds_;
    bool has_own_floor_ = true;
    std::vector<Vec3> spawns_;
    std::optional<NavGrid> nav_grid_;
};

}  // namespace hantei::sim
