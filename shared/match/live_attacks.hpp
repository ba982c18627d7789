#pragma once

#include <vector>

#include "shared/judge/live_attack.hpp"
#include "shared/match/hazard_stacks.hpp"
#include "shared/match/parked_attacks.hpp"
#include "shared/match/tick_holes.hpp"
#include "shared/match/verdict_queue.hpp"

namespace hantei {

/// A match's projectiles, swings and hazards. A projectile or a hazard steps as soon as its ticks close. A
/// swing can be steered, so each of its steps also waits until its player has committed to a later view,
/// after which no steer can come for that step. No attack steps over a snapshot that is still on its way.
class LiveAttacks {
public:
    /// All five must outlive it.
    LiveAttacks(const Game& game, const History& history, const TickHoles& holes, const MatchClock& clock,
                VerdictQueue& verdicts);

    /// Refuses the attack if the match, or this player, has too many.
    void launch(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker);
    /// Returns false if the steer must wait for ticks, which it never does once `is_overdue`.
    bool try_steer(const Admission& admission, const Steer& steer, bool is_overdue);
    /// Ends the swing if the steer's origin is at fault. Otherwise it flags the swing as inexact, since its
    /// player's prediction has used a steer that the match will not.
    void reject_steer(PlayerId player, const Steer& steer, const Rejection& why);
    [[nodiscard]] bool has_swing(PlayerId player, const Steer& steer) {
        return find_swing(player, steer) != nullptr;
    }
    /// Steps every attack as far as it may go, and forgets those that have ended.
    /// After `defer_steps` it only begins that pass, and `continue_pass` does it.
    void step(const PlayerTable& players, const ParkedAttacks& parked);
    void defer_steps() { defers_steps_ = true; }
    /// Goes on until one attack has moved, or the pass is over. Returns false if there was no pass.
    bool continue_pass(const PlayerTable& players, const ParkedAttacks& parked);

    void end_all(const Rejection& why);

private:
    struct Entry {
        OpenVerdict verdict;
        LiveAttack attack;
        /// The longest rewind that its player was allowed. Zero for the host.
        Duration rewind_limit;
        MatchTime stepped_to;
        bool ended = false;
    };

    void step_swing(Entry& swing, MatchTime newest, const PlayerState& player, const ParkedAttacks& parked);
    void step_until(Entry& entry, MatchTime until);
    [[nodiscard]] bool is_at_hole(const Entry& entry) const {
        return !holes_.empty() && holes_.any_snapshot_around(entry.attack.time(), entry.attack.reads_until());
    }
    void cut_short(Entry& entry, const Rejection& why);
    [[nodiscard]] Entry* find_swing(PlayerId player, const Steer& steer);

    const Game& game_;
    const History& history_;
    const TickHoles& holes_;
    const MatchClock& clock_;
    VerdictQueue& verdicts_;
    /// In order of launch.
    std::vector<Entry> live_;
    HazardStacks stacks_;
    bool defers_steps_ = false;
    /// During a pass: the index of the next attack to step.
    std::optional<std::size_t> next_in_pass_;
};

}  // namespace hantei
