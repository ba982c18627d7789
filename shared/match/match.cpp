#include "shared/match/match.hpp"

namespace hantei {
namespace {

/// How long live attacks wait for a host that has fallen silent.
Millis wait_for_host(const TimeRules& rules) {
    return std::max(rules.reconnect, rules.history);
}

}  // namespace

Match::Match(const Game& game)
    : game_(game),
      history_(game.rigs, history_shape(game.rules)),
      clock_(game.rules.time),
      damage_(game.rules.damage, game.rules.time.tick_rate, history_),
      verdicts_(game.rules, damage_),
      players_(game.rules.max_players),
      parked_(game.rules.max_players),
      live_(game, history_, clock_, verdicts_) {}

bool Match::apply(Instant at, const Samples& samples) {
    verdicts_.observer().on_samples(at, samples);
    if (samples.epoch < epoch_) return false;
    if (samples.epoch > epoch_) begin_epoch(samples);
    if (const auto newest = clock_.newest(); newest && samples.tick <= *newest) return false;
    if (open_tick_ != samples.tick) {
        open_tick_ = samples.tick;
        open_count_ = 0;
    }
    samples.poses.for_each(game_.rigs, [&](const PoseView& pose) {
        // A body that the history has no room for is left out, but the tick must still close.
        if (history_.store(samples.tick, pose) != PoseProblem::duplicate) ++open_count_;
    });
    if (open_count_ < samples.roster_size) return false;

    history_.close(samples.tick);
    clock_.close(samples.tick, at);
    damage_.forget_leavers();
    release_parked(at);
    live_.step(players_, parked_);
    return true;
}

void Match::apply(Instant at, const MatchCommand& command) {
    verdicts_.observer().on_command(at, command);
    std::visit([&](const auto& given) { take(at, given); }, command);
}

Instant Match::next_deadline() const {
    const Instant host_lost_at = clock_.closed_at() + wait_for_host(game_.rules.time);
    return std::min(parked_.next_deadline(), live_.empty() ? Instant::max() : host_lost_at);
}

void Match::wait(Instant at) {
    if (at < next_deadline()) return;
    verdicts_.observer().on_wait(at);
    release_parked(at);
    // Live attacks sit out a pause, but not the loss of the host.
    if (const Millis patience = wait_for_host(game_.rules.time); at >= clock_.closed_at() + patience)
        live_.end_all(Rejection::of(Rule::host_lost, clock_.silence(at), patience));
    live_.step(players_, parked_);
}

void Match::take(Instant /*at*/, const Join& join) {
    players_.join(join);
}

void Match::take(Instant /*at*/, const Leave& leave) {
    if (leave.player == PlayerId::host) return;
    parked_.remove_if([&](const Admission& admission) {
        if (admission.player == leave.player) reject(admission, {Rule::player_left});
        return admission.player == leave.player;
    });
    players_.remove(leave.player);
}

void Match::take(Instant at, const Submit& submit) {
    const Attack& attack = submit.attack();
    const bool is_attack = std::holds_alternative<Attack>(submit.action);
    const bool is_trusted = std::holds_alternative<FromHost>(submit.sender);
    PlayerState* player = players_.find(submit.player());
    if (player != nullptr && !is_trusted) {
        if (attack.number < player->terms.next_attack) return;
        player->terms.next_attack = attack.number + 1;
    }

    const Admission admission = admit(submit, player, {game_, history_, damage_, clock_, epoch_}, at);
    verdicts_.observer().on_arrival(submit, admission);
    if (admission.check) {
        player->floor = {attack.fire, attack.view.time};
        if (is_attack && !is_trusted) player->cooldowns.start(attack, game_);
    } else if (is_attack || player == nullptr) {
        return reject(admission, admission.check.error());
    }

    const bool is_next = !parked_.oldest_view_of(admission.player);
    if (!is_next || !try_to_judge(admission, false)) {
        const auto parked = parked_.park(admission, at + game_.rules.time.max_park);
        if (!parked) reject(admission, parked.error());
    }
    live_.step(players_, parked_);
}

void Match::take(Instant /*at*/, const Commit& commit) {
    PlayerState* player = players_.find(commit.player);
    const Commitment& promise = commit.commitment;
    if (player == nullptr || promise.epoch != epoch_) return;
    if (promise.clock < player->floor.fire || promise.view < player->floor.view) return;
    player->floor = {promise.clock, promise.view};
    player->commits = true;
    live_.step(players_, parked_);
}

void Match::take(Instant /*at*/, const SetHealth& change) {
    if (const auto newest = clock_.newest())
        damage_.set_health(change.entity, change.health, MatchTime::at(*newest));
}

void Match::begin_epoch(const Samples& samples) {
    const Rejection outdated = Rejection::of_numbers(Rule::old_epoch, epoch_, samples.epoch);
    epoch_ = samples.epoch;
    open_tick_.reset();
    parked_.remove_if([&](const Admission& admission) {
        reject(admission, outdated);
        return true;
    });
    players_.forget_times();
    // Clients drop their predictions at a new epoch.
    live_.flag_all(Inexact::new_epoch);
    if (samples.tick > history_.newest_tick()) return;

    // The ticks start over, as at a map change, so nothing from before means anything.
    live_.end_all(outdated);
    history_.clear();
    damage_.clear();
    clock_.reset();
}

void Match::release_parked(Instant at) {
    parked_.release(at, [this](const Admission& admission, bool is_overdue) {
        return try_to_judge(admission, is_overdue);
    });
}

bool Match::try_to_judge(const Admission& admission, bool is_overdue) {
    if (const auto* steer = std::get_if<Steer>(&admission.action))
        return live_.try_steer(admission, *steer, is_overdue);
    if (!is_overdue && awaits_ticks(admission, history_)) return false;

    OpenVerdict verdict(admission.player, admission.attack());
    const auto clamp = clamp_view(admission, game_.rules.time, history_);
    if (!clamp) {
        verdicts_.refuse(verdict, clamp.error());
    } else if (const std::optional<View>& view = *clamp) {
        Admission clamped = admission;
        std::get<Attack>(clamped.action).view = *view;
        verdict.head.used = view->time;
        verdict.head.clamped = true;
        judge(verdict, clamped);
    } else {
        judge(verdict, admission);
    }
    return true;
}

void Match::judge(OpenVerdict verdict, const Admission& admission) {
    verdicts_.observer().on_judging(admission);
    const Attack& attack = admission.attack();
    const auto* ray = std::get_if<RayWeapon>(&game_.weapons[attack.weapon].kind);
    if (ray == nullptr) return live_.launch(verdict, admission);
    if (ray->secret_spread) verdict.head.inexact.set(Inexact::secret_spread);
    verdicts_.add(verdict, judge_shot(attack, admission.seed, game_, history_), admission.arrival);
}

void Match::reject(const Admission& admission, const Rejection& rejection) {
    if (const auto* steer = std::get_if<Steer>(&admission.action))
        return live_.drop_steer(admission.player, *steer);
    verdicts_.refuse({admission.player, admission.attack()}, rejection);
}

PlayerCheckpoint Match::checkpoint_of(PlayerId id) const {
    const PlayerState* player = players_.find(id);
    return {player != nullptr ? std::optional(*player) : std::nullopt, damage_.lives()};
}

void Match::restore(const PlayerCheckpoint& checkpoint) {
    damage_.restore(checkpoint.lives);
    if (!checkpoint.player) return;
    players_.join(checkpoint.player->terms);
    if (PlayerState* player = players_.find(checkpoint.player->terms.player)) *player = *checkpoint.player;
    // A floor that rises lets a swing go on, as a commitment does.
    live_.step(players_, parked_);
}

}  // namespace hantei
