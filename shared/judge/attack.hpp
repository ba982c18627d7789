#pragma once

#include <optional>
#include <variant>

#include "shared/game/weapon.hpp"
#include "shared/history/view.hpp"

namespace hantei {

/// Counts one player's actions, from 1.
using AttackNumber = std::uint64_t;
/// Set in the number of an attack that the host makes in a player's name.
inline constexpr AttackNumber credited_bit = AttackNumber{1} << 40;

struct Aim {
    FixedPoint origin{};
    FixedDirection direction{0, 0, 1 << 30};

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
    WeaponIndex weapon = 0;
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
    AttackValues values{};
    /// The game's own. Verdicts repeat it.
    std::uint64_t tag = 0;
    /// Its client has reset the weapon's cooldown, so the match waits for the host to do the same.
    bool follows_reset = false;

    friend bool operator==(const Attack&, const Attack&) = default;
};

/// A new origin and aim for a live swing, beam or flame.
struct Steer {
    /// The number of the attack that began the swing.
    AttackNumber swing = 0;
    /// A steer is numbered, dated, aimed and checked as an attack is, but is never judged itself.
    Attack update;

    friend bool operator==(const Steer&, const Steer&) = default;
};

/// A body begins to hold a weapon that charges.
struct BeginCharge {
    /// It is numbered and dated as an attack is. Its aim means nothing.
    Attack update;

    friend bool operator==(const BeginCharge&, const BeginCharge&) = default;
};

/// How a live attack is ended early. The numbers are on the wire and in the C API.
enum class Ending : std::uint8_t { cancel = 0, detonate = 1, interrupt = 2 };

/// Picks out live attacks. A field without a value matches any.
struct AttackFilter {
    std::optional<EntityId> attacker{};
    std::optional<WeaponIndex> weapon{};
    std::optional<AttackNumber> number{};

    friend bool operator==(const AttackFilter&, const AttackFilter&) = default;
};

/// A player cancels or detonates attacks of its own.
struct End {
    Ending how = Ending::cancel;
    AttackFilter which;
    /// Only its number, its epoch and its times mean anything.
    Attack update;

    friend bool operator==(const End&, const End&) = default;
};

/// What a player sends, in one numbered sequence.
using PlayerAction = std::variant<Attack, Steer, BeginCharge, End>;

[[nodiscard]] inline const Attack& as_attack(const PlayerAction& action) {
    if (const auto* attack = std::get_if<Attack>(&action)) return *attack;
    if (const auto* steer = std::get_if<Steer>(&action)) return steer->update;
    if (const auto* charge = std::get_if<BeginCharge>(&action)) return charge->update;
    return std::get<End>(action).update;
}

}  // namespace hantei
