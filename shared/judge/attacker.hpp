#pragma once

#include "shared/game/weapon.hpp"
#include "shared/history/history.hpp"

namespace hantei {

/// How many parent links are followed from a body.
inline constexpr std::size_t max_ancestors = 8;

/// The attacker as the match resolved it, once, when it admitted the attack.
struct Attacker {
    EntityId entity = EntityId::none;
    std::uint16_t life = 0;
    std::uint8_t team = 0;
    /// What the attacker rides: its parent first, then that body's parent. A cycle ends the list.
    FixedVector<EntityId, max_ancestors> ancestors{};
    /// How far the attacker's own screen has its outermost ancestor ahead of where the view places it, in
    /// metres. That vehicle and every body on it are judged translated by this.
    Vec3 vehicle_shift{0};
    /// The same offset as a time. A vehicle can turn or brake while a projectile flies, so the blast meets
    /// its driver's own body this much later on that body's path.
    Duration vehicle_lead{};
    /// Its count of teleports, which the view may not show yet.
    std::uint8_t discontinuity = 0;

    void draw_vehicle_at_view() {
        vehicle_shift = Vec3(0);
        vehicle_lead = {};
    }

    friend bool operator==(const Attacker&, const Attacker&) = default;
};

[[nodiscard]] inline bool can_splash_attacker(const Weapon& weapon) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    return projectile != nullptr && projectile->explosion && projectile->explosion->hurts_attacker;
}

/// The attacker of this sample, with its ancestors as they are in `tick`, and no shift.
[[nodiscard]] Attacker attacker_at(const PoseHead& sample, Tick tick, const History& history);

}  // namespace hantei
