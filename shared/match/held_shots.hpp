#pragma once

#include "shared/match/admission.hpp"
#include "shared/match/verdict_queue.hpp"

namespace hantei {

/// Rays and explosions whose weapon has `defence`: each waits until nobody that it hurts can still dodge it.
class HeldShots {
public:
    /// All four must outlive them.
    HeldShots(const Game& game, const History& history, const PlayerTable& players, VerdictQueue& verdicts);

    /// Judges the shot now if it can be, or if as many as `max_live_attacks` are held.
    void judge(const OpenVerdict& verdict, const Admission& admission, const Attacker& attacker);
    /// Judges those that need wait no longer, or with `is_last_chance` all.
    void release(MatchTime now, bool is_last_chance);

private:
    struct Held {
        OpenVerdict verdict;
        Attack attack;
        Attacker attacker;
        SpreadSeed seed;
    };

    /// Returns false if it must wait.
    bool try_to_judge(Held& shot, MatchTime now, bool can_wait);

    const Game& game_;
    const History& history_;
    const PlayerTable& players_;
    VerdictQueue& verdicts_;
    /// Oldest first.
    std::vector<Held> held_;
};

}  // namespace hantei
