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

/// A live attack: a projectile, a swing or a hazard, which takes time to judge. It steps from its view's time
/// to each whole tick in turn, against the snapshot ticks alone, so that a client that lost none of them
/// takes the very same steps. It is a plain value: it never allocates, and keeps no pointer into the history.
class LiveAttack {
public:
    /// The attack's weapon must not be a `RayWeapon`. `present` is the time that a projectile catches up to.
    LiveAttack(const Attack& attack, const Attacker& attacker, MatchTime present, const Game& game,
               const History& history);

    /// The match time up to which the attack has been stepped.
    [[nodiscard]] MatchTime time() const { return began_ + elapsed_; }
    /// Visits its shapes at `time()`, for a tool to draw. Where something stopped it partway through the last
    /// step, they lie where that step would have ended.
    void outline(const Game& game, const History& history, AttackShapeVisitor visit) const;
    /// For a swing, its blade at a fraction of the last step.
    [[nodiscard]] std::optional<Capsule> blade_at(const Game& game, double fraction) const;

    /// The match time at which the next step ends.
    [[nodiscard]] MatchTime step_end() const;
    /// The latest match time at which the next step places a body.
    [[nodiscard]] MatchTime reads_until() const { return step_end() + hold_; }
    /// Whether the history has closed all that the next step reads.
    [[nodiscard]] bool can_step(const Game& game, const History& history) const;
    /// Takes one step. The outcome is `pending` until the last one, where it is that of the whole attack.
    /// A hazard does not enter a body that `is_saturated`.
    [[nodiscard]] Ruling step(const Game& game, const History& history, live::IsSaturated is_saturated);
    [[nodiscard]] Ruling step(const Game& game, const History& history) {
        return step(game, history, [](EntityId) { return false; });
    }
    /// Ends the attack where it stands, with the outcome so far.
    [[nodiscard]] Ruling cut_short();

    [[nodiscard]] bool can_steer() const;
    /// Moves a swing's origin and aim to these over the next step.
    void steer(const Aim& aim);

    /// The first reason so far why a client's steps could differ from the server's.
    [[nodiscard]] Inexact inexact() const { return inexact_; }

private:
    using Kind = std::variant<live::Projectile, live::Swing, live::Hazard>;

    [[nodiscard]] static Kind launch(const Attack& attack, MatchTime present, const Ignored& ignored,
                                     const Game& game, const History& history);
    void conclude(Ruling& ruling) const;

    MatchTime began_;
    Ignored ignored_;
    Kind kind_;
    Duration elapsed_, duration_;
    /// How far past a step's end the attack looks: for a parry, or for its driver's vehicle.
    Duration hold_;
    std::uint8_t weapon_;
    /// What blocked the attack, if anything has.
    Reason stopped_by_ = Reason::none;
    bool has_hit_ = false;
    Inexact inexact_ = Inexact::exact;
};

static_assert(std::is_trivially_destructible_v<LiveAttack> && sizeof(LiveAttack) <= 2560);

}  // namespace hantei
