#pragma once

#include <variant>

#include "shared/history/prop_change.hpp"
#include "shared/judge/shot.hpp"
#include "shared/match/annotations.hpp"
#include "shared/match/pace.hpp"
#include "shared/match/player.hpp"

// Everything that a match consumes. The same inputs at the same instants give the same verdicts.

namespace hantei {

/// Some of a tick's poses. The tick closes once `roster_size` poses have come.
struct Samples {
    Epoch epoch = Epoch::none;
    Tick tick;
    std::uint32_t roster_size = 0;
    PoseList poses;
    Pace pace;
    /// The changes of props up to and including this tick.
    PropCursor props{};
    /// Set if they are taken ahead of a packet of the host's that is missing: the tick that the host sent
    /// before this one. That tick and earlier ones can then still come.
    std::optional<Tick> early_after{};
};

/// Admits a player, or changes what it owns.
struct Join {
    PlayerId player{};
    OwnedEntities entities;
    /// Seeds of weapon spread. The player is told `seed`, and never `secret_seed`.
    SpreadSeed seed{}, secret_seed{};
    /// An attack with a lower number is a resend.
    AttackNumber next_attack = 1;
    /// False turns lag compensation off for this player.
    bool rewind = true;
    /// How much later than half a round trip the player's own movement shows in its samples.
    Millis pose_delay{0};

    friend bool operator==(const Join&, const Join&) = default;
};

/// Forgets a player, whose live attacks run to their end. For the host it ends every live attack, since no
/// more ticks will come.
struct Leave {
    PlayerId player{};

    friend bool operator==(const Leave&, const Leave&) = default;
};

/// The game server's own attack, such as an AI's. It is trusted, so no time or attacker rule applies.
struct FromHost {
    /// The player whose name its verdicts bear.
    PlayerId credit = PlayerId::host;

    friend bool operator==(const FromHost&, const FromHost&) = default;
};

struct FromPlayer {
    PlayerId player{};
    /// The player's round trip, as measured by the server or the host that talks to it.
    Nanos rtt{};
    /// The client has no Hantei code, so its fire times carry the jitter of its frames or of its link.
    bool is_dated_by_host = false;

    friend bool operator==(const FromPlayer&, const FromPlayer&) = default;
};

/// An action, as it arrives.
struct Submit {
    std::variant<FromHost, FromPlayer> sender;
    PlayerAction action;
    /// When it reached a host that relays it. Otherwise it arrives at the match's present.
    std::optional<MatchTime> arrival;
    /// Only recorded.
    WithheldBodies withheld{};

    /// Whose verdict it becomes.
    [[nodiscard]] PlayerId player() const {
        const auto* from = std::get_if<FromPlayer>(&sender);
        return from != nullptr ? from->player : std::get<FromHost>(sender).credit;
    }
    /// In whose sequence of actions it is.
    [[nodiscard]] PlayerId sent_by() const {
        return std::holds_alternative<FromHost>(sender) ? PlayerId::host : player();
    }
    [[nodiscard]] Nanos rtt() const {
        const auto* from = std::get_if<FromPlayer>(&sender);
        return from != nullptr ? from->rtt : Nanos{};
    }
    [[nodiscard]] const Attack& attack() const { return as_attack(action); }

    friend bool operator==(const Submit&, const Submit&) = default;
};

/// A player's promise that no later attack of its own has an earlier fire or view time.
struct Commitment {
    Epoch epoch = Epoch::none;
    MatchTime clock, view;

    friend bool operator==(const Commitment&, const Commitment&) = default;
};

struct Commit {
    PlayerId player{};
    Commitment commitment;

    friend bool operator==(const Commit&, const Commit&) = default;
};

struct SetHealth {
    EntityId entity = EntityId::none;
    double health = 0;
    /// It is for the life that the body has in the next tick to close, which may be its first.
    bool next_tick = false;
    /// The part whose health it is, or `no_index` for the body's own.
    std::uint8_t part = no_index;

    friend bool operator==(const SetHealth&, const SetHealth&) = default;
};

/// The host ends live attacks, of one player or of any.
struct EndAttacks {
    Ending how = Ending::cancel;
    std::optional<PlayerId> player{};
    AttackFilter which{};

    friend bool operator==(const EndAttacks&, const EndAttacks&) = default;
};

inline constexpr std::uint32_t unlimited_ammo = UINT32_MAX;

struct SetAmmo {
    std::uint32_t rounds = unlimited_ammo;
    /// Whether they come on top of what is left.
    bool adds = false;

    friend bool operator==(const SetAmmo&, const SetAmmo&) = default;
};

struct ResetCooldown {
    /// Every cooldown of the body, and not only the weapon's.
    bool is_all = false;

    friend bool operator==(const ResetCooldown&, const ResetCooldown&) = default;
};

/// The host changes one weapon of one body.
struct SetWeapon {
    EntityId entity = EntityId::none;
    WeaponIndex weapon = 0;
    std::variant<ValueBounds, SetAmmo, ResetCooldown> change;

    friend bool operator==(const SetWeapon&, const SetWeapon&) = default;
};

/// Every input but samples, changes of props and the passing of time. The schema calls it an `Order`.
using MatchCommand =
    std::variant<Join, Leave, Submit, Commit, SetHealth, EndAttacks, SetWeapon, SetName, InexactReport>;

}  // namespace hantei
