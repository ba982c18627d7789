#include <algorithm>

#include "shared/game/checker.hpp"

namespace hantei {
namespace {

using namespace std::chrono_literals;

/// A view counts the ticks to its samples in one byte.
constexpr std::int64_t max_placement_ticks = 255;

/// The shortest whole number of milliseconds that holds one period.
Millis period(std::int64_t hz) {
    return Millis((1000 + hz - 1) / hz);
}

void at_least(const Checker& checker, std::string_view key, Millis value, Millis least,
              std::string_view why) {
    checker.require(value >= least, key,
                    "must be at least " + std::to_string(least.count()) + " (" + std::string(why) +
                        "), not " + std::to_string(value.count()));
}

void check_time_ranges(const Checker& checker, const TimeRules& time) {
    checker.range("tick_hz", static_cast<double>(time.tick_rate.hz), 1, max_tick_hz);
    checker.range("snapshot_hz", static_cast<double>(time.snapshot_hz), 1, max_tick_hz);
    checker.range("packet_hz", static_cast<double>(time.packet_hz), 1, max_tick_hz);
    checker.range("history_ms", time.history, 1ms, 30s);
    checker.range("interpolation_ms", time.interpolation, 1ms, 5s);
    checker.range("max_rewind_ms", time.max_rewind, 0ms, 10s);
    checker.range("rewind_margin_ms", time.rewind_margin, 0ms, 5s);
    checker.range("max_view_age_ms", time.max_view_age, 1ms, 10s);
    checker.range("max_future_ms", time.max_future, 0ms, 5s);
    checker.range("max_park_ms", time.max_park, 0ms, 5s);
    checker.range("max_stall_ms", time.max_stall, 1ms, 5s);
    checker.range("max_pair_gap_ms", time.max_pair_gap, 1ms, 5s);
    checker.range("max_hold_ms", time.max_hold, 0ms, 5s);
    checker.range("reconnect_ms", time.reconnect, 0ms, 1h);
    checker.range("handover_ms", time.handover, 1ms, 1min);
}

void check_snapshot_rate(const Checker& checker, const TimeRules& time) {
    std::string rates;
    for (std::int64_t rate = time.tick_rate.hz, listed = 0; rate >= 1 && listed < 3; --rate) {
        if (time.tick_rate.hz % rate == 0) rates += (listed++ == 0 ? "" : " or ") + std::to_string(rate);
    }
    checker.require(time.tick_rate.hz % time.snapshot_hz == 0, "snapshot_hz",
                    "must divide tick_hz, as " + rates + " does, not " + std::to_string(time.snapshot_hz));
}

void check_placement_span(const Checker& checker, std::string_view key, Millis span, TickRate rate) {
    const Millis most(max_placement_ticks * 1000 / rate.hz);
    checker.require(span <= most, key,
                    "must be at most " + std::to_string(most.count()) + " (" +
                        std::to_string(max_placement_ticks) + " ticks), not " + std::to_string(span.count()));
}

void check_time_agrees(const Checker& checker, const TimeRules& time) {
    check_snapshot_rate(checker, time);
    const Millis snapshot = period(time.snapshot_hz);
    at_least(checker, "interpolation_ms", time.interpolation, snapshot, "one snapshot interval");
    at_least(checker, "max_pair_gap_ms", time.max_pair_gap, snapshot, "one snapshot interval");
    at_least(checker, "max_stall_ms", time.max_stall, period(time.tick_rate.hz), "one tick");
    at_least(checker, "handover_ms", time.handover, period(time.packet_hz), "one packet interval");
    check_placement_span(checker, "max_pair_gap_ms", time.max_pair_gap, time.tick_rate);
    check_placement_span(checker, "max_hold_ms", time.max_hold, time.tick_rate);
    // Zero is the way to turn rewinding off. Any other cap below the delay would clamp every honest attack.
    if (time.max_rewind != 0ms) {
        at_least(checker, "max_rewind_ms", time.max_rewind, time.interpolation, "interpolation_ms");
    }
    at_least(checker, "max_view_age_ms", time.max_view_age, time.max_rewind, "max_rewind_ms");
    at_least(checker, "max_view_age_ms", time.max_view_age, time.interpolation, "interpolation_ms");
    at_least(checker, "history_ms", time.history,
             time.max_view_age + std::max(time.max_pair_gap, time.max_hold),
             "max_view_age_ms plus the larger of max_pair_gap_ms and max_hold_ms");
}

void check_damage(const Checker& checker, const DamageRules& damage) {
    checker.range("health", damage.health, 0.001, 1e9);
    checker.require(damage.trades <= Trades::grace, "trades", "must be off, fired_before_death or grace");
    checker.range("trade_grace_ms", damage.trade_grace, 0ms, 5s);
    checker.require(damage.trades == Trades::grace || damage.trade_grace == 0ms, "trade_grace_ms",
                    "has no effect without trades = \"grace\"");
    checker.range("respawn_ms", damage.respawn, 0ms, 1h);
}

}  // namespace

void check_rules(const Checker& checker, const Rules& rules) {
    const Checker general = checker.at("rules");
    general.range("origin_tolerance_m", rules.origin_tolerance_m, 0, 1000);
    general.require(rules.audience <= Audience::host, "audience", "must be everyone, involved or host");
    general.range("max_players", rules.max_players, 1, player_limit);
    general.range("max_bodies", rules.max_bodies, 1, body_limit);
    general.range("max_live_attacks", rules.max_live_attacks, 1, live_attack_limit);
    check_damage(checker.at("damage"), rules.damage);
    check_time_ranges(checker.at("time"), rules.time);
    if (!checker.failed()) check_time_agrees(checker.at("time"), rules.time);
}

}  // namespace hantei
