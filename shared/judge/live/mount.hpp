#pragma once

#include "shared/history/body.hpp"
#include "shared/world/level.hpp"

namespace hantei::live {

/// Fixes a point to one part of a body, such as a grenade that is stuck to an arm or lies on a lift.
class Mount {
public:
    Mount(const Body& body, std::uint8_t part, const Vec3& point);

    [[nodiscard]] EntityId entity() const { return entity_; }
    /// Whether this is still the same life, with the same rig and that part on.
    [[nodiscard]] bool is_held_by(const Body& body) const;
    /// Where the point is on the body now. A limb cannot push it through a wall: it then stays on the limb's
    /// axis.
    [[nodiscard]] Vec3 follow(const Body& body, const Level& level);

private:
    EntityId entity_;
    std::uint16_t life_;
    std::uint8_t rig_, part_;
    /// On a capsule: the share of the way along its axis, and the axis as it last was in root space. A
    /// capsule has no twist, so the offset turns as little as keeps up with the axis.
    double share_ = 0;
    Vec3 axis_{0};
    /// From that point of the axis in root space, or from a box's centre along its own axes.
    Vec3 offset_{0};
};

}  // namespace hantei::live
