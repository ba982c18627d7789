#pragma once

#include <vector>

#include "shared/host/pose_source.hpp"
#include "shared/match/time_rules.hpp"

// Attacks that a host makes itself, or relays for a player whose client has no Hantei code.

namespace hantei {

/// Who made such an attack, and when. It is `hantei_relay_def`.
struct Relay {
    /// Nothing for the host's own attack.
    std::optional<PlayerId> player;
    /// By default the arrival less half the round trip.
    std::optional<MatchTime> fire;
    /// By default `fire` less `delay`.
    std::optional<MatchTime> view;
    std::optional<Nanos> delay;
    Nanos rtt{};
    Pellets pellets;
    /// If this is a steer, the number of its swing.
    std::optional<AttackNumber> steers;
    /// For the host's own attack: the player whose name it bears.
    PlayerId credit = PlayerId::host;
};

/// What a host keeps of each player, also for a while after it has left.
class PlayerRecords {
public:
    explicit PlayerRecords(const Rules& rules);

    void count(const VerdictHead& verdict, Instant now);
    /// A swing can be steered from now until `count` is given its final verdict.
    void add_swing(PlayerId player, AttackNumber number);
    [[nodiscard]] bool has_swing(PlayerId player, AttackNumber number) const;
    [[nodiscard]] const Tally& tally(PlayerId player) const;
    /// The fire and view times of what arrives now, with the defaults filled in.
    [[nodiscard]] Commitment date(const Relay& relay, const PoseSource& source, Instant now);

private:
    struct Record {
        PlayerId player{};
        Tally tally;
        /// The last times that `date` gave for this player.
        Commitment dated;
        Instant used_at;
    };

    [[nodiscard]] Record& record_of(PlayerId player, Instant now);

    const TimeRules& rules_;
    /// When it is full, the record that has been idle longest is forgotten.
    std::vector<Record> records_;
    /// Oldest first. It has room for more than can be live, so only those that a lost server left unanswered
    /// are pushed out.
    std::vector<std::pair<PlayerId, AttackNumber>> swings_;
};

/// The view of a player at `time`, supposing that it lost no snapshot.
[[nodiscard]] View assumed_view(MatchTime time, const History& history);

}  // namespace hantei
