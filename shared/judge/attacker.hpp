#pragma once

#include "shared/game/weapon.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/vehicle_shift.hpp"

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
    /// From where the view places the attacker's outermost ancestor to where its own screen has it. That
    /// vehicle and every body on it are judged moved and turned by this.
    VehicleShift vehicle_shift{};
    /// The same offset as a time. A vehicle can turn or brake during a live attack, so each step takes its
    /// shift from the vehicle's path this much later, and a blast meets the driver's own body then.
    Duration vehicle_lead{};
    /// Its count of teleports, which the view may not show yet.
    std::uint8_t discontinuity = 0;
    /// Whether its client may have taken it for another life, and so have put a blast on another body.
    bool is_life_in_doubt = false;

    void draw_vehicle_at_view() {
        vehicle_shift = {};
        vehicle_lead = {};
    }
};

[[nodiscard]] inline bool can_splash_attacker(const Weapon& weapon) {
    const auto explosion = explosion_of(weapon);
    return explosion && explosion->hurts_attacker;
}

/// The attacker of this sample, with its ancestors as they are in `tick`, and no shift.
[[nodiscard]] Attacker attacker_at(const PoseHead& sample, Tick tick, const History& history);

}  // namespace hantei
