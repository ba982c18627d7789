#pragma once

#include <variant>

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/ignored.hpp"
#include "shared/judge/inexact.hpp"
#include "shared/judge/live/hazard.hpp"
#include "shared/judge/live/projectile.hpp"
#include "shared/judge/live/swing.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// A beam or a flame ends this long after it was last steered.
inline constexpr Millis max_unsteered{250};

/// A live attack: a projectile, a swing or a hazard, which takes time to judge. It steps from its view's time
/// to each whole tick in turn, against the snapshot ticks alone, so that a client that lost none of them
/// takes the very same steps. It is a plain value: it never allocates, and keeps no pointer into the history.
class LiveAttack {
public:
    /// The attack's weapon must be `is_live`. `present` is the time that a projectile catches up to.
    LiveAttack(const Attack& attack, const Attacker& attacker, MatchTime present, const Game& game,
               const History& history, SpreadSeed seed = {});

    /// The match time up to which the attack has been stepped.
    [[nodiscard]] MatchTime time() const { return began_ + elapsed_; }
    /// The time that the delays of its last step's contacts count from: its view's, unless it is very old.
    [[nodiscard]] MatchTime delay_base() const { return began_ + delay_base_; }
    [[nodiscard]] bool has_stepped() const { return elapsed_ > Duration{}; }
    [[nodiscard]] bool has_ended() const { return elapsed_ == duration_; }
    [[nodiscard]] const Attacker& attacker() const { return ignored_.attacker(); }
    /// Visits where it is at `time()`.
    void for_each_place(const Game& game, AttackPlaceVisitor visit) const;
    /// Visits its shapes at `time()`, for a tool to draw. A blade that was stopped partway through the last
    /// step lies where that step would have ended.
    void outline(const Game& game, const History& history, AttackShapeVisitor visit) const;
    /// For a held hazard, its latest aim, as long as its range.
    [[nodiscard]] std::optional<Ray> held_aim() const {
        const auto* hazard = grip_ ? std::get_if<live::Hazard>(&kind_) : nullptr;
        return hazard != nullptr ? std::optional(hazard->aim()) : std::nullopt;
    }
    /// For a swing that has an active blade, that blade at a fraction of the last step.
    [[nodiscard]] std::optional<Capsule> blade_at(const Game& game, double fraction) const;
    /// For a swing, visits how each hitbox moved in the last step, which began at `last_step_start()`.
    void retrace(const Game& game, const History& history,
                 FunctionRef<void(const live::Stroke&)> visit) const;
    [[nodiscard]] MatchTime last_step_start() const;

    /// The match time at which the next step ends.
    [[nodiscard]] MatchTime step_end() const;
    /// The latest match time at which the next step places a body.
    [[nodiscard]] MatchTime reads_until() const { return step_end() + hold_; }
    /// Whether the history has closed all that the next step reads.
    [[nodiscard]] bool can_step(const Game& game, const History& history) const;
    /// Takes one step. The outcome is `pending` until the last one, where it is that of the whole attack.
    /// A hazard does not enter a body that `is_saturated`.
    [[nodiscard]] Ruling step(const Game& game, const History& history, live::IsSaturated is_saturated,
                              const Defenders* defenders = nullptr) {
        return step_to(step_end(), game, history, is_saturated, defenders);
    }
    [[nodiscard]] Ruling step(const Game& game, const History& history) {
        return step(game, history, [](EntityId) { return false; });
    }
    /// Takes part of a step, for drawing. `end` lies after `time()`, and no later than `step_end()`.
    [[nodiscard]] Ruling step_to(MatchTime end, const Game& game, const History& history,
                                 live::IsSaturated is_saturated, const Defenders* defenders = nullptr);

    /// Ends the attack where it stands, with the outcome so far.
    [[nodiscard]] Ruling end_now(Ending how, const Game& game, const History& history);
    /// Makes it end just after this time or, if it is beyond that, just after `time()`. An earlier end
    /// stands.
    void end_at(MatchTime time, Ending how);

    /// Whether its player may yet steer or end it.
    [[nodiscard]] bool is_guided() const {
        return is_guided_ && !has_ended() && ending_.value_or(Ending::interrupt) == Ending::interrupt;
    }
    /// Whether it is a swing or a held hazard.
    [[nodiscard]] bool is_steered() const {
        return is_guided_ && !std::holds_alternative<live::Projectile>(kind_);
    }
    [[nodiscard]] bool can_steer() const { return is_guided() && is_steered(); }
    /// Moves a swing's origin and aim to these over the next step. A held hazard takes them at once.
    void steer(const Aim& aim);

    /// The first reason so far why a client's steps could differ from the server's.
    [[nodiscard]] Inexact inexact() const { return inexact_; }

private:
    using Kind = std::variant<live::Projectile, live::Swing, live::Hazard>;

    [[nodiscard]] static Kind launch(const Attack& attack, MatchTime present, const Ignored& ignored,
                                     const Game& game, const History& history, SpreadSeed seed);
    [[nodiscard]] live::Step step_between(Duration start, Duration end, const Game& game,
                                          const History& history, const Defenders* defenders = nullptr) const;
    /// The last instant of the step before, whose samples are certain to have come.
    [[nodiscard]] live::Step last_instant(const Game& game, const History& history) const;
    /// Its time is up at the end of this step.
    void expire(const live::Step& step, Contacts& out);
    void conclude(Ruling& ruling) const;
    void keep_to_asked_end();

    MatchTime began_;
    Ignored ignored_;
    /// It lasts for `limit_`, unless it is stopped, or is held and no longer steered. Then `duration_` is
    /// less.
    Duration elapsed_, duration_, limit_;
    /// For a held hazard: how long it lasts after a steer.
    std::optional<Duration> grip_;
    Duration delay_base_;
    double damage_scale_;
    /// How far past a step's end the attack looks: for a parry, for its attacker's live pose, or for its
    /// driver's vehicle.
    Duration hold_;
    WeaponIndex weapon_;
    bool is_guided_;
    /// The earliest that `end_at` was given. It may lie beyond `limit_`, which a hit-stop can yet put off.
    std::optional<std::pair<Duration, Ending>> asked_end_;
    /// Why `limit_` is earlier than the weapon's own.
    std::optional<Ending> ending_;
    /// What blocked the attack, if anything has.
    Reason stopped_by_ = Reason::none;
    bool has_hit_ = false;
    Inexact inexact_ = Inexact::exact;
    Kind kind_;
};

/// If the ticks jump ahead by more than this, live attacks end, rather than taking every step between.
inline constexpr Millis max_tick_jump{60'000};

static_assert(std::is_trivially_destructible_v<LiveAttack> && sizeof(LiveAttack) <= 4096);

}  // namespace hantei
