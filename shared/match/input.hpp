#pragma once

#include <variant>

#include "shared/judge/shot.hpp"
#include "shared/match/player.hpp"

// All that a match consumes. The same inputs at the same instants give the same verdicts.

namespace hantei {

/// Poses of any rigs, back to back, in someone else's memory.
struct PoseList {
    std::span<const PoseHead> heads;
    /// Each pose's ends in turn.
    std::span<const std::int16_t> ends;

    /// The list must have been checked against these rigs.
    template <typename Visit>
    void for_each(std::span<const Rig> rigs, Visit visit) const {
        std::size_t offset = 0;
        for (const PoseHead& head : heads) {
            const std::size_t count = rigs[head.rig].capsules.size() * values_per_capsule;
            visit(PoseView{head, ends.subspan(offset, count)});
            offset += count;
        }
    }
};

/// Some of a tick's poses. The tick closes once its whole roster has come.
struct Samples {
    Epoch epoch = Epoch::none;
    Tick tick;
    std::uint32_t roster_size = 0;
    PoseList poses;
};

/// Admits a player, or changes what it owns.
struct Join {
    PlayerId player{};
    OwnedEntities entities;
    /// The first is told to the player and the second never is.
    SpreadSeed seed{}, secret_seed{};
    /// An attack with a lower number is a resend.
    AttackNumber next_attack = 1;
    bool rewind = true;
    /// How much later than half a round trip the player's own movement shows in its samples.
    Millis pose_delay{0};

    friend bool operator==(const Join&, const Join&) = default;
};

/// Forgets a player. Its attacks that are under way run to their end.
struct Leave {
    PlayerId player{};

    friend bool operator==(const Leave&, const Leave&) = default;
};

/// An attack or an update, as it arrives.
struct Submit {
    PlayerId player{};
    Attack attack;
    /// Given by a host that relays. Otherwise it is the match's present.
    std::optional<MatchTime> arrival;
    /// Smoothed, as measured by whoever talks to the player.
    Nanos rtt{};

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
    float health = 0;

    friend bool operator==(const SetHealth&, const SetHealth&) = default;
};

/// Every input but samples and the passing of time.
using MatchCommand = std::variant<Join, Leave, Submit, Commit, SetHealth>;

}  // namespace hantei
