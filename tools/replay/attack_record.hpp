#pragma once

#include <string>
#include <variant>
#include <vector>

#include "shared/match/input.hpp"
#include "shared/match/rejection.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

struct AttackId {
    PlayerId player{};
    AttackNumber number = 0;

    friend bool operator==(const AttackId&, const AttackId&) = default;
};

/// As PLAYER:NUMBER.
[[nodiscard]] std::string to_string(const AttackId& id);

/// An attack or an update as it reached the match.
struct Arrival {
    Submit submit;
    /// The match's present then, or the time that the host gave.
    MatchTime time;
    /// The earliest view that the player was allowed. Nothing for the host, whom no limit binds.
    std::optional<MatchTime> earliest;
    /// Why it was refused on arrival, if it was.
    std::optional<Rejection> rejection;
};

/// Where a live attack is at one time: a projectile's sphere, a blade, or a hazard's volume.
struct Trace {
    MatchTime time;
    std::variant<Capsule, OrientedBox> shape;
};

/// How an attack lay relative to one soft capsule.
struct Approach {
    EntityId entity = EntityId::none;
    std::uint8_t rig = 0, capsule = 0, pellet = 0;
    /// The body's `pose_flags`.
    std::uint16_t flags = 0;
    MatchTime time;
    /// Between the surfaces. Zero or less where they touch.
    double gap_m = 0;
    /// The two ends of the gap.
    Vec3 on_capsule{0}, on_attack{0};
};

/// When a capsule was switched off.
struct OffSince {
    Tick tick;
    /// False if the recording lacks the tick before, so that it may have been off already.
    bool is_exact = true;
};

/// All that a replay learns of one attack.
struct AttackRecord {
    AttackId id;
    /// Its place among the recording's attacks, from 1. Unlike the id, it cannot recur after a rejoin.
    std::uint64_t index = 0;
    Arrival arrival;
    /// Of a steered swing.
    std::vector<Arrival> updates;
    /// Any number that are pending, then the final one unless the recording stops first.
    std::vector<Verdict> recorded, replayed;
    /// The view that it was judged in, after any clamp. Nothing if it never reached the judge.
    std::optional<View> view;
    /// What refused it or cut it short in the replay.
    std::optional<Rejection> rejection;
    /// Chunks were lost before it ended, so the replay lacks inputs that the match had.
    bool after_gap = false;
    /// A gap, or the end of a file that is cut short, may have taken its last verdicts.
    bool cut_off = false;
    /// Another version of the judge made the recording, so the replay is only a comparison.
    bool from_other_judge = false;

    /// Whether the verdicts to show are the recorded ones, where the replay has others.
    [[nodiscard]] bool shows_recorded() const {
        return from_other_judge && !recorded.empty() && recorded != replayed;
    }
    [[nodiscard]] const std::vector<Verdict>& shown() const { return shows_recorded() ? recorded : replayed; }

    // The rest is filled only for attacks for which `wants_analysis` is true.

    /// A shot's pellets, each up to what stopped it.
    std::vector<Ray> rays;
    /// A live attack at its start, after each step, and where it was stopped.
    std::vector<Trace> path;
    /// If it hit nobody: the capsule that it came nearest to.
    std::optional<Approach> nearest;
    /// If a shot was blocked: the first capsule on its line beyond the obstacle.
    std::optional<Approach> sheltered;
    /// If it hit nobody: a capsule of a team-mate or of a dead body that it went through.
    std::optional<Approach> ignored;
    /// If it hit nobody: a soft capsule that was off, and whose place it went through.
    std::optional<Approach> through_off;
    std::optional<OffSince> off_since;
    /// If it exploded and hit nobody: the capsule nearest to the centre.
    std::optional<Approach> near_blast;
};

enum class Agreement : std::uint8_t {
    identical,
    changed,
    /// It differs, but after a gap, which may be the whole cause.
    unverified,
    /// The recording stops before its final verdict, and they agree so far.
    unfinished,
};

[[nodiscard]] Agreement agreement(const AttackRecord& record);
[[nodiscard]] const char* name(Agreement agreement);

/// Every contact of these verdicts, in order.
[[nodiscard]] std::vector<RuledContact> contacts_of(const std::vector<Verdict>& verdicts);
/// Whether the contact did damage to a box or to armour.
[[nodiscard]] inline bool damages_solid(const Contact& contact) {
    return !is_hit(contact.kind) && contact.damage > 0;
}
[[nodiscard]] inline bool has_final(const std::vector<Verdict>& verdicts) {
    return !verdicts.empty() && verdicts.back().head.is_final();
}

/// The head of the last of these verdicts; with none, that of the attack, as pending.
[[nodiscard]] VerdictHead last_head(const AttackRecord& record, const std::vector<Verdict>& verdicts);

}  // namespace hantei
