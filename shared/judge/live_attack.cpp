#include "shared/judge/live_attack.hpp"

#include "shared/judge/launch.hpp"
#include "shared/judge/live/step.hpp"

namespace hantei {

LiveAttack::Kind LiveAttack::launch(const Attack& attack, MatchTime present, const Ignored& ignored,
                                    const Game& game, const History& history) {
    const auto& weapon = game.weapons[attack.weapon].kind;
    const TickRate rate = game.rules.time.tick_rate;
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon)) return live::Swing(attack.aim, *melee, rate);
    const Targets targets(ignored, attack.view, history);
    const Vec3 origin = in_the_open(decode(attack.aim.origin), game.level, targets);
    const Vec3 aim = decode(attack.aim.direction);
    if (std::holds_alternative<HazardWeapon>(weapon))
        return live::Hazard(origin, aim, game.weapons[attack.weapon], targets, game);
    return live::Projectile(origin, aim, std::get<ProjectileWeapon>(weapon), present - attack.view.time,
                            rate);
}

LiveAttack::LiveAttack(const Attack& attack, const Attacker& attacker, MatchTime present, const Game& game,
                       const History& history)
    : began_(attack.view.time),
      ignored_(attacker, game.weapons[attack.weapon], game.rules),
      kind_(launch(attack, present, ignored_, game, history)),
      duration_(std::visit([](const auto& kind) { return kind.duration(); }, kind_)),
      weapon_(attack.weapon) {
    const auto& weapon = game.weapons[weapon_].kind;
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon);
    if (projectile != nullptr && projectile->catch_up) inexact_ = Inexact::catch_up;
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon)) {
        hold_ = game.rules.time.tick_rate.duration(melee->parry_hold);
        if (hold_ != Duration{}) inexact_ = Inexact::parry_hold;
    }
    hold_ = std::max(hold_, attacker.vehicle_lead);
}

void LiveAttack::outline(const Game& game, const History& history, AttackShapeVisitor visit) const {
    // The last instant of the step before, whose samples are certain to have come.
    const Duration start = std::max(elapsed_ - Duration{1}, Duration{});
    const live::Step step(game, history, game.weapons[weapon_], ignored_, began_, start, elapsed_);
    std::visit([&](const auto& kind) { kind.outline(step, visit); }, kind_);
}

std::optional<Capsule> LiveAttack::blade_at(const Game& game, double fraction) const {
    const auto* swing = std::get_if<live::Swing>(&kind_);
    if (swing == nullptr) return std::nullopt;
    return swing->blade_at(fraction, *std::get_if<MeleeWeapon>(&game.weapons[weapon_].kind));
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

Ruling LiveAttack::step(const Game& game, const History& history, live::IsSaturated is_saturated) {
    Ruling ruling;
    if (elapsed_ < duration_) {
        const live::Step step(game, history, game.weapons[weapon_], ignored_, began_, elapsed_,
                              step_end() - began_);
        const auto advance = [&]<typename Weapon>(Weapon& kind) -> std::optional<Reason> {
            if constexpr (std::is_same_v<Weapon, live::Hazard>) {
                kind.advance(step, is_saturated, ruling.contacts);
                if (inexact_ == Inexact::exact && kind.was_kept_out()) inexact_ = Inexact::max_stacks;
                return std::nullopt;
            } else {
                return kind.advance(step, ruling.contacts);
            }
        };
        const auto ending = std::visit(advance, kind_);
        if (inexact_ == Inexact::exact && !step.is_exact()) inexact_ = Inexact::missing_snapshot;
        elapsed_ = step.end();
        const bool may_burst_on_other_life =
            ignored_.attacker().is_life_in_doubt && (ending || elapsed_ == duration_);
        if (may_burst_on_other_life && step.attacker_to_come()) inexact_ = Inexact::attacker_changed;
        has_hit_ = has_hit_ || std::any_of(ruling.contacts.begin(), ruling.contacts.end(),
                                           [](const Contact& contact) { return is_hit(contact.kind); });
        if (ending) {
            stopped_by_ = *ending;
            duration_ = elapsed_;
        }
    }
    if (elapsed_ == duration_) conclude(ruling);
    return ruling;
}

Ruling LiveAttack::cut_short() {
    Ruling ruling;
    if (auto* hazard = std::get_if<live::Hazard>(&kind_)) hazard->evict_all(elapsed_, ruling.contacts);
    duration_ = elapsed_;
    conclude(ruling);
    return ruling;
}

void LiveAttack::conclude(Ruling& ruling) const {
    if (has_hit_) {
        ruling.outcome = Outcome::hit;
    } else {
        ruling.outcome = stopped_by_ == Reason::none ? Outcome::miss : Outcome::blocked;
        ruling.reason = stopped_by_;
    }
}

bool LiveAttack::can_steer() const {
    return std::holds_alternative<live::Swing>(kind_) && elapsed_ < duration_;
}

void LiveAttack::steer(const Aim& aim) {
    if (auto* swing = std::get_if<live::Swing>(&kind_)) swing->steer(aim);
}

}  // namespace hantei
