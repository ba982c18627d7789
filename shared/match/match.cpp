#include "shared/match/match.hpp"

#include <tuple>

#include "shared/game/filled_in.hpp"

namespace hantei {
namespace {

Tick first_tick_of(const View& view) {
    Tick first = view.placement.from(view.time);
    for (const Override& body : view.overrides) {
        first = std::min(first, body.placement.from(view.time));
    }
    return first;
}

/// A single pellet's launch gives the way that it really flies, since only its own player knows the spread.
Aim launch_of(const Attack& attack, SpreadSeed seed, const Weapon& weapon) {
    const auto rules = pellet_rules(weapon);
    const bool strays =
        rules && rules->pellets == 1 &&
        (!attack.pellets.empty() || chosen_value(weapon, attack.values, Varied::spread_degrees) > 0);
    return {attack.aim.origin,
            strays ? pellet_directions(attack, seed, weapon).front() : attack.aim.direction};
}

}  // namespace

Match::Match(const Game& game)
    : game_(game),
      history_(game.rigs, history_shape(game.rules)),
      holes_(history_),
      clock_(game.rules.time),
      damage_(game, history_),
      cooldowns_(game),
      charges_(game),
      loadouts_(game, history_),
      verdicts_(game.rules, damage_),
      players_(game.rules.max_players),
      parked_(game.rules.max_players),
      live_(game, history_, holes_, clock_, damage_, players_, verdicts_),
      held_(game, history_, players_, verdicts_) {
    open_ticks_.reserve(history_.shape().ticks);
}

bool Match::apply(Instant at, const Samples& samples) {
    finish_work();
    verdicts_.observer().on_samples(at, samples);
    if (samples.epoch < epoch()) return false;
    if (samples.epoch > epoch()) begin_epoch(samples);
    if (!samples.early_after) holes_.remove_before(samples.tick);
    const bool is_late = clock_.newest() && samples.tick <= *clock_.newest();
    if ((is_late && !holes_.contains(samples.tick)) || !store(samples)) return false;

    history_.close(samples.tick);
    history_.follow_props(samples.props.generation);
    history_.set_prop_serial(samples.tick, std::min(samples.props.serial, history_.props().cursor().serial));
    if (is_late) {
        holes_.remove(samples.early_after.value_or(Tick{-1}), samples.tick);
    } else {
        advance_to(samples, at);
    }
    held_.release(clock_.now(at), false);
    release_parked(at);
    live_.step(parked_);
    return true;
}

bool Match::store(const Samples& samples) {
    auto open = std::ranges::find(open_ticks_, samples.tick, &OpenTick::tick);
    if (open == open_ticks_.end()) {
        std::erase_if(open_ticks_, [&](const OpenTick& other) {
            return !samples.early_after && other.tick < samples.tick;
        });
        // Only a host that leaves its ticks unfinished can fill the list.
        if (open_ticks_.size() == open_ticks_.capacity()) open_ticks_.erase(open_ticks_.begin());
        open = open_ticks_.insert(open_ticks_.end(), {samples.tick});
    }
    samples.poses.for_each(game_.rigs, [&](const PoseView& pose) {
        // A body that the history has no room for is left out, but the tick must still close.
        if (history_.store(samples.tick, pose) != PoseProblem::duplicate) ++open->count;
    });
    if (open->count < samples.roster_size) return false;
    open_ticks_.erase(open);
    return true;
}

void Match::advance_to(const Samples& last_part, Instant at) {
    const Tick tick = last_part.tick;
    if (last_part.early_after && clock_.newest()) holes_.add(*clock_.newest(), *last_part.early_after);
    const Duration jump = Duration::ticks(tick.number - clock_.newest().value_or(tick).number);
    if (jump > game_.rules.time.tick_rate.duration(max_tick_jump)) live_.end_all({Rule::host_lost});
    is_host_lost_ = false;
    clock_.close(tick, at, last_part.pace);
    if (std::exchange(is_after_stall_, false)) clock_.limit_lost_time();
    damage_.on_tick_closed(tick, [this](const HealthChange& change) { verdicts_.add(change); });
    cooldowns_.on_tick_closed(tick, history_);
    charges_.on_tick_closed(tick, history_);
    former_teams_.on_tick_closed(tick, history_);
}

Tick Match::latest_early_tick() const {
    if (!clock_.newest()) return Tick{-1};
    const TimeRules& rules = game_.rules.time;
    const Millis spare = rules.history - rules.max_view_age - std::max(rules.max_pair_gap, rules.max_hold);
    const Tick first_missing = holes_.oldest().value_or(*clock_.newest() + 1);
    return (MatchTime::at(first_missing) + rules.tick_rate.duration(spare)).tick();
}

void Match::apply(Instant at, const PropChanges& changes) {
    finish_work();
    verdicts_.observer().on_props(at, changes);
    history_.follow_props(changes.first.generation);
    history_.store(changes);
}

void Match::apply(Instant at, const MatchCommand& command) {
    finish_work();
    verdicts_.observer().on_command(at, command);
    std::visit([&](const auto& given) { take(at, given); }, command);
}

void Match::wait(Instant at) {
    if (at < next_deadline()) return;
    finish_work();
    verdicts_.observer().on_wait(at);
    release_parked(at);
    live_.step(parked_);
}

void Match::take(Instant /*at*/, const Join& join) {
    players_.join(join);
}

void Match::take(Instant at, const Leave& leave) {
    if (leave.player == PlayerId::host) {
        is_host_lost_ = true;
        held_.release(clock_.now(at), true);
        return live_.end_all({Rule::host_lost});
    }
    parked_.remove_if([&](const Admission& admission) {
        if (admission.sender == leave.player) reject(admission, {Rule::player_left});
        return admission.sender == leave.player;
    });
    players_.remove(leave.player);
    live_.end_mines_of(leave.player);
}

void Match::take(Instant at, const Submit& submit) {
    const Attack& attack = submit.attack();
    const bool is_trusted = std::holds_alternative<FromHost>(submit.sender);
    PlayerState* player = players_.find(submit.sent_by());
    if (player != nullptr && !is_trusted) {
        if (attack.number < player->terms.next_attack) return;
        player->terms.next_attack = attack.number + 1;
    }

    const Admission admission = admit(submit, player, facts(), at);
    verdicts_.observer().on_arrival(submit, admission);
    const TimeRules& rules = game_.rules.time;
    if (admission.check) {
        player->floor = {std::max(player->floor.fire, floor_after(attack.fire, rules)), attack.view.time};
        if (!is_trusted && !player->commits) measure_lag(*player, attack.view.time, admission.arrival);
    } else if (std::holds_alternative<Attack>(submit.action) || player == nullptr) {
        return reject(admission, admission.check.error());
    }

    const bool is_next = !parked_.oldest_view_of(admission.sender);
    if (!is_next || !try_to_judge(admission, false)) {
        const auto parked = parked_.park(admission, at + std::max(rules.max_park, rules.max_view_age));
        if (!parked) reject(admission, parked.error());
    }
    live_.step(parked_, admission.sender);
}

void Match::take(Instant at, const Commit& commit) {
    PlayerState* player = players_.find(commit.player);
    const Commitment& promise = commit.commitment;
    if (player == nullptr || promise.epoch != epoch()) return;
    player->floor = {std::max(player->floor.fire, promise.clock), std::max(player->floor.view, promise.view)};
    player->commits = true;
    measure_lag(*player, promise.view, clock_.now(at));
    live_.step(parked_, commit.player);
}

void Match::measure_lag(PlayerState& player, MatchTime view, MatchTime arrival) const {
    const TimeRules& rules = game_.rules.time;
    const Duration age = std::min(arrival - view, rules.tick_rate.duration(rules.max_view_age));
    player.measure_lag(age + rules.tick_rate.duration(player.terms.pose_delay), arrival);
}

void Match::take(Instant /*at*/, const SetHealth& change) {
    if (const auto changed = damage_.set_health(change, MatchTime::at(clock_.newest().value_or(Tick{}))))
        verdicts_.add(*changed);
}

void Match::take(Instant at, const EndAttacks& command) {
    live_.end(command, clock_.now(at));
    live_.step(parked_);
}

void Match::take(Instant at, const SetWeapon& command) {
    loadouts_.set(command, clock_.now(at));
    if (const auto* reset = std::get_if<ResetCooldown>(&command.change)) {
        const auto weapon = reset->is_all ? std::nullopt : std::optional(command.weapon);
        cooldowns_.reset(command.entity, weapon);
        charges_.on_reset(command.entity, weapon, clock_.now(at));
    }
}

void Match::finish_work() {
    while (work()) {
    }
}

void Match::begin_epoch(const Samples& samples) {
    const Rejection outdated = Rejection::of_numbers(Rule::old_epoch, epoch(), samples.epoch);
    timeline_.newest = samples.epoch;
    open_ticks_.clear();
    holes_.clear();
    players_.reset_floors();
    // After a stall or a pause the ticks go on where they stopped, and so does everything else.
    is_after_stall_ = clock_.newest() && samples.tick > history_.newest_tick();
    if (is_after_stall_) return;

    // The ticks start over, as at a map change, so nothing from before means anything.
    timeline_.first = samples.epoch;
    parked_.remove_if([&](const Admission& admission) {
        reject(admission, outdated);
        return true;
    });
    held_.release(MatchTime::at(history_.newest_tick()), true);
    live_.end_all(outdated);
    history_.clear();
    damage_.clear();
    cooldowns_.assign({});
    charges_.assign({});
    loadouts_.forget_past();
    former_teams_.clear();
    clock_.reset();
}

void Match::release_parked(Instant at) {
    parked_.release(at, [this](const Admission& admission, bool is_past_deadline) {
        return try_to_judge(admission, is_past_deadline);
    });
}

bool Match::try_to_judge(const Admission& admission, bool is_past_deadline) {
    if (try_at_once(admission)) return true;
    const auto* steer = std::get_if<Steer>(&admission.action);
    const auto steered = steer != nullptr ? live_.weapon_of(admission.sender, *steer) : std::nullopt;
    if (steer != nullptr && !steered) return true;
    if (steered && steered != steer->update.weapon) {
        // Its origin is held to the rules of the attack's weapon, whichever it names.
        Admission renamed = admission;
        std::get<Steer>(renamed.action).update.weapon = *steered;
        return try_to_judge(renamed, is_past_deadline);
    }
    const bool can_await_hole = !is_past_deadline && meets_hole(admission);
    const bool is_overdue = is_past_deadline || (!can_await_hole && has_waited_enough(admission, facts()));
    const auto resolution = resolve(admission, facts(), is_overdue);
    if (const auto* accepted = std::get_if<Accepted>(&resolution)) {
        if (can_await_hole && !can_ignore_holes(admission.attack(), *accepted)) return false;
        if (steer != nullptr) return live_.try_steer(admission, *steer, accepted->attacker, is_past_deadline);
        judge(admission, *accepted);
    } else if (const auto* rejection = std::get_if<Rejection>(&resolution)) {
        reject(admission, *rejection);
    }
    return !std::holds_alternative<Undecided>(resolution);
}

bool Match::try_at_once(const Admission& admission) {
    if (const auto* end = std::get_if<End>(&admission.action)) {
        live_.end(admission, *end);
        return true;
    }
    if (!std::holds_alternative<BeginCharge>(admission.action)) return false;
    // One that an outage has held up counts from as long ago as an attack can be dated.
    if (admission.check || admission.check.error().rule == Rule::view_too_old) {
        const Attack& begun = admission.attack();
        const TimeRules& rules = game_.rules.time;
        const MatchTime earliest = admission.arrival - rules.tick_rate.duration(rules.max_view_age);
        charges_.begin(begun.attacker, begun.weapon, std::max(begun.fire, earliest), cooldowns_, history_);
    }
    return true;
}

bool Match::meets_hole(const Admission& admission) const {
    if (holes_.empty()) return false;
    // A steer waits for its swing, which can be held at a hole from before the steer's view.
    return std::holds_alternative<Steer>(admission.action) ||
           holes_.any_from(first_tick_of(admission.attack().view));
}

bool Match::can_ignore_holes(const Attack& attack, const Accepted& accepted) const {
    // A view that names its ticks has found them closed. A clamp, a rider's vehicle and a door that the view
    // leaves out are placed by whatever ticks there are.
    const View& view = attack.view;
    const bool leaves_out =
        view.placement.absent ||
        std::ranges::any_of(view.overrides, [](const Override& body) { return body.placement.absent; });
    if (accepted.clamped || !accepted.attacker.ancestors.empty() ||
        (leaves_out && holes_.contains(view.time.tick())))
        return false;
    // If the attacker changes across a hole, the rules need to know at which tick.
    const auto state_at = [&](MatchTime time) {
        const auto sample = sample_before(time, attack.attacker, history_);
        const PoseHead head = sample ? sample->head : PoseHead{};
        return std::tuple(head.entity, head.life, head.flags, head.team, head.parent, head.weapons,
                          head.discontinuity);
    };
    return state_at(MatchTime::at(first_tick_of(view))) == state_at(MatchTime::at(history_.newest_tick()));
}

void Match::judge(const Admission& admission, const Accepted& accepted) {
    const Weapon& weapon = game_.weapons[admission.attack().weapon];
    if (is_live(weapon)) {
        const RuleCheck room = is_host_lost_ ? Rejection{Rule::host_lost} : live_.check_room(admission);
        if (!room) return reject(admission, room.error());
    }
    OpenVerdict verdict(admission.player, admission.attack());
    verdict.head.inexact.set(accepted.doubt);
    std::optional<Admission> changed;
    if (accepted.clamped || accepted.charge_ms) {
        auto& attack = std::get<Attack>(changed.emplace(admission).action);
        attack.view = accepted.clamped.value_or(attack.view);
        attack.values.charge_ms = accepted.charge_ms.value_or(attack.values.charge_ms);
        verdict.head.values = attack.values;
        verdict.head.used = attack.view.time;
        verdict.head.clamped = accepted.clamped.has_value();
    }
    const Admission& judged = changed ? *changed : admission;
    const Attack& attack = judged.attack();
    if (accepted.cooldown_from) {
        cooldowns_.start(accepted.attacker, attack.weapon, *accepted.cooldown_from, attack.values);
        charges_.spend(attack);
        loadouts_.spend_round(attack.attacker, attack.weapon);
    }
    verdict.launch = launch_of(attack, judged.seed, weapon);
    verdicts_.observer().on_judging(judged, accepted.attacker);

    if (is_live(weapon)) return live_.launch(verdict, judged, accepted.attacker);
    if (const auto* ray = std::get_if<RayWeapon>(&weapon.kind); ray != nullptr && ray->secret_spread)
        verdict.head.inexact.set(Inexact::secret_spread);
    if (weapon.defence > Millis{0} && !is_host_lost_) return held_.judge(verdict, judged, accepted.attacker);
    verdicts_.add(verdict, judge_shot(attack, accepted.attacker, judged.seed, game_, history_),
                  judged.arrival);
}

void Match::reject(const Admission& admission, const Rejection& rejection) {
    if (try_at_once(admission)) return;
    const auto* steer = std::get_if<Steer>(&admission.action);
    if (steer == nullptr) {
        live_.doubt_cancelled_by(admission);
        return verdicts_.refuse({admission.player, admission.attack()}, rejection);
    }
    if (admission.check) verdicts_.observer().on_steer_rejected(admission, rejection);
    live_.reject_steer(admission.sender, *steer, rejection);
}

PlayerCheckpoint Match::checkpoint_of(PlayerId id) const {
    const PlayerState* player = players_.find(id);
    PlayerCheckpoint checkpoint{std::nullopt, cooldowns_.all(), damage_.save()};
    if (player == nullptr) return checkpoint;
    checkpoint.player = *player;
    const auto is_own = [&](const auto& of) { return owns(player->terms.entities, of.entity); };
    std::ranges::copy_if(charges_.all(), std::back_inserter(checkpoint.charges), is_own);
    std::ranges::copy_if(loadouts_.all(), std::back_inserter(checkpoint.loadouts), is_own);
    std::ranges::copy_if(loadouts_.former(), std::back_inserter(checkpoint.former_bounds), is_own);
    return checkpoint;
}

void Match::restore(const PlayerCheckpoint& checkpoint) {
    damage_.restore(checkpoint.health);
    cooldowns_.assign(checkpoint.cooldowns);
    charges_.assign(checkpoint.charges);
    loadouts_.assign(checkpoint.loadouts, checkpoint.former_bounds);
    if (!checkpoint.player) return;
    players_.join(checkpoint.player->terms);
    if (PlayerState* player = players_.find(checkpoint.player->terms.player)) *player = *checkpoint.player;
    // A floor that rises lets a swing go on, as a commitment does.
    live_.step(parked_);
}

}  // namespace hantei
