#pragma once

#include "shared/client/own_attacker.hpp"
#include "shared/client/pending_reports.hpp"
#include "shared/judge/live_attack_pool.hpp"
#include "shared/judge/shot.hpp"
#include "shared/net/event_queue.hpp"

namespace hantei {

/// What a client can say of its own attack at once.
struct Prediction {
    VerdictHead head;
    Contacts contacts;
    Pellets pellets;
};

/// A client's attacks from when it makes them until their final verdicts, judged by the server's own judge.
class Predictions {
public:
    static constexpr std::size_t max_awaited = 256;
    /// Live attacks are large, so room for more than this is taken only when it is needed.
    static constexpr std::size_t usual_live = 48;

    /// All three must outlive it.
    Predictions(const Game& game, const History& history, EventQueue& events);

    struct Terms {
        PlayerId player{};
        SpreadSeed seed{};
        /// Set if the server may place the bodies otherwise than the view does, or has another judge.
        InexactFlag inexact;
        /// When the attack should reach the match.
        MatchTime arrival;
        /// Why the match will refuse it, if the client can tell.
        std::optional<Reason> refusal{};
    };
    /// There must be room. The result is valid until the next call.
    const Prediction& begin(const Attack& attack, const OwnAttacker& own, const Terms& terms);
    /// Steps live attacks as far as the samples reach, and guided ones no further than is drawn.
    void advance(MatchTime view);

    /// A live swing, beam or flame.
    struct Swing {
        EntityId attacker;
        WeaponIndex weapon;
    };
    [[nodiscard]] std::optional<Swing> find_swing(AttackNumber number) const;
    void steer(AttackNumber number, const Aim& aim, MatchTime view);
    void end(Ending how, const AttackFilter& which, MatchTime view);
    /// The weapon of an attack that is awaited.
    [[nodiscard]] std::optional<WeaponIndex> weapon_of(AttackNumber number);

    /// Takes a verdict of this client's own, and queues its event. Returns false to be given it again later:
    /// the prediction that it is compared with may be waiting for samples that left the host with it.
    bool settle(const Verdict& verdict, Instant now);
    /// The history has been cleared, so no live attack can be stepped any more.
    void stop_stepping();
    /// Reports every awaited attack as unanswered.
    void give_up();

    /// The fire time of an attack that is awaited.
    [[nodiscard]] std::optional<MatchTime> fire_of(AttackNumber number);
    /// Whether an attack is awaited that the match steps only as far as this client has committed.
    [[nodiscard]] bool awaits_guided() const;
    [[nodiscard]] bool full() const { return awaited_.size() == max_awaited; }
    void for_each_awaited(FunctionRef<void(AttackNumber)> visit) const;
    /// `settle` adds one for each attack whose verdicts the game is told are inexact.
    [[nodiscard]] PendingReports& reports() { return reports_; }

private:
    struct Awaited {
        /// As predicted so far.
        VerdictHead head;
        MatchTime fire;
        /// Digests of the contacts so far.
        std::uint64_t predicted = 0, ruled = 0;
        std::optional<LiveAttackPool::Slot> live;
        /// When its final verdict first came.
        std::optional<Instant> answered_at;
        /// The first body that a verdict touched and that the client had not been sent.
        EntityId withheld = EntityId::none;
    };

    [[nodiscard]] Awaited* find(AttackNumber number);
    void step(Awaited& awaited, MatchTime view);
    void release(Awaited& awaited);
    /// `told` is the flag of the final verdict's event.
    void report(const Awaited& awaited, InexactFlag told);

    const Game& game_;
    const History& history_;
    EventQueue& events_;
    std::vector<Awaited> awaited_;
    LiveAttackPool attacks_;
    Prediction newest_;
    PendingReports reports_;
    /// For each weapon, whether the match accepted the origin of its last attack. Nothing before the first.
    std::vector<std::optional<bool>> origin_accepted_;
};

}  // namespace hantei
