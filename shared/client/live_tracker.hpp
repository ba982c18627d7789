#pragma once

#include "shared/judge/live_attack_pool.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// Where live attacks are, for drawing. It remembers each launch until the final verdict, and only once it
/// has been asked does it follow them through the samples that it has. So it costs a game that never asks
/// almost nothing.
class LiveTracker {
public:
    /// Both must outlive it.
    LiveTracker(const Game& game, const History& history);

    /// An attack that is made here, and is shown before the match has accepted it.
    void begin(const VerdictHead& head, const Aim& aim, SpreadSeed seed);
    void learn(const Verdict& verdict);
    void steer(PlayerId player, AttackNumber number, const Aim& aim);
    /// Stops showing the player's guided attacks that match.
    void end(PlayerId player, const AttackFilter& which);
    void clear();

    /// Once it has been asked: forgets the attacks that have ended, and steps those whose samples will soon
    /// leave the history.
    void keep_up(MatchTime time);
    /// Steps each attack up to `time`, or as near as the samples reach, and visits it with the time that it
    /// is at.
    void for_each(MatchTime time, FunctionRef<void(const VerdictHead&, const AttackPlace&, MatchTime)> visit);

private:
    struct Tracked {
        VerdictHead head;
        /// At the launch, and as it was last steered.
        Aim aim, steered;
        /// Nothing for another's attack, whose launch has the spread of a single pellet in it already.
        std::optional<SpreadSeed> seed;
        std::optional<LiveAttackPool::Slot> slot{};
        bool is_hidden = false;
        /// The time of its last contact, once it has its final verdict.
        std::optional<MatchTime> ends{};

        [[nodiscard]] bool has_ended_by(MatchTime time) const { return ends && *ends <= time; }
    };

    void add(const Tracked& tracked);
    void remove(std::vector<Tracked>::iterator tracked);
    [[nodiscard]] std::vector<Tracked>::iterator find(PlayerId player, AttackNumber number);
    [[nodiscard]] LiveAttackPool::Slot launch(const Tracked& tracked, MatchTime present);
    const LiveAttack& follow(Tracked& tracked, MatchTime time);

    const Game& game_;
    const History& history_;
    /// Oldest first. The oldest gives way when it is full, since a final verdict can have been skipped.
    std::vector<Tracked> tracked_;
    LiveAttackPool attacks_;
    bool has_been_asked_ = false;
};

}  // namespace hantei
