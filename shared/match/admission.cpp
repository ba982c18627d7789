#include "shared/match/admission.hpp"

#include "shared/match/attacker_rules.hpp"

namespace hantei {
namespace {

RuleCheck check_epoch(const Attack& attack, Epoch epoch) {
    if (attack.epoch == epoch) return {};
    return Rejection::of_numbers(Rule::old_epoch, attack.epoch, epoch);
}

/// What applies to an attack and not to a steer: the weapon is ready and held, by a living attacker.
RuleCheck check_can_attack(const Attack& attack, const PlayerState& player, MatchTime arrival,
                           const MatchFacts& match) {
    const TickRate rate = match.game.rules.time.tick_rate;
    if (const auto ready = player.cooldowns.blocked_until(attack, match.game))
        return Rejection::of(Rule::cooldown, rate, attack.fire, *ready);
    const auto sample = sample_before(attack.fire, attack.attacker, match.history);
    if (!sample) return Rejection::of(Rule::no_attacker, rate, attack.fire);
    if (auto alive = match.damage.check_alive(sample->head, attack.fire, arrival); !alive) return alive;
    if ((sample->head.weapons >> attack.weapon & 1) == 0)
        return Rejection::of_numbers(Rule::weapon_not_held, attack.weapon, sample->head.weapons);
    return {};
}

RuleCheck check_player_action(const Submit& submit, const PlayerState& player, MatchTime arrival,
                              const MatchFacts& match, Instant now) {
    const Attack& attack = submit.attack();
    const TimeRules& rules = match.game.rules.time;
    const OwnedEntities& bodies = player.terms.entities;
    if (!owns(bodies, attack.attacker))
        return Rejection::of_numbers(Rule::not_owner, attack.attacker, count_of(bodies));
    if (auto epoch = check_epoch(attack, match.epoch); !epoch) return epoch;
    if (!match.clock.newest()) return Rejection{Rule::no_tick_yet};

    if (auto times = check_times(attack, arrival, player.floor, rules); !times) {
        // While the host is stalled the match's clock stands still, and every honest clock runs ahead of it.
        if (times.error().rule == Rule::fire_in_future && !match.clock.is_running(now))
            return Rejection::of(Rule::host_stalled, match.clock.silence(now), rules.max_stall);
        return times;
    }
    if (std::holds_alternative<Attack>(submit.action)) {
        if (auto able = check_can_attack(attack, player, arrival, match); !able) return able;
    }
    const Nanos pose_age = player.terms.pose_delay + rules.tick_rate.nanos(time_stale(attack, match.history));
    // A player can inflate its round trip and the age of its poses, so each widens the tolerance only up to
    // a cap.
    const Nanos lead =
        std::min<Nanos>(submit.rtt(), rules.max_rewind) / 2 + std::min<Nanos>(pose_age, rules.max_view_age);
    return check_origin(attack, lead, match.game, match.history);
}

Rejection tick_not_closed(const View& view, TickRate rate, const History& history) {
    const auto newest = history.newest_closed();
    if (!newest) return {Rule::no_tick_yet};
    return Rejection::of(Rule::tick_not_closed, rate, view.time, MatchTime::at(*newest));
}

}  // namespace

Admission admit(const Submit& submit, const PlayerState* player, const MatchFacts& match, Instant now) {
    Admission admission{submit.player(), submit.action, submit.arrival.value_or(match.clock.now(now))};
    if (player == nullptr) {
        admission.check = Rejection{Rule::unknown_player};
        return admission;
    }
    const Join& terms = player->terms;
    const auto* ray = std::get_if<RayWeapon>(&match.game.weapons[submit.attack().weapon].kind);
    admission.seed = ray != nullptr && ray->secret_spread ? terms.secret_seed : terms.seed;

    if (const auto* from = std::get_if<FromPlayer>(&submit.sender)) {
        const Duration limit = terms.rewind ? rewind_limit(from->rtt, match.game.rules.time) : Duration{};
        admission.oldest_view = admission.arrival - limit;
        admission.check = check_player_action(submit, *player, admission.arrival, match, now);
    } else {
        admission.check = check_epoch(submit.attack(), match.epoch);
    }
    return admission;
}

bool awaits_ticks(const Admission& admission, const History& history) {
    const View& asked = admission.attack().view;
    return asked.time >= admission.oldest_or_any() && !is_ready(asked, history);
}

Result<std::optional<View>, Rejection> clamp_view(const Admission& admission, const TimeRules& rules,
                                                  const History& history) {
    const View& asked = admission.attack().view;
    if (awaits_ticks(admission, history)) return tick_not_closed(asked, rules.tick_rate, history);
    if (!reaches_before(asked, admission.oldest_or_any(), history)) return std::optional<View>();

    const auto view = clamped_view(std::max(asked.time, admission.oldest_or_any()), history);
    // A relaying host can date an attack far beyond the last tick that it got through to the server.
    const Duration longest = rules.tick_rate.duration(std::max(rules.max_rewind, rules.max_stall));
    if (!view || admission.arrival - view->time > longest)
        return tick_not_closed(asked, rules.tick_rate, history);
    return view;
}

}  // namespace hantei
