#include "client-sim/match/player.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double mean_s_between_hitches = 5;
/// No two screens refresh at quite the same rate.
constexpr double rate_spread = 0.002;
/// Games stop predicting further ahead than about this.
constexpr Millis max_lead{250};

}  // namespace

Player::Player(Stage& stage, hantei_player id)
    : Peer(stage, id, stage.options.link, stage.scenario.trace ? &*stage.scenario.trace : nullptr,
           id % 2 == 1 ? stage.options.drift_ppm : -stage.options.drift_ppm),
      id_(id),
      dice_(stage.dice(RandomStream::frames, id)),
      rejoins_(stage.dice(RandomStream::rejoins, id)),
      period_(from_seconds(dice_.between(1, 1 + rate_spread) / stage.options.fps)),
      next_frame_(stage.now() + from_seconds(dice_.unit() / stage.options.fps)) {
    stage.scheduler.at(next_frame_, [this] { run_frame(); });
    plan_rejoin();
    go_behind_nat();
}

void Player::plan_rejoin() {
    const std::optional<double>& mean_s = stage_.options.rejoin_s;
    if (!mean_s) return;
    stage_.scheduler.at(stage_.now() + from_seconds(*mean_s * rejoins_.between(0.5, 1.5)), [this] {
        if (stage_.is_playing) {
            ++stage_.run.report.rejoins;
            rejoin();
        }
        plan_rejoin();
    });
}

Nanos Player::uplink() {
    return std::min<Nanos>(link().one_way(), max_lead);
}

void Player::run_frame() {
    if (stage_.is_playing && !stage_.options.is_virtual)
        stage_.run.report.lag_ms.add(to_ms(stage_.now() - next_frame_));
    frame();
    Instant resume = stage_.now();
    if (stage_.options.hitch_ms > 0 && dice_.chance(to_seconds(period_) / mean_s_between_hitches)) {
        resume += from_ms(stage_.options.hitch_ms);
        link().stall_until(resume);
    }
    // Frames that were missed are not made up.
    next_frame_ += period_ * ((resume - next_frame_) / period_ + 1);
    stage_.scheduler.at(next_frame_, [this] { run_frame(); });
}

}  // namespace hantei::sim
