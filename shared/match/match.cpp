#include "shared/match/match.hpp"

namespace hantei {
namespace {

/// Room for a few parked attacks from everyone, besides one player's whole allowance.
std::size_t parking_for(const Rules& rules) {
    return max_parked_per_player + 4 * static_cast<std::size_t>(rules.max_players);
}

/// How long lasting attacks wait for a host that has fallen silent.
Millis wait_for_host(const TimeRules& rules) {
    return std::max(rules.reconnect, rules.history);
}

}  // namespace

Match::Match(const Game& game, VerdictSink sink)
    : game_(game),
      history_(game.rigs, history_shape(game.rules)),
      clock_(game.rules.time),
      damage_layer_(game.rules.damage, game.rules.time.tick_rate, history_),
      announcer_(damage_layer_, [this, sink = std::move(sink)](const Verdict& verdict) {
          if (observer_ != nullptr) observer_->on_verdict(verdict);
          sink(verdict);
      }) {
    ids_.reserve(game.rules.max_players + 1);
    ids_.push_back(PlayerId::host);
    players_.push_back(std::make_unique<Player>(Player{{.player = PlayerId::host}}));
    parked_.reserve(parking_for(game.rules));
    live_.reserve(game.rules.max_live_attacks);
}

bool Match::apply(Instant at, const Samples& samples) {
    if (observer_ != nullptr) observer_->on_samples(at, samples);
    if (samples.epoch < epoch_) return false;
    if (samples.epoch > epoch_) begin_epoch(samples);
    if (const auto newest = clock_.newest(); newest && samples.tick <= *newest) return false;
    if (open_tick_ != samples.tick) {
        open_tick_ = samples.tick;
        open_count_ = 0;
    }
    samples.poses.for_each(game_.rigs, [&](const PoseView& pose) {
        // A body that finds no ring is left out, but the tick must still close.
        if (history_.store(samples.tick, pose) != PoseProblem::duplicate) ++open_count_;
    });
    if (open_count_ < samples.roster_size) return false;

    history_.close(samples.tick);
    clock_.close(samples.tick, at);
    damage_layer_.forget_leavers();
    release_parked(at);
    step_live();
    return true;
}

void Match::apply(Instant at, const MatchCommand& order) {
    if (observer_ != nullptr) observer_->on_command(at, order);
    std::visit([&](const auto& given) { take(at, given); }, order);
}

Instant Match::next_deadline() const {
    Instant deadline = parked_.empty() ? Instant::max() : parked_.front().deadline;
    if (!live_.empty()) deadline = std::min(deadline, clock_.closed_at() + wait_for_host(game_.rules.time));
    return deadline;
}

void Match::wait(Instant at) {
    if (at < next_deadline()) return;
    if (observer_ != nullptr) observer_->on_wait(at);
    release_parked(at);
    // Lasting attacks sit out a pause, but not the loss of the host.
    if (at >= clock_.closed_at() + wait_for_host(game_.rules.time)) {
        for (Live& live : live_) {
            end_early(live,
                      Rejection::of(Rule::host_lost, clock_.silence(at), wait_for_host(game_.rules.time)));
        }
    }
    step_live();
}

std::vector<PlayerId> Match::players() const {
    return {ids_.begin() + 1, ids_.end()};
}

void Match::take(Instant /*at*/, const Join& join) {
    if (Player* known = find(join.player)) {
        known->terms = join;
    } else if (players_.size() <= game_.rules.max_players) {
        const auto place = ids_.insert(std::lower_bound(ids_.begin(), ids_.end(), join.player), join.player);
        players_.insert(players_.begin() + (place - ids_.begin()), std::make_unique<Player>(Player{join}));
    }
}

void Match::take(Instant /*at*/, const Leave& leave) {
    if (leave.player == PlayerId::host) return;
    const auto is_leavers = [&](const Accepted& accepted) { return accepted.player == leave.player; };
    for (const Accepted& accepted : parked_) {
        if (is_leavers(accepted)) give_up(accepted, {Rule::player_left});
    }
    std::erase_if(parked_, is_leavers);
    std::erase(ids_, leave.player);
    std::erase_if(players_, [&](const auto& player) { return player->terms.player == leave.player; });
}

void Match::take(Instant /*at*/, const Commit& commit) {
    Player* player = find(commit.player);
    const Commitment& promise = commit.commitment;
    if (player == nullptr || promise.epoch != epoch_) return;
    if (promise.clock < player->floor.fire || promise.view < player->floor.view) return;
    player->floor = {promise.clock, promise.view};
    player->commits = true;
    step_live();
}

void Match::take(Instant /*at*/, const SetHealth& order) {
    if (const auto newest = clock_.newest())
        damage_layer_.set_health(order.entity, order.health, MatchTime::at(*newest));
}

void Match::begin_epoch(const Samples& samples) {
    const Rejection outdated = Rejection::of_numbers(Rule::old_epoch, epoch_, samples.epoch);
    epoch_ = samples.epoch;
    open_tick_.reset();
    for (const Accepted& accepted : parked_) {
        give_up(accepted, outdated);
    }
    parked_.clear();
    for (const auto& player : players_) {
        player->floor = {};
        player->cooldowns.clear();
        player->parked = 0;
    }
    // Clients drop their predictions at a new epoch.
    for (Live& live : live_) {
        live.the_case.head.inexact = true;
    }
    if (samples.tick > history_.newest_tick()) return;

    // The ticks start over, as at a map change, so nothing from before means anything.
    for (Live& live : live_) {
        end_early(live, outdated);
    }
    live_.clear();
    history_.clear();
    damage_layer_.clear();
    clock_.reset();
}

Match::Player* Match::find(PlayerId player) {
    const auto place = std::lower_bound(ids_.begin(), ids_.end(), player);
    return place != ids_.end() && *place == player ? players_[place - ids_.begin()].get() : nullptr;
}

}  // namespace hantei
