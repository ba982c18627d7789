#pragma once

#include <cstdint>

#include "shared/history/time.hpp"

namespace hantei {

/// The rates and time limits of lag compensation: the [time] table of game.toml.
struct TimeRules {
    TickRate tick_rate{64};
    /// How many ticks a second clients are sent. It divides the tick rate.
    std::int64_t snapshot_hz = 32;
    /// How many packets a second a player sends, besides one at once per attack.
    std::int64_t packet_hz = 30;
    Millis history{1000};
    /// How far behind the newest snapshot clients draw.
    Millis interpolation{50};
    /// A rewind is clamped to min(max_rewind, smoothed RTT + interpolation + rewind_margin).
    Millis max_rewind{250};
    Millis rewind_margin{60};
    /// An attack whose view is older than this on arrival is refused.
    Millis max_view_age{500};
    /// An attack whose fire time is further ahead than this is refused.
    Millis max_future{50};
    /// How long an attack waits for its view's tick to close.
    Millis max_park{50};
    /// How far the match's clock runs past the newest closed tick. A host that is later has stalled.
    Millis max_stall{100};
    Millis max_pair_gap{150};
    Millis max_hold{100};
    /// How long a player's attack numbers and verdicts wait for a reconnect.
    Millis reconnect{30'000};
    /// In a standalone match: how long an owner can be silent before its other bodies pass to another.
    Millis handover{1000};
    /// How early a shot may be that a host relays for a client with no Hantei code. The long-run rate of fire
    /// is kept.
    Millis cooldown_slack{40};

    [[nodiscard]] std::int64_t snapshot_interval() const { return tick_rate.hz / snapshot_hz; }
};

/// Who is sent a verdict. The host and the attacker always are.
enum class Audience : std::uint8_t {
    everyone,
    /// Observers, and the owners of the bodies that the attack touched.
    involved,
    /// Only observers, and the attacker is told only the outcome.
    host,
};

/// Whether an attack still counts when its attacker was killed before it arrived.
enum class Trades : std::uint8_t {
    off,
    fired_before_death,
    /// An attack counts if it was fired before the death, or within `trade_grace` after it.
    grace,
};

/// The optional layer that turns hits into health and death.
struct DamageRules {
    bool enabled = false;
    double health = 100;
    Trades trades = Trades::fired_before_death;
    Millis trade_grace{0};
    /// In a standalone match: how long the dead wait for a new life.
    Millis respawn{3000};
};

struct Rules {
    TimeRules time;
    /// An origin may lie this far from the eye, besides what the body could have moved.
    double origin_tolerance_m = 0.5;
    /// Without it, attacks pass through the attacker's team.
    bool friendly_fire = false;
    Audience audience = Audience::everyone;
    DamageRules damage;
    /// The limit counts observers too.
    std::uint32_t max_players = 64;
    std::uint32_t max_bodies = 128;
    /// The limit on live projectiles, swings and hazards in one match.
    std::uint32_t max_live_attacks = 512;
    /// The limits on props, and on how often they are moved, changed or removed within the history.
    std::uint32_t max_props = 4096;
    std::uint32_t max_prop_changes = 8192;
};

}  // namespace hantei
