#pragma once

#include "shared/match/checkpoint.hpp"
#include "shared/match/held_shots.hpp"
#include "shared/match/live_attacks.hpp"

namespace hantei {

/// One match's rules and state. Feed it samples, commands and the passing of time, then drain its verdicts:
/// every attack gets exactly one that is final. It allocates when it is made, when a player joins, and
/// as the host sets bounds and ammunition.
class Match {
public:
    /// The game must outlive the match, and every input must have been checked against it.
    explicit Match(const Game& game);
    Match(const Match&) = delete;
    Match& operator=(const Match&) = delete;

    /// The observer must outlive the match. There is at most one.
    void observe(MatchObserver& observer) { verdicts_.observe(observer); }

    /// Returns whether the samples close their tick. One that is not beyond the newest is ignored, unless it
    /// fills a hole that an early tick has left.
    bool apply(Instant at, const Samples& samples);
    /// A tick beyond this must not be given early. It could push out of the history what an attack needs that
    /// waits at a hole.
    [[nodiscard]] Tick latest_early_tick() const;
    /// They must come before the tick that shows them.
    void apply(Instant at, const PropChanges& changes);
    void apply(Instant at, const MatchCommand& command);
    /// Lets time pass. It does nothing before `next_deadline`.
    void wait(Instant at);
    [[nodiscard]] Instant next_deadline() const { return parked_.next_deadline(); }

    /// From now on an input leaves the steps of live attacks to `work`, so that the caller can do other
    /// things between them. The next input first finishes them, so the verdicts and their order stay the
    /// same.
    void defer_steps() { live_.defer_steps(); }
    /// Steps about one attack. Returns false if nothing was left to do.
    bool work() { return live_.continue_pass(parked_); }

    /// Visits the verdicts and the changes of health since the last call, in order. `visit` must not give the
    /// match input.
    void drain_notices(FunctionRef<void(const Notice&)> visit) { verdicts_.drain(visit); }
    /// The same, but only the verdicts as a recording has them, without launches.
    void drain_verdicts(FunctionRef<void(const Verdict&)> visit) {
        drain_notices([&](const Notice& notice) {
            const auto* verdict = std::get_if<Verdict>(&notice);
            if (verdict != nullptr && !verdict->is_only_launch()) visit({verdict->head, verdict->contacts});
        });
    }

    [[nodiscard]] Epoch epoch() const { return timeline_.newest; }
    [[nodiscard]] const MatchClock& clock() const { return clock_; }
    [[nodiscard]] const History& history() const { return history_; }
    [[nodiscard]] const DamageLayer& damage_layer() const { return damage_; }
    [[nodiscard]] std::span<const PlayerId> players() const { return players_.ids(); }

    // For the tools that cut one attack out of a recording. Both allocate.
    [[nodiscard]] PlayerCheckpoint checkpoint_of(PlayerId id) const;
    void restore(const PlayerCheckpoint& checkpoint);

private:
    /// A tick whose samples are coming in, and how many have come.
    struct OpenTick {
        Tick tick{-1};
        std::uint32_t count = 0;
    };

    /// Returns whether the tick has all its samples now.
    bool store(const Samples& samples);
    void advance_to(const Samples& last_part, Instant at);
    void take(Instant at, const Join& join);
    void take(Instant at, const Leave& leave);
    void take(Instant at, const Submit& submit);
    void take(Instant at, const Commit& commit);
    void take(Instant at, const SetHealth& change);
    void take(Instant at, const EndAttacks& command);
    void take(Instant at, const SetWeapon& command);
    // The observer has recorded these two, and no rule reads them.
    static void take(Instant /*at*/, const SetName& /*name*/) {}
    static void take(Instant /*at*/, const InexactReport& /*report*/) {}
    void finish_work();
    void begin_epoch(const Samples& samples);
    void measure_lag(PlayerState& player, MatchTime view, MatchTime arrival) const;
    void release_parked(Instant at);
    /// Returns false if it must wait for ticks, which it never does once `is_past_deadline`.
    bool try_to_judge(const Admission& admission, bool is_past_deadline);
    /// Whether the attack's view or its attacker's path meets a hole.
    [[nodiscard]] bool meets_hole(const Admission& admission) const;
    /// Of an attack that meets a hole: whether it would be judged the same whatever fills that.
    [[nodiscard]] bool can_ignore_holes(const Attack& attack, const Accepted& accepted) const;
    void judge(const Admission& admission, const Accepted& accepted);
    /// Returns false unless the action is the start of a charge or an end, which need no samples.
    bool try_at_once(const Admission& admission);
    void reject(const Admission& admission, const Rejection& rejection);
    [[nodiscard]] MatchFacts facts() const {
        return {game_, history_, damage_, cooldowns_, charges_, loadouts_, former_teams_, clock_, timeline_};
    }

    const Game& game_;
    History history_;
    TickHoles holes_;
    MatchClock clock_;
    DamageLayer damage_;
    Cooldowns cooldowns_;
    Charges charges_;
    Loadouts loadouts_;
    FormerTeams former_teams_;
    VerdictQueue verdicts_;
    PlayerTable players_;
    ParkedAttacks parked_;
    LiveAttacks live_;
    HeldShots held_;
    Timeline timeline_;
    /// The tick that is coming in is the first of an epoch that followed a stall or a pause.
    bool is_after_stall_ = false;
    /// The host has left and no tick has closed since, so nothing would step a live attack.
    bool is_host_lost_ = false;
    /// Few, since a tick that is taken in order ends the wait for all before it.
    std::vector<OpenTick> open_ticks_;
};

}  // namespace hantei
