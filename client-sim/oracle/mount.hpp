#pragma once

#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {

/// Where a projectile rests on a part of a body, or sticks to it.
class Mount {
public:
    Mount(const Figure& carrier, std::size_t part, const Vec3& centre);

    [[nodiscard]] hantei_entity entity() const { return entity_; }
    /// Whether the life and the part are still there. `carrier` is null if the body has gone.
    [[nodiscard]] bool is_held_by(const Figure* carrier) const;
    /// Whether the body has teleported since it was last followed.
    [[nodiscard]] bool has_jumped(const Figure& carrier) const {
        return !carrier.status().continues(status_);
    }
    /// Where the projectile is now. Call it once for each step, since a capsule turns it step by step.
    [[nodiscard]] Vec3 follow(const Figure& carrier, const Screen& screen);

private:
    hantei_entity entity_;
    const Rig* rig_;
    Status status_;
    std::size_t part_;
    /// In metres: along a box's axes from its centre, or along the root's from the point of a capsule's axis.
    Vec3 offset_{0};
    /// Of a capsule: that point, as a fraction of the axis; and the axis, from end to end in root space.
    double fraction_ = 0;
    Vec3 axis_{0};
};

}  // namespace hantei::sim
