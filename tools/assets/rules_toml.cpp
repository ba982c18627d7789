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

}  // namespace

void read_rules(TomlTable table, Rules& rules) {
    read_fields(table, rules);
    table.finish();
}

void read_time_rules(TomlTable table, TimeRules& time) {
    read_fields(table, time);
    if (!table.find("snapshot_hz")) time.snapshot_hz = default_snapshot_hz(time.tick_rate.hz);
    table.finish();
}

void read_damage_rules(TomlTable table, DamageRules& damage) {
    read_fields(table, damage);
    table.finish();
}

}  // namespace hantei
