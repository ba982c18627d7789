#pragma once

#include <optional>
#include <variant>

#include "shared/game/weapon.hpp"
#include "shared/history/view.hpp"

namespace hantei {

/// Counts one player's attacks and steers, from 1.
using AttackNumber = std::uint64_t;

struct Aim {
    FixedPoint origin{};
    FixedDirection direction{};

    friend bool operator==(const Aim&, const Aim&) = default;
};

/// What the sender itself found, for the match to compare with its verdict. It never changes a verdict.
struct Claim {
    /// `none` claims a miss.
    EntityId victim = EntityId::none;
    /// The hit group, or `no_index` for any.
    std::uint8_t group = no_index;

    friend bool operator==(const Claim&, const Claim&) = default;
};

struct Attack {
    AttackNumber number = 0;
    EntityId attacker = EntityId::none;
    std::uint8_t weapon = 0;
    Epoch epoch = Epoch::none;
    /// When it was made, on the attacker's clock. Its cooldown, life and held weapons are checked at this
    /// time.
    MatchTime fire;
    /// What the attacker drew, which is where the targets are rewound to.
    View view;
    Aim aim;
    /// Pellet directions in place of the weapon's own spread. Only a host may give these.
    FixedVector<FixedDirection, max_pellets> pellets;
    std::optional<Claim> claim;

    friend bool operator==(const Attack&, const Attack&) = default;
};

/// A new origin and aim for a live swing.
struct Steer {
    /// The number of the attack that began the swing.
    AttackNumber swing = 0;
    /// A steer is numbered, dated, aimed and checked as an attack is, but is never judged itself.
    Attack update;

    friend bool operator==(const Steer&, const Steer&) = default;
};

/// What a player sends, in one numbered sequence.
using PlayerAction = std::variant<Attack, Steer>;

[[nodiscard]] inline const Attack& as_attack(const PlayerAction& action) {
    const auto* steer = std::get_if<Steer>(&action);
    return steer != nullptr ? steer->update : std::get<Attack>(action);
}

}  // namespace hantei
