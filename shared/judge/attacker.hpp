#pragma once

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
    /// Its count of teleports, which the view may not show yet.
    std::uint8_t discontinuity = 0;

    friend bool operator==(const Attacker&, const Attacker&) = default;
};

/// The attacker of this sample, with its ancestors as they are in `tick`, and no shift.
[[nodiscard]] Attacker attacker_at(const PoseHead& sample, Tick tick, const History& history);

}  // namespace hantei
