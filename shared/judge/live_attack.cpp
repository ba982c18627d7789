#include "shared/judge/live_attack.hpp"

#include "shared/game/filled_in.hpp"
#include "shared/judge/launch.hpp"
#include "shared/judge/live/step.hpp"

namespace hantei {
namespace {

/// A player's samples show what it did at about the time that its attack arrives. It is a whole number of
/// snapshot intervals, so that a step lies between two samples on both timelines. The host's own attack has
/// no lead.
Duration pose_lead_of(const Attack& attack, MatchTime arrival, const History& history) {
    if (attack.fire == attack.view.time) return {};
    const std::int64_t interval = Duration::ticks(history.shape().snapshot_interval).fractions;
    return {std::max<std::int64_t>((arrival - attack.view.time).fractions + interval / 2, 0) / interval *
            interval};
}

}  // namespace

LiveAttack::Kind LiveAttack::launch(const Attack& attack, MatchTime present, const Ignored& ignored,
                                    const Game& game, const History& history, SpreadSeed seed) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const TickRate rate = game.rules.time.tick_rate;
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind)) {
        return live::Swing(attack.aim, ignored.attacker(), *melee,
                           judged_value(weapon, attack.values, Varied::play_rate),
                           pose_lead_of(attack, present, history), game);
    }
    const Targets targets(ignored, attack.view, history);
    const Vec3 origin = in_the_open(decode(attack.aim.origin), game.level, targets);
    if (std::holds_alternative<HazardWeapon>(weapon.kind)) {
        const double range_m = judged_value(weapon, attack.values, Varied::range_m);
        return live::Hazard({origin, decode(attack.aim.direction), range_m}, weapon, targets, game);
    }
    return live::Projectile(origin, pellet_directions(attack, seed, weapon), weapon, attack.values,
                            present - attack.view.time, rate);
}

LiveAttack::LiveAttack(const Attack& attack, const Attacker& attacker, MatchTime present, const Game& game,
                       const History& history, SpreadSeed seed)
    : began_(attack.view.time),
      ignored_(attacker, game.weapons[attack.weapon], game.rules),
      damage_scale_(judged_value(game.weapons[attack.weapon], attack.values, Varied::damage_scale)),
      weapon_(attack.weapon),
      is_guided_(hantei::is_guided(game.weapons[attack.weapon])),
      kind_(launch(attack, present, ignored_, game, history, seed)) {
    duration_ = limit_ = std::visit([](const auto& kind) { return kind.duration(); }, kind_);
    if (is_guided_ && std::holds_alternative<live::Hazard>(kind_)) {
        grip_ = std::max(game.rules.time.tick_rate.duration(max_unsteered), Duration::ticks(3));
        duration_ = std::min(limit_, *grip_);
    }
    const auto& weapon = game.weapons[weapon_].kind;
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon);
    if (projectile != nullptr && projectile->catch_up) inexact_ = Inexact::catch_up;
    if (projectile != nullptr && projectile->secret_spread) inexact_ = Inexact::secret_spread;
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon)) {
        hold_ = game.rules.time.tick_rate.duration(melee->parry_hold);
        if (hold_ != Duration{}) inexact_ = Inexact::parry_hold;
        const Duration lead = std::get<live::Swing>(kind_).pose_lead();
        if (lead != Duration{}) inexact_ = Inexact::live_pose;
        hold_ = std::max(hold_, lead);
    }
    hold_ = std::max(hold_, attacker.vehicle_lead);
}

live::Step LiveAttack::step_between(Duration start, Duration end, const Game& game, const History& history,
                                    const Defenders* defenders) const {
    return {{game, history, game.weapons[weapon_], ignored_, damage_scale_, defenders}, began_, start, end};
}

live::Step LiveAttack::last_instant(const Game& game, const History& history) const {
    return step_between(std::max(elapsed_ - Duration{1}, Duration{}), elapsed_, game, history);
}

void LiveAttack::for_each_place(const Game& game, AttackPlaceVisitor visit) const {
    if (const auto* projectile = std::get_if<live::Projectile>(&kind_)) projectile->for_each_place(visit);
    if (const auto* hazard = std::get_if<live::Hazard>(&kind_)) visit(hazard->place());
    if (const auto* swing = std::get_if<live::Swing>(&kind_))
        visit(swing->place(std::get<MeleeWeapon>(game.weapons[weapon_].kind)));
}

void LiveAttack::outline(const Game& game, const History& history, AttackShapeVisitor visit) const {
    const live::Step step = last_instant(game, history);
    std::visit([&](const auto& kind) { kind.outline(step, visit); }, kind_);
}

std::optional<Capsule> LiveAttack::blade_at(const Game& game, double fraction) const {
    const auto* swing = std::get_if<live::Swing>(&kind_);
    if (swing == nullptr) return std::nullopt;
    return swing->blade_at(fraction, *std::get_if<MeleeWeapon>(&game.weapons[weapon_].kind));
}

void LiveAttack::retrace(const Game& game, const History& history,
                         FunctionRef<void(const live::Stroke&)> visit) const {
    const auto* swing = std::get_if<live::Swing>(&kind_);
    if (swing != nullptr && has_stepped())
        swing->retrace(step_between(last_step_start() - began_, elapsed_, game, history), visit);
}

