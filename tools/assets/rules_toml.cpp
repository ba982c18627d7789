#include <algorithm>

#include "tools/assets/read_fields.hpp"

namespace hantei {
namespace {

/// The lowest rate of at least 30 a second that divides the tick rate; below 30, every tick.
std::int64_t default_snapshot_hz(std::int64_t tick_hz) {
    for (std::int64_t hz = 30; hz < tick_hz; ++hz) {
        if (tick_hz % hz == 0) return hz;
    }
    return tick_hz;
}

/// Where the default `max_view_age_ms` or `history_ms` would contradict a key that is given, it follows that
/// key instead, and keeps the headroom that the defaults have.
void follow_given_limits(TomlTable& table, TimeRules& time) {
    const TimeRules defaults;
    const auto pair_span = [](const TimeRules& of) { return std::max(of.max_pair_gap, of.max_hold); };
    const bool has_history = table.find("history_ms").has_value();
    if (!table.find("max_view_age_ms")) {
        const Millis least = std::max(time.max_rewind, time.interpolation);
        if (least > time.max_view_age)
            time.max_view_age = std::min(least + defaults.max_view_age - defaults.max_rewind,
                                         Millis(field_limits::view_age_ms));
        if (has_history)
            time.max_view_age = std::min(std::max(time.history - pair_span(time), least), time.max_view_age);
    }
    if (const Millis least = time.max_view_age + pair_span(time); !has_history && least > time.history)
        time.history = least + defaults.history - defaults.max_view_age - pair_span(defaults);
}

}  // namespace

void read_rules(TomlTable table, Rules& rules) {
    read_fields(table, rules);
    table.finish();
}

void read_time_rules(TomlTable table, TimeRules& time) {
    read_fields(table, time);
    if (!table.find("snapshot_hz")) time.snapshot_hz = default_snapshot_hz(time.tick_rate.hz);
    follow_given_limits(table, time);
    table.finish();
}

void read_snapshot_rules(TomlTable table, SnapshotRules& snapshots) {
    read_fields(table, snapshots);
    table.finish();
}

void read_damage_rules(TomlTable table, DamageRules& damage) {
    read_fields(table, damage);
    table.finish();
}

}  // namespace hantei
