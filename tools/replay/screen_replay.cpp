#include "tools/replay/screen_replay.hpp"

#include "shared/match/time_rules.hpp"
#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

/// Undoes what a clamp does to a rider's vehicle.
Attacker before_clamp(Attacker rider, const View& asked, const View& clamped, const History& history) {
    if (rider.ancestors.empty()) return rider;
    const auto before = history.rewind_always(rider.ancestors.back(), asked);
    const auto after = history.rewind_always(rider.ancestors.back(), clamped);
    if (before && after)
        rider.vehicle_shift = rider.vehicle_shift.after(VehicleShift::between(*before, *after));
    if (rider.vehicle_lead > Duration{})
        rider.vehicle_lead = rider.vehicle_lead + (clamped.time - asked.time);
    return rider;
}

Attacker as_seen(const Attack& attack, const History& history) {
    const auto tick = closed_tick_before(attack.view.time, history);
    const auto sample = tick ? history.sample(*tick, attack.attacker) : std::nullopt;
    return sample ? attacker_at(sample->head, *tick, history) : Attacker{attack.attacker};
}

/// A view does not name the bodies that its client was never sent, so the match would place them.
void leave_out(EntityId withheld, View& view) {
    if (!view.overrides.full() && std::ranges::count(view.overrides, withheld, &Override::entity) == 0)
        insert_sorted(view.overrides, Override{withheld, {.absent = true}},
                      [](const Override& of) { return of.entity; });
}

}  // namespace

std::unique_ptr<ScreenReplay> ScreenReplay::begin(const AttackRecord& record, const AttackValues& values,
                                                  const std::optional<Attacker>& judged_as, SpreadSeed seed,
                                                  const Game& game, const History& history) {
    Attack attack = record.arrival.submit.attack();
    attack.values = values;
    const Tick tick = attack.view.time.tick();
    if (tick < history.oldest_tick() || tick > history.newest_tick() || !is_ready(attack.view, history))
        return nullptr;
    for (const EntityId withheld : record.arrival.submit.withheld) {
        leave_out(withheld, attack.view);
    }
    const Attacker attacker = judged_as && record.view
                                  ? before_clamp(*judged_as, attack.view, *record.view, history)
                                  : as_seen(attack, history);
    auto replay = std::make_unique<ScreenReplay>(game, history);
    const Weapon& weapon = game.weapons[attack.weapon];
    const bool lacks_charge = !judged_as && weapon.charge && values.charge_ms == AttackValues::not_given;
    replay->result_.is_rough = pellet_rules(weapon).value_or(PelletRules{}).secret_spread || lacks_charge ||
                               (!judged_as && !attacker.ancestors.empty());
    replay->began_ = attack.view.time;
    if (is_live(weapon)) {
        replay->live_.emplace(attack, attacker, record.arrival.time, game, history, seed);
    } else {
        replay->take(judge_shot(attack, attacker, seed, game, history));
    }
    return replay;
}

void ScreenReplay::take(const Ruling& ruling) {
    const auto* hit =
        std::ranges::find_if(ruling.contacts, [](const Contact& contact) { return is_hit(contact.kind); });
    if (hit != ruling.contacts.end()) result_.hit = *hit;
    result_.outcome = result_.hit ? Outcome::hit : ruling.outcome;
}

bool ScreenReplay::advance(std::span<const Arrival> updates, bool is_last) {
    const TimeRules& rules = game_.rules.time;
    while (result_.outcome == Outcome::pending) {
        // The history has been cleared, or has a gap.
        if (live_->time().tick() < history_.oldest_tick() || live_->time().tick() > history_.newest_tick())
            return true;
        if (result_.followed >= rules.tick_rate.duration(longest)) return true;
        const bool may_be_updated =
            live_->is_guided() && live_->step_end() + rules.tick_rate.duration(rules.max_view_age) >
                                      MatchTime::at(history_.newest_tick());
        if ((may_be_updated && !is_last) || !live_->can_step(game_, history_)) return is_last;
        for (; next_update_ < updates.size(); ++next_update_) {
            const Attack& update = updates[next_update_].submit.attack();
            if (update.view.time >= live_->step_end()) break;
            if (const auto* end = std::get_if<End>(&updates[next_update_].submit.action)) {
                live_->end_at(update.view.time, end->how);
            } else {
                live_->steer(update.aim);
            }
        }
        take(live_->step(game_, history_));
        result_.followed = live_->time() - began_;
    }
    return true;
}

}  // namespace hantei
