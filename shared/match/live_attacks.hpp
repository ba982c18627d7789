#pragma once

#include <vector>

#include "shared/judge/live_attack_pool.hpp"
#include "shared/match/hazard_stacks.hpp"
#include "shared/match/parked_attacks.hpp"
#include "shared/match/tick_holes.hpp"
#include "shared/match/verdict_queue.hpp"

namespace hantei {

/// A match's projectiles, swings and hazards. Most step as soon as their ticks close. One that its player can
/// steer or end is *guided*: each of its steps also waits until that player has committed to a later view,
/// after which nothing can come for that step. No attack steps over a snapshot that is still on its way.
class LiveAttacks {
public:
    /// All seven must outlive it.
    LiveAttacks(const Game& game, const History& history, const TickHoles& holes, const MatchClock& clock,
                const DamageLayer& damage, const PlayerTable& players, VerdictQueue& verdicts);

    /// Fails if the match, or this player, has too many.
    [[nodiscard]] RuleCheck check_room(const Admission& admission) const;
    /// There must be room.
    void launch(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker);
    /// `attacker` is as the steer's origin has resolved it. Returns false if the steer must wait for ticks,
    /// which it never does once `is_overdue`.
    bool try_steer(const Admission& admission, const Steer& steer, const Attacker& attacker, bool is_overdue);
    /// Ends the swing if the steer's origin is at fault. Otherwise it flags the swing as inexact, since its
    /// player's prediction has used a steer that the match will not.
    void reject_steer(PlayerId sender, const Steer& steer, const Rejection& why);
    /// That of the attack that it steers, if that is live.
    [[nodiscard]] std::optional<WeaponIndex> weapon_of(PlayerId sender, const Steer& steer) {
        const Entry* swing = find_swing(sender, steer);
        return swing != nullptr ? std::optional(swing->verdict.head.weapon) : std::nullopt;
    }
    /// Flags the swings that a refused attack has cancelled on its player's screen.
    void doubt_cancelled_by(const Admission& refused);
    /// A player ends its guided attacks, at its view time.
    void end(const Admission& admission, const End& end);
    /// The host ends attacks, and those that players have made by `now` and that have yet to be launched.
    void end(const EndAttacks& command, MatchTime now);
    /// Cancels the mines of a player who has left, which nothing else might ever end.
    void end_mines_of(PlayerId player);
    void end_all(const Rejection& why);

    /// Steps every attack, or those of one sender, as far as it may go, and forgets those that have ended.
    /// After `defer_steps` it only begins that pass, and `continue_pass` does it.
    void step(const ParkedAttacks& parked, std::optional<PlayerId> only = {});
    void defer_steps() { defers_steps_ = true; }
    /// Goes on until one attack has moved, or the pass is over. Returns false if there was no pass.
    bool continue_pass(const ParkedAttacks& parked);

private:
    struct Entry {
        PlayerId sender;
        LiveAttackPool::Slot slot;
        bool ended = false;
        /// While it steps beyond the view that its player has committed to.
        bool is_unattended = false;
        /// The longest rewind that its player was allowed. Zero for the host.
        Duration rewind_limit;
        /// It runs this much later than on its player's screen, for a clamp, and so do its steers.
        Duration clamp_shift;
        /// How far its attacker's own clock is ahead of the attack's time.
        Duration attacker_lead;
        OpenVerdict verdict;
    };

    struct RecentEnd {
        EndAttacks command;
        MatchTime at;
    };

    /// A steer for a step that its attack is not at yet, because it looks ahead for a defence or a pose.
    struct EarlySteer {
        LiveAttackPool::Slot slot;
        MatchTime time;
        Aim aim;
    };

    void take_early_steers(const Entry& entry);
    void step_guided(Entry& entry, MatchTime newest, const PlayerState& player, const ParkedAttacks& parked);
    void step_until(Entry& entry, MatchTime until);
    /// Nothing, and the attack stays where it was, while a victim of the step can still defend itself.
    [[nodiscard]] std::optional<Ruling> step_with_defence(const Entry& entry, live::IsSaturated is_saturated);
    [[nodiscard]] bool is_cancelled_by(const Entry& entry, const Admission& next) const;
    [[nodiscard]] bool is_at_hole(const LiveAttack& attack) const {
        return !holes_.empty() && holes_.any_snapshot_around(attack.time(), attack.reads_until());
    }
    /// Interrupts a swing or a held hazard whose attacker has died, left, respawned or teleported, and a
    /// player's held hazard whose weapon is no longer held.
    void follow_attacker(Entry& entry);
    /// Under the trade rule.
    void interrupt(Entry& entry, MatchTime at, EarlyEnd::Cause cause);
    void apply(const RecentEnd& end, Entry& entry, bool is_new);
    void end_now(Entry& entry, Ending how, const std::optional<Rejection>& refusal = {});
    /// Ends it at this time of its own, or with none at once.
    void end_early(Entry& entry, EarlyEnd::Cause cause, Ending how, std::optional<MatchTime> time);
    void clamp(Entry& entry, const Clamp& why);
    void report(Entry& entry, const Ruling& ruling, MatchTime now);
    [[nodiscard]] Entry* find_swing(PlayerId sender, const Steer& steer);

    const Game& game_;
    const History& history_;
    const TickHoles& holes_;
    const MatchClock& clock_;
    const DamageLayer& damage_;
    const PlayerTable& players_;
    VerdictQueue& verdicts_;
    /// In order of launch.
    std::vector<Entry> live_;
    LiveAttackPool attacks_;
    HazardStacks stacks_;
    /// The host's ends that attacks on their way may still meet, oldest first.
    std::vector<RecentEnd> recent_ends_;
    /// Oldest first. They wait here, so that they do not hold up their sender's other actions.
    std::vector<EarlySteer> early_steers_;
    bool defers_steps_ = false;
    /// During a pass: the index of the next attack to step, and the one sender that the pass is for.
    std::optional<std::size_t> next_in_pass_;
    std::optional<PlayerId> pass_for_;
};

}  // namespace hantei
