#include "shared/game/check.hpp"
#include "tools/assets/sections.hpp"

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
    table.read("max_players", rules.max_players, 1, player_limit);
    table.read("max_bodies", rules.max_bodies, 1, body_limit);
    table.read("max_live_attacks", rules.max_live_attacks, 1, live_attack_limit);
    table.read("origin_tolerance_m", rules.origin_tolerance_m);
    table.read("friendly_fire", rules.friendly_fire);
    table.read("audience", rules.audience, {"everyone", "involved", "host"});
    table.finish();
}

void read_time_rules(TomlTable table, TimeRules& time) {
    table.read("tick_hz", time.tick_rate.hz, 1, max_tick_hz);
    time.snapshot_hz = default_snapshot_hz(time.tick_rate.hz);
    table.read("snapshot_hz", time.snapshot_hz);
    table.read("packet_hz", time.packet_hz);
    table.read("history_ms", time.history);
    table.read("interpolation_ms", time.interpolation);
    table.read("max_rewind_ms", time.max_rewind);
    table.read("rewind_margin_ms", time.rewind_margin);
    table.read("max_view_age_ms", time.max_view_age);
    table.read("max_future_ms", time.max_future);
    table.read("max_park_ms", time.max_park);
    table.read("max_stall_ms", time.max_stall);
    table.read("max_pair_gap_ms", time.max_pair_gap);
    table.read("max_hold_ms", time.max_hold);
    table.read("reconnect_ms", time.reconnect);
    table.read("handover_ms", time.handover);
    table.finish();
}

void read_damage_rules(TomlTable table, DamageRules& damage) {
    table.read("enabled", damage.enabled);
    table.read("health", damage.health);
    table.read("trades", damage.trades, {"off", "fired_before_death", "grace"});
    table.read("trade_grace_ms", damage.trade_grace);
    table.read("respawn_ms", damage.respawn);
    table.finish();
}

}  // namespace hantei
