#pragma once

#include <optional>

#include "shared/game/weapon.hpp"
#include "shared/history/view.hpp"

namespace hantei {

/// Counts one player's attacks and updates, from 1.
using AttackNumber = std::uint64_t;

/// The index that names no hit group, capsule or material.
inline constexpr std::uint8_t no_index = 255;

struct Aim {
    FixedPoint origin{};
    FixedDirection direction{};

    friend bool operator==(const Aim&, const Aim&) = default;
};

/// What the sender itself found, for the match to compare with its verdict. It never changes a verdict.
struct Claim {
    /// Nobody for a miss.
    EntityId victim = EntityId::none;
    /// `no_index` for any.
    std::uint8_t group = no_index;

    friend bool operator==(const Claim&, const Claim&) = default;
};

/// An attack, or an update to one that is under way.
struct Attack {
    AttackNumber number = 0;
    /// For an update, the number of the swing that it steers. Zero for an attack.
    AttackNumber steers = 0;
    EntityId attacker = EntityId::none;
    std::uint8_t weapon = 0;
    Epoch epoch = Epoch::none;
    /// Governs the attacker: its cooldown, its life and what it holds.
    MatchTime fire;
    /// Places the targets.
    View view;
    Aim aim;
    /// In place of the weapon's own pattern. Only a host may give these.
    FixedVector<FixedDirection, max_pellets> pellets;
    std::optional<Claim> claim;

    friend bool operator==(const Attack&, const Attack&) = default;
};

}  // namespace hantei
