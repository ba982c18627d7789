#include "client-sim/match/dodger.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// It minds the enemies that are this near.
constexpr double threat_m = 4;
/// It rolls between these times, from the middle of the claw's active window.
constexpr double earliest_ms = -150, latest_ms = 100, cheaters_latest_ms = 350;
/// What a game might put on the wire for one frame's input.
constexpr std::size_t input_bytes = 24;

}  // namespace

Dodger::Dodger(Stage& stage, Host& host, Link& link, hantei_entity body, bool is_cheater)
    : stage_(stage),
      host_(host),
      link_(link),
      body_(body),
      is_cheater_(is_cheater),
      dice_(stage.dice(RandomStream::dodges, body)) {}

void Dodger::notice_wind_ups(const Look& look) {
    const Sighting* self = look.find(body_);
    const auto [from, to] = active_span(stage_.scenario.game->weapons[stage_.scenario.claw.value()]);
    const std::set<hantei_entity> before = std::exchange(clawing_, {});
    for (const Sighting& enemy : look.sightings) {
        if (!enemy.status.has(clawing_flag)) continue;
        clawing_.insert(enemy.entity);
        if (before.contains(enemy.entity) || planned_ || self == nullptr ||
            glm::distance(enemy.root.position, self->root.position) > threat_m)
            continue;
        const double error_ms = dice_.between(earliest_ms, is_cheater_ ? cheaters_latest_ms : latest_ms);
        planned_ = look.view + ticks(to_ms(from + to) / 2 + error_ms);
    }
}

void Dodger::see(const Look& look, const OwnTime& time) {
    notice_wind_ups(look);
    if (planned_ && look.view >= std::max(*planned_, rolls_until_)) {
        planned_.reset();
        rolls_until_ = look.view + ticks(to_ms(roll_duration));
        ++roll_count_;
        stage_.dodge_meter.rolled(body_, {look.view, time.predicted, is_cheater_});
    }
    if (look.view < rolls_until_)
        link_.send_up(input_bytes, [this, number = roll_count_] { host_.roll(body_, number); });
}

}  // namespace hantei::sim
