#pragma once

#include <string>
#include <variant>
#include <vector>

#include "shared/judge/attacker.hpp"
#include "shared/match/clamp.hpp"
#include "shared/match/early_end.hpp"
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

/// A contact, and its time in the match. A verdict's `used` moves on during a very long attack.
struct TimedContact : RuledContact {
    MatchTime time;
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

/// The body that an attack which hit nobody was most likely meant for.
struct AimedAt {
    /// For a body that is behind the obstacle, this is measured along the line that the attack would have
    /// taken.
    Approach approach;
    /// Something stopped the attack before it came level with this body.
    bool is_behind_obstacle = false;
};

/// What a clamped or refused attack does in the view that it asked for.
struct ScreenResult {
    /// `pending` if it had hit nobody when the replay stopped following it.
    Outcome outcome = Outcome::pending;
    /// Its first hit.
    std::optional<Contact> hit;
    /// For how long a live attack was followed.
    Duration followed{};
    /// The attacker's own screen can have differed, by a secret spread, an unknown charge or its prediction
    /// of its vehicle.
    bool is_rough = false;
};

/// Since when something has been true of a body, without a break.
struct Since {
    MatchTime time;
    /// False if the search ended there, so that it may have been true before.
    bool is_exact = true;
};

/// How the server had a victim when it ruled on the hit, and just after.
struct VictimState {
    /// The first hit on it, or a blast that did more.
    Contact hit;
    /// The instant that was judged, and the server's newest tick when it was.
    MatchTime judged, ruled;
    /// False if the body had gone, or had begun another life. Nothing below is set then.
    bool is_present = false;
    double moved_m = 0;
    /// Whether cover is from the centre of a blast, and not from the attack's origin.
    bool is_from_blast = false;
    bool has_teleported = false;
    /// Each is set if it held at `ruled`, or began in the 250 ms after that: a victim's own screen runs ahead
    /// of the server, and hears of the hit after it.
    std::optional<Since> covered, invulnerable, blocking;
    /// Where cover is from, and for whom, until those 250 ms have been looked at.
    std::optional<std::pair<Vec3, Attacker>> sight_from{};

    /// Whether one of those three began only after the hit.
    [[nodiscard]] bool is_late(const std::optional<Since>& defence) const {
        return defence && defence->time > judged;
    }
    [[nodiscard]] bool has_run_to_cover_late() const { return is_late(covered) && !has_teleported; }
};

/// A body that an attack involves.
struct BodyLabel {
    EntityId entity = EntityId::none;
    std::uint8_t rig = no_index;
    /// Nothing unless exactly one player owns it.
    std::optional<PlayerId> owner;
    /// The display names of the body and of its owner. Empty where the host gave none.
    std::string name{}, owner_name{};
};

/// All that a replay learns of one attack.
struct AttackRecord {
    AttackId id;
    /// Its place among the recording's attacks, from 1. Unlike the id, it cannot recur after a rejoin.
    std::uint64_t index = 0;
    Arrival arrival;
    /// Its player's display name as it arrived, or empty.
    std::string player_name{};
    /// Set if its client said that it could not predict it exactly. It comes after the final verdict.
    std::optional<InexactReport> report{};
    /// When it arrived, in seconds since 1970 and to within a second. Nothing if the recording has no date.
    std::optional<double> unix_s;
    /// Any number that are pending, then the final one unless the recording stops first.
    std::vector<Verdict> recorded, replayed;
    /// The view that it was judged in, after any clamp. Nothing if it never reached the judge.
    std::optional<View> view;
    /// How far a live attack has run. Nothing unless it was launched.
    std::optional<MatchTime> stepped_to;
    /// The first clamp of each cause.
    std::vector<Clamp> clamps;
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
    /// Its player's steers, and ends that name it.
    std::vector<Arrival> updates;
    /// The earliest order of each cause and kind to end it.
    std::vector<EarlyEnd> early_ends;
    /// The length of a projectile's path, for its first pellet.
    double flown_m = 0;
    bool has_left_world = false;
    /// If it hit nobody: the capsule that it came nearest to.
    std::optional<Approach> nearest;
    /// If a shot or a projectile was blocked: the first capsule on its line beyond the obstacle.
    std::optional<Approach> sheltered;
    /// If it hit nobody: a capsule that it went through, of a body that is dead or is no target for it.
    std::optional<Approach> ignored;
    /// If it hit nobody: a soft capsule that was off, and whose place it went through.
    std::optional<Approach> through_off;
    std::optional<OffSince> off_since;
    /// If it hit nobody: the capsule that came nearest to its armed trigger while it was at rest.
    std::optional<Approach> near_trigger;
    /// If it exploded: the capsule nearest to the centre.
    std::optional<Approach> near_blast;
    std::optional<AimedAt> aimed_at;
    /// If it was clamped or refused, and the history had the view that it asked for.
    std::optional<ScreenResult> on_screen;
    /// The first few bodies that it hurt.
    std::vector<VictimState> victims;
    /// Its attacker, and every body that its contacts or the fields above name, withheld ones included.
    std::vector<BodyLabel> bodies;

    [[nodiscard]] BodyLabel label_of(EntityId entity) const;
    /// Null unless the body is among `victims`.
    [[nodiscard]] const VictimState* state_of(EntityId victim) const;
    /// Whether the attacker's client had not been sent this body: as it attacked, or as the attack met it.
    [[nodiscard]] bool was_withheld(EntityId entity) const;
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

/// Why the attacker's client could not predict the attack exactly: the verdict's cause, or else the one that
/// the client reported. `exact` if there is neither.
[[nodiscard]] Inexact inexact_cause(const AttackRecord& record);
/// The enumerator's own spelling, or "unknown".
[[nodiscard]] const char* name(Inexact cause);

/// Every contact of these verdicts, in order.
[[nodiscard]] std::vector<TimedContact> contacts_of(const std::vector<Verdict>& verdicts);
/// Whether the contact did damage to a box or to armour.
[[nodiscard]] inline bool damages_solid(const Contact& contact) {
    return !is_hit(contact.kind) && contact.damage != 0;
}
[[nodiscard]] inline bool has_final(const std::vector<Verdict>& verdicts) {
    return !verdicts.empty() && verdicts.back().head.is_final();
}

/// The time at which the attack was judged or launched, by the verdicts that are shown.
[[nodiscard]] MatchTime start_of(const AttackRecord& record);
/// The head of the last of these verdicts; with none, that of the attack, as pending.
[[nodiscard]] VerdictHead last_head(const AttackRecord& record, const std::vector<Verdict>& verdicts);

}  // namespace hantei
