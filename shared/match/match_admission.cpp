// An attack's way from its arrival to the judge: refuse it, or accept it and judge it as soon as its ticks
// have closed, keeping each player's order.

#include "shared/match/attacker_rules.hpp"
#include "shared/match/match.hpp"

namespace hantei {
namespace {

bool has_secret_spread(const Weapon& weapon) {
    const auto* ray = std::get_if<RayWeapon>(&weapon.kind);
    return ray != nullptr && ray->secret_spread;
}

}  // namespace

void Match::take(Instant at, const Submit& submit) {
    const Attack& attack = submit.attack;
    const TimeRules& rules = game_.rules.time;
    const MatchTime arrival = submit.arrival.value_or(clock_.now(at));
    Accepted accepted{submit.player, attack, arrival, Floor::lowest, {}, {}, at + rules.max_park};

    Player* player = find(submit.player);
    if (player == nullptr) {
        const Rejection stranger{Rule::unknown_player};
        if (observer_ != nullptr) observer_->on_arrival(submit, arrival, std::nullopt, stranger);
        return give_up(accepted, stranger);
    }
    const Join& terms = player->terms;
    accepted.seed = has_secret_spread(game_.weapons[attack.weapon]) ? terms.secret_seed : terms.seed;

    const bool is_host = submit.player == PlayerId::host;
    if (is_host) {
        if (attack.epoch != epoch_)
            accepted.refusal = Rejection::of_numbers(Rule::old_epoch, attack.epoch, epoch_);
    } else {
        if (attack.number < terms.next_attack) return;
        player->terms.next_attack = attack.number + 1;
        accepted.earliest = arrival - (terms.rewind ? rewind_limit(submit.rtt, rules) : Duration{});
        accepted.refusal = check(submit, *player, arrival, at);
    }
    if (observer_ != nullptr) {
        observer_->on_arrival(submit, arrival, is_host ? std::nullopt : std::optional(accepted.earliest),
                              accepted.refusal);
    }

    if (!accepted.refusal) {
        player->floor = {attack.fire, attack.view.time};
        if (attack.steers == 0 && !is_host) player->cooldowns.start(attack, game_);
    } else if (attack.steers == 0) {
        return give_up(accepted, accepted.refusal);
    }
    dispatch(accepted, *player);
    step_live();
}

Rejection Match::check(const Submit& submit, const Player& player, MatchTime arrival, Instant at) const {
    const Attack& attack = submit.attack;
    const TimeRules& rules = game_.rules.time;
    const OwnedEntities& bodies = player.terms.entities;
    if (!owns(bodies, attack.attacker))
        return Rejection::of_numbers(Rule::not_owner, attack.attacker, count_of(bodies));
    if (attack.epoch != epoch_) return Rejection::of_numbers(Rule::old_epoch, attack.epoch, epoch_);
    if (!clock_.newest()) return {Rule::no_tick_yet};

    const Rejection times = check_times(attack, arrival, player.floor, rules);
    // While the host is stalled the match's clock stands still, and every honest clock runs ahead of it.
    if (times.rule == Rule::fire_in_future && !clock_.is_running(at))
        return Rejection::of(Rule::host_stalled, clock_.silence(at), rules.max_stall);
    if (times) return times;

    if (attack.steers == 0) {
        if (const auto ready = player.cooldowns.blocked_until(attack, game_))
            return Rejection::of(Rule::cooldown, rules.tick_rate, attack.fire, *ready);
        const auto sample = sample_before(attack.fire, attack.attacker, history_);
        if (!sample) return Rejection::of(Rule::no_attacker, rules.tick_rate, attack.fire);
        if (const Rejection dead = damage_layer_.check_alive(sample->head, attack.fire, arrival)) return dead;
        if ((sample->head.weapons >> attack.weapon & 1) == 0)
            return Rejection::of_numbers(Rule::weapon_not_held, attack.weapon, sample->head.weapons);
    }
    const Nanos pose_age = player.terms.pose_delay + rules.tick_rate.nanos(time_stale(attack, history_));
    // A player can inflate both that and its round trip, so they widen the tolerance only up to their caps.
    const Nanos lead =
        std::min<Nanos>(submit.rtt, rules.max_rewind) / 2 + std::min<Nanos>(pose_age, rules.max_view_age);
    return check_origin(attack, lead, game_, history_);
}

void Match::dispatch(const Accepted& accepted, Player& player) {
    if (player.parked == 0 && try_to_judge(accepted, false)) return;
    const auto [waiting, room] = player.parked == max_parked_per_player
                                     ? std::pair(player.parked, max_parked_per_player)
                                     : std::pair(parked_.size(), parked_.capacity());
    if (waiting == room)
        return give_up(accepted, Rejection::of_numbers(Rule::too_many_parked, waiting, room));
    parked_.push_back(accepted);
    ++player.parked;
}

void Match::release_parked(Instant at) {
    if (parked_.empty()) return;
    for (const auto& player : players_) {
        player->parked = 0;
    }
    std::erase_if(parked_, [&](const Accepted& accepted) {
        Player* player = find(accepted.player);
        if (player->parked == 0 && try_to_judge(accepted, at >= accepted.deadline)) return true;
        ++player->parked;
        return false;
    });
}

bool Match::try_to_judge(const Accepted& accepted, bool overdue) {
    return accepted.attack.steers == 0 ? try_attack(accepted, overdue) : try_update(accepted, overdue);
}

bool Match::try_attack(const Accepted& accepted, bool overdue) {
    const View& asked = accepted.attack.view;
    if (asked.time >= accepted.earliest && !is_ready(asked, history_)) {
        if (overdue) give_up(accepted, unclosed(asked));
        return overdue;
    }
    Case the_case = Case::of(accepted.player, accepted.attack);
    if (!reaches_before(asked, accepted.earliest, history_)) {
        judge(the_case, accepted);
        return true;
    }

    const auto view = clamped_view(std::max(asked.time, accepted.earliest), history_);
    // A relaying host can date an attack far beyond the last tick that it got through.
    const TimeRules& rules = game_.rules.time;
    const Duration longest = rules.tick_rate.duration(std::max(rules.max_rewind, rules.max_stall));
    if (!view || accepted.arrival - view->time > longest) {
        give_up(accepted, unclosed(asked));
        return true;
    }
    Accepted clamped = accepted;
    clamped.attack.view = *view;
    the_case.head.used = view->time;
    the_case.head.clamped = true;
    judge(the_case, clamped);
    return true;
}

void Match::judge(Case& the_case, const Accepted& accepted) {
    const Attack& attack = accepted.attack;
    const Weapon& weapon = game_.weapons[attack.weapon];
    if (observer_ != nullptr) observer_->on_judging(accepted.player, attack, accepted.seed);
    if (!std::holds_alternative<RayWeapon>(weapon.kind)) return launch(the_case, accepted);
    the_case.head.inexact = has_secret_spread(weapon);
    announcer_.announce(the_case, judge_shot(attack, accepted.seed, game_, history_), accepted.arrival);
}

Rejection Match::unclosed(const View& view) const {
    const auto newest = history_.newest_closed();
    if (!newest) return {Rule::no_tick_yet};
    return Rejection::of(Rule::tick_not_closed, game_.rules.time.tick_rate, view.time,
                         MatchTime::at(*newest));
}

void Match::refuse(const Case& the_case, const Rejection& rejection) {
    if (observer_ != nullptr) observer_->on_rejection(the_case.head, rejection);
    announcer_.refuse(the_case, rejection.reason());
}

void Match::give_up(const Accepted& accepted, const Rejection& rejection) {
    if (accepted.attack.steers == 0) {
        refuse(Case::of(accepted.player, accepted.attack), rejection);
    } else if (Live* swing = find_swing(accepted)) {
        swing->the_case.head.inexact = true;
    }
}

}  // namespace hantei
