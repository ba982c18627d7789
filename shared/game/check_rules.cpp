#include <algorithm>

#include "shared/game/checker.hpp"

namespace hantei {
namespace {

using namespace std::chrono_literals;

/// An attack's view stores the ticks to each of its samples in one byte.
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

}  // namespace

void check_rules(const Checker& checker, const Rules& rules) {
    checker.at("rules").fields(rules);
    checker.at("snapshots").fields(rules.snapshots);
    checker.at("damage").fields(rules.damage);
    checker.require(rules.damage.trades == Trades::grace || rules.damage.trade_grace == 0ms,
                    "damage.trade_grace_ms", "has no effect without trades = \"grace\"");
    checker.at("time").fields(rules.time);
    if (!checker.failed()) check_time_agrees(checker.at("time"), rules.time);
}

}  // namespace hantei