MatchTime LiveAttack::last_step_start() const {
    return has_stepped() ? std::max(began_, MatchTime::at((time() - Duration{1}).tick())) : began_;
}

MatchTime LiveAttack::step_end() const {
    return std::min(MatchTime::at((began_ + elapsed_).tick() + 1), began_ + duration_);
}

bool LiveAttack::can_step(const Game& /*game*/, const History& history) const {
    const auto newest = history.newest_closed();
    if (!newest) return false;
    const Tick needed = std::max(live::snapshot_from(step_end() + hold_, history), history.oldest_tick());
    const std::int64_t interval = history.shape().snapshot_interval;
    for (Tick tick = *newest - newest->number % interval; tick >= needed; tick = tick - interval) {
        if (history.is_closed(tick) && history.has_props_of(tick)) return true;
    }
    return false;
}

Ruling LiveAttack::step_to(MatchTime end, const Game& game, const History& history,
                           live::IsSaturated is_saturated, const Defenders* defenders) {
    Ruling ruling;
    if (!has_ended()) {
        const live::Step step = step_between(elapsed_, end - began_, game, history, defenders);
        const auto advance = [&]<typename Weapon>(Weapon& kind) -> std::optional<Reason> {
            if constexpr (std::is_same_v<Weapon, live::Hazard>) {
                kind.advance(step, is_saturated, ruling.contacts);
                if (inexact_ == Inexact::exact && kind.was_kept_out()) inexact_ = Inexact::max_stacks;
                return std::nullopt;
            } else {
                return kind.advance(step, ruling.contacts);
            }
        };
        const auto stop = std::visit(advance, kind_);
        elapsed_ = step.end();
        delay_base_ = step.delay_base();
        if (const auto* swing = std::get_if<live::Swing>(&kind_)) {
            if (!ending_) duration_ = limit_ = swing->duration();
            keep_to_asked_end();
            stopped_by_ = swing->turned_by();
        }
        // Its player took the whole step, so even a wall that stops it first is met at another point.
        if (ending_ == Ending::interrupt && elapsed_ == limit_ && inexact_ == Inexact::exact)
            inexact_ = Inexact::cut_short;
        if (stop || (has_ended() && duration_ < limit_)) ending_.reset();
        if (stop) {
            stopped_by_ = *stop;
            duration_ = elapsed_;
        } else if (has_ended()) {
            expire(step, ruling.contacts);
        }
        if (inexact_ == Inexact::exact && !step.is_exact()) inexact_ = Inexact::missing_snapshot;
        if (defenders != nullptr && defenders->has_found()) inexact_ = Inexact::late_defence;
        const bool may_burst_on_other_life = ignored_.attacker().is_life_in_doubt && has_ended();
        if (may_burst_on_other_life && step.attacker_to_come()) inexact_ = Inexact::attacker_changed;
        has_hit_ = has_hit_ || has_hit(ruling.contacts);
    }
    if (has_ended()) conclude(ruling);
    return ruling;
}

void LiveAttack::expire(const live::Step& step, Contacts& out) {
    if (auto* hazard = std::get_if<live::Hazard>(&kind_)) hazard->evict_all(elapsed_, out);
    const auto* projectile = std::get_if<live::Projectile>(&kind_);
    if (projectile != nullptr && ending_.value_or(Ending::detonate) == Ending::detonate)
        projectile->detonate(step, out);
    if (ending_ == Ending::interrupt && inexact_ == Inexact::exact) inexact_ = Inexact::cut_short;
}

Ruling LiveAttack::end_now(Ending how, const Game& game, const History& history) {
    Ruling ruling;
    const live::Step step = last_instant(game, history);
    duration_ = limit_ = elapsed_;
    delay_base_ = step.delay_base();
    ending_ = how;
    expire(step, ruling.contacts);
    has_hit_ = has_hit_ || has_hit(ruling.contacts);
    conclude(ruling);
    return ruling;
}

void LiveAttack::end_at(MatchTime time, Ending how) {
    const Duration last = std::max(time - began_, elapsed_) + Duration{1};
    if (has_ended() || (asked_end_ && asked_end_->first <= last)) return;
    asked_end_.emplace(last, how);
    keep_to_asked_end();
}

void LiveAttack::keep_to_asked_end() {
    if (!asked_end_ || asked_end_->first >= limit_) return;
    std::tie(limit_, ending_) = *asked_end_;
    duration_ = std::min(duration_, limit_);
}

void LiveAttack::conclude(Ruling& ruling) const {
    ruling.outcome = has_hit_ ? Outcome::hit : stopped_by_ == Reason::none ? Outcome::miss : Outcome::blocked;
    if (!has_hit_) ruling.reason = stopped_by_;
    if (ending_ == Ending::cancel) ruling.reason = Reason::cancelled;
    if (ending_ == Ending::interrupt) ruling.reason = Reason::interrupted;
}

void LiveAttack::steer(const Aim& aim) {
    if (auto* swing = std::get_if<live::Swing>(&kind_)) swing->steer(aim);
    if (auto* hazard = std::get_if<live::Hazard>(&kind_)) hazard->steer(aim);
    if (grip_ && !has_ended()) duration_ = std::min(limit_, elapsed_ + *grip_);
}

}  // namespace hantei
