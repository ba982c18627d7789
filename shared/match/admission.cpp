#include "shared/match/admission.hpp"

#include "shared/game/filled_in.hpp"

namespace hantei {
namespace {

Rejection old_epoch(const Attack& attack, const Timeline& timeline) {
    return Rejection::of_numbers(Rule::old_epoch, attack.epoch, timeline.newest);
}

RuleCheck check_on_arrival(const PlayerAction& action, const PlayerState& player, MatchTime arrival,
                           const MatchFacts& match, Instant now) {
    const Attack& attack = as_attack(action);
    const OwnedEntities& bodies = player.terms.entities;
    if (!owns(bodies, attack.attacker) && !std::holds_alternative<End>(action))
        return Rejection::of_numbers(Rule::not_owner, attack.attacker, count_of(bodies));
    if (!match.timeline.contains(attack.epoch)) return old_epoch(attack, match.timeline);
    if (!match.clock.newest()) return Rejection{Rule::no_tick_yet};

    // When ticks are late the match's clock falls behind every honest one, which is no fault of the player's.
    const Duration behind =
        std::max(match.clock.free_running(now) - arrival, Duration{}) + match.clock.lost_time();
    const auto times = check_times(attack, arrival, behind, player.floor, match.game.rules.time);
    // A client that sets its clock only at a new epoch has run on through the stall, so it is ahead.
    if (!times && times.error().rule == Rule::fire_in_future && attack.epoch != match.timeline.newest)
        return old_epoch(attack, match.timeline);
    if (!times) return times;
    const auto fault = first_out_of_bounds(match.game.weapons[attack.weapon], attack.values);
    return fault ? Rejection{Rule::outside_weapon_bounds, fault->found, fault->limit, fault->value}
                 : RuleCheck{};
}

Rejection tick_not_closed(MatchTime needed, const MatchFacts& match) {
    const auto newest = match.history.newest_closed();
    if (!newest) return {Rule::no_tick_yet};
    return Rejection::of(Rule::tick_not_closed, match.game.rules.time.tick_rate, needed,
                         MatchTime::at(*newest));
}

/// The time of a tick that the attack needs and the match does not have, if there is one.
std::optional<MatchTime> missing_tick(const Admission& admission, const MatchFacts& match) {
    const Attack& attack = admission.attack();
    const View& asked = attack.view;
    if (asked.time >= admission.oldest_or_any() && !is_ready(asked, match.history)) return asked.time;
    // Without this a player could go on firing at a match that is paused.
    const TimeRules& rules = match.game.rules.time;
    const MatchTime latest = MatchTime::at(match.clock.newest().value_or(Tick{})) + max_clock_lead(rules) +
                             rules.tick_rate.duration(rules.max_future);
    return admission.oldest_view && attack.fire > latest ? std::optional(attack.fire) : std::nullopt;
}

/// The host is trusted, so its attacker is whoever has that id at the fire time, or had it last.
Attacker hosts_attacker(const Attack& attack, const MatchFacts& match) {
    const History& history = match.history;
    const auto tick = closed_tick_before(attack.fire, history);
    if (const PoseHead* head = tick ? history.head(*tick, attack.attacker) : nullptr)
        return attacker_at(*head, *tick, history);
    if (const PoseHead* last = history.newest_head(attack.attacker))
        return attacker_at(*last, history.newest_closed().value(), history);
    return {.entity = attack.attacker, .team = match.former_teams.team_of(attack.attacker)};
}

/// The first tick from `from` on in which this life of the attacker holds the attack's weapon. Where the host
/// replaced the life without a death, a change of weapon that its player made before hearing of that shows
/// only in the next life, so that counts too for as long as the player can have been unaware.
std::optional<Tick> first_held(const Admission& admission, const LifeSpan& life, Tick from,
                               const MatchFacts& match) {
    const History& history = match.history;
    const Attack& attack = admission.attack();
    const bool has_died = (life.head.flags & pose_flags::dead) != 0;
    const Tick last = has_died ? life.last : (MatchTime::at(life.last) + admission.foresight).tick();
    for (Tick tick = std::clamp(from, life.first, life.last); tick <= std::min(last, history.newest_tick());
         tick = tick + 1) {
        const PoseHead* head = history.head(tick, attack.attacker);
        if (head != nullptr && holds(head->weapons, attack.weapon, match.game)) return tick;
        if (head == nullptr && history.is_closed(tick)) break;
    }
    return std::nullopt;
}

Result<Attacker, Rejection> attacker_during(const LifeSpan& life, const AttackerPath& path,
                                            const Admission& admission, const MatchFacts& match,
                                            bool is_overdue) {
    if (const auto* attack = std::get_if<Attack>(&admission.action)) {
        if (const auto alive = match.damage.check_alive(life, attack->fire, admission.arrival); !alive)
            return alive.error();
        // An older view must not bring back a weapon that the player has had time to hear was taken away.
        if (!first_held(admission, life, admission.unaware_since().tick(), match)) {
            const bool is_stale = (life.head.flags & pose_flags::stale) != 0;
            return Rejection::of_numbers(is_stale ? Rule::weapon_unknown : Rule::weapon_not_held,
                                         attack->weapon, life.head.weapons);
        }
    }
    return path.locate(
        life, is_overdue ? std::optional(Overdue{admission.shown_by, admission.foresight}) : std::nullopt);
}

struct Located {
    Attacker attacker;
    LifeSpan life;
};

/// Tries each life on the path, newest first: a player may have predicted its respawn, or not yet have heard
/// of it.
Result<Located, Rejection> players_attacker(const AttackerPath& path, const Admission& admission,
                                            const MatchFacts& match, bool is_overdue) {
    std::optional<Rejection> rejection;
    for (auto life = path.life_before(); life; life = path.life_before(&*life)) {
        auto attacker = attacker_during(*life, path, admission, match, is_overdue);
        if (attacker) return Located{*attacker, *life};
        // A player who has not heard of its death runs on, so its origin proves nothing against it.
        const Reason reason = attacker.error().reason();
        if (!rejection || reason == Reason::dead || reason == Reason::no_attacker)
            rejection = attacker.error();
    }
    return rejection.value_or(
        Rejection::of(Rule::no_attacker, match.game.rules.time.tick_rate, admission.attack().fire));
}

/// How early a player can have known of the life and the weapon that it attacks with. Without this bound,
/// attacks dated before a respawn or a pickup could all be spent at once after it.
MatchTime armed_since(const LifeSpan& life, const Admission& admission, const MatchFacts& match) {
    const auto held = first_held(admission, life, life.first, match);
    return held ? MatchTime::at(*held) - admission.foresight : Floor::lowest;
}

/// When the attack's cooldown starts. An attack that is early within its slack counts as made on time, so the
/// schedule keeps its rate.
Result<MatchTime, Rejection> check_cooldown(const Admission& admission, const Attacker& attacker,
                                            const MatchFacts& match) {
    const Attack& attack = admission.attack();
    const TimeRules& rules = match.game.rules.time;
    const MatchTime ready = match.cooldowns.ready_at(attacker, attack.weapon).value_or(attack.fire);
    // The slack gives nothing that dating the attack ahead would not.
    const MatchTime latest = std::min(attack.fire + admission.cooldown_slack,
                                      admission.arrival + rules.tick_rate.duration(rules.max_future));
    if (ready > std::max(attack.fire, latest))
        return Rejection::of(Rule::cooldown, rules.tick_rate, attack.fire, ready);
    return std::max(ready, attack.fire);
}

Result<float, Rejection> check_charge(const Admission& admission, const MatchFacts& match) {
    const Attack& attack = admission.attack();
    const float held_ms = match.charges.held_ms(attack);
    if (attack.values.charge_ms == AttackValues::not_given) return held_ms;
    const double claimed_ms = charge_ms_of(match.game.weapons[attack.weapon], attack.values);
    const double slack_ms = match.game.rules.time.tick_rate.seconds(admission.cooldown_slack) * 1000;
    if (claimed_ms > held_ms + slack_ms)
        return Rejection{Rule::charge_not_held, claimed_ms / 1000, held_ms / 1000.0};
    return static_cast<float>(claimed_ms);
}

Result<std::optional<View>, Rejection> clamp_view(const Admission& admission, const MatchFacts& match) {
    const View& asked = admission.attack().view;
    if (!reaches_before(asked, admission.oldest_or_any(), match.history)) return std::optional<View>();
    const auto view = clamped_view(std::max(asked.time, admission.oldest_or_any()), match.history);
    // A relaying host can date an attack far beyond the last tick that it got through to the server.
    const TimeRules& rules = match.game.rules.time;
    const Duration longest = rules.tick_rate.duration(std::max(rules.max_rewind, rules.max_stall));
    if (!view || admission.arrival - view->time > longest) return tick_not_closed(asked.time, match);
    return view;
}

/// A clamp moves the attacker's vehicle on, but its riders must stay where they were around the attack's
/// origin.
void keep_vehicle_in_place(Attacker& rider, const View& asked, const View& clamped, const History& history) {
    if (rider.ancestors.empty()) return;
    const auto before = history.rewind_always(rider.ancestors.back(), asked);
    const auto after = history.rewind_always(rider.ancestors.back(), clamped);
    if (before && after)
        rider.vehicle_shift = rider.vehicle_shift.after(VehicleShift::between(*after, *before));
    rider.vehicle_lead = std::max(rider.vehicle_lead - (clamped.time - asked.time), Duration{});
}

bool awaits_snapshot(const LifeSpan& life, const History& history) {
    return life.is_current && life.last - life.last.number % history.shape().snapshot_interval < life.first;
}

/// A standalone passenger's own poses trail its vehicle, which would make it look like a driver.
bool may_drive(const Attacker& attacker, const Admission& admission) {
    return !attacker.ancestors.empty() &&
           (!admission.posed || owns(*admission.posed, attacker.ancestors.back()));
}

}  // namespace

Admission admit(const Submit& submit, const PlayerState* player, const MatchFacts& match, Instant now) {
    const TimeRules& rules = match.game.rules.time;
    const Attack& attack = submit.attack();
    Admission admission{submit.player(), submit.sent_by(), submit.action,
                        submit.arrival.value_or(match.clock.now(now))};
    admission.shown_by = submit.arrival.value_or(match.clock.free_running(now));
    if (player == nullptr) {
        admission.check = Rejection{Rule::unknown_player};
        return admission;
    }
    const Join& terms = player->terms;
    const auto pellets = pellet_rules(match.game.weapons[attack.weapon]);
    admission.seed = pellets && pellets->secret_spread ? terms.secret_seed : terms.seed;

    if (const auto* from = std::get_if<FromPlayer>(&submit.sender)) {
        const Duration limit = terms.rewind ? rewind_limit(from->rtt, match.clock.pace(), rules) : Duration{};
        // While ticks are late the match's clock lags, and the rewind counts from the fire time.
        admission.oldest_view =
            std::max(admission.arrival, attack.fire - rules.tick_rate.duration(rules.max_future)) - limit;
        admission.shown_by =
            std::max(admission.shown_by, attack.fire) + rules.tick_rate.duration(terms.pose_delay);
        admission.foresight = rules.tick_rate.duration(
            match.clock.pace().scale(from->rtt) + terms.pose_delay + rules.rewind_margin + rules.max_park);
        if (terms.pose_delay > Millis{0}) admission.posed = terms.entities;
        if (from->is_dated_by_host) admission.cooldown_slack = rules.tick_rate.duration(rules.cooldown_slack);
        admission.check = check_on_arrival(submit.action, *player, admission.arrival, match, now);
    } else if (!match.timeline.contains(attack.epoch)) {
        admission.check = old_epoch(attack, match.timeline);
    }
    return admission;
}

bool has_waited_enough(const Admission& admission, const MatchFacts& match) {
    const TimeRules& rules = match.game.rules.time;
    const auto newest = match.clock.newest();
    if (!newest || MatchTime::at(*newest) < admission.shown_by + rules.tick_rate.duration(rules.max_park))
        return false;
    // The poses of an owner's new life or weapon may have been lost, and the next ones will show it.
    const Attack& attack = admission.attack();
    const PoseHead* head = admission.posed ? match.history.newest_head(attack.attacker) : nullptr;
    return head == nullptr || (head->flags & pose_flags::stale) == 0 ||
           ((head->flags & pose_flags::dead) == 0 && holds(head->weapons, attack.weapon, match.game));
}

std::variant<Undecided, Accepted, Rejection> resolve(const Admission& admission, const MatchFacts& match,
                                                     bool is_overdue) {
    if (!admission.check) return admission.check.error();
    if (const auto needed = missing_tick(admission, match)) {
        if (!is_overdue) return Undecided{};
        return tick_not_closed(*needed, match);
    }
    const Attack& attack = admission.attack();
    Accepted accepted;
    if (!admission.oldest_view) {
        accepted.attacker = hosts_attacker(attack, match);
        return accepted;
    }

    const AttackerPath path(attack, match.game, match.history);
    const auto located = players_attacker(path, admission, match, is_overdue);
    if (!located && !is_overdue) return Undecided{};
    if (!located) return located.error();
    Attacker& attacker = accepted.attacker = located->attacker;
    if (std::holds_alternative<Steer>(admission.action)) return accepted;

    const auto from = check_cooldown(admission, attacker, match);
    // A player can predict a reset, a reload or new bounds, so the host's word may be on its way.
    if (!from && attack.follows_reset && !is_overdue) return Undecided{};
    if (!from) return from.error();
    const auto loaded = match.loadouts.check(attack, admission.unaware_since());
    if (!loaded && !is_overdue) return Undecided{};
    if (!loaded) return loaded.error();
    if (match.game.weapons[attack.weapon].charge) {
        const auto charge = check_charge(admission, match);
        if (!charge) return charge.error();
        accepted.charge_ms = *charge;
    }
    accepted.cooldown_from = std::max(*from, armed_since(located->life, admission, match));
    if (can_splash_attacker(match.game.weapons[attack.weapon])) {
        // Until the view shows a new life, a blast meets that body where its first snapshot has it.
        if (!is_overdue && awaits_snapshot(located->life, match.history)) return Undecided{};
        // The margin covers a client that expected its attack to arrive later than it did.
        const TimeRules& rules = match.game.rules.time;
        const MatchTime arrival = admission.shown_by + rules.tick_rate.duration(rules.rewind_margin);
        attacker.is_life_in_doubt = path.fits_another_life(attacker, arrival);
    }
    if (const auto drive =
            may_drive(attacker, admission) ? path.drive_of(attacker, located->life) : std::nullopt) {
        if (drive->is_extrapolated && !is_overdue && path.depends_on_shift(attacker)) return Undecided{};
        attacker.vehicle_shift = drive->shift;
        attacker.vehicle_lead = drive->lead;
    }
    accepted.doubt = path.doubt_about(attacker);
    // A projectile decides this as it explodes.
    if (attacker.is_life_in_doubt && !is_live(match.game.weapons[attack.weapon]))
        accepted.doubt = Inexact::attacker_changed;

    const auto clamped = clamp_view(admission, match);
    if (!clamped) return clamped.error();
    accepted.clamped = *clamped;
    if (*clamped) keep_vehicle_in_place(attacker, attack.view, **clamped, match.history);
    return accepted;
}

}  // namespace hantei
