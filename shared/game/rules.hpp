#pragma once

#include <cstdint>
#include <optional>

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

/// Which bodies a player is told of, besides those that always matter to it.
enum class RelevanceRule : std::uint8_t {
    everyone,
    distance,
    /// Those that it may see before a later snapshot could tell it of them.
    sight,
};

/// What players are sent of the bodies: the [snapshots] table of game.toml.
struct SnapshotRules {
    /// The furthest that a capsule's end may lie from where the game gave it. Zero is as near as 16 bits
    /// allow.
    double precision_m = 0.01;
    /// For each player, in thousands of bytes for each second of match time.
    std::uint32_t budget_kb_per_s = 256;
    RelevanceRule relevance = RelevanceRule::sight;
    /// Nothing further away is relevant. Without it, `distance` uses `default_distance_m` and `sight` no
    /// limit.
    std::optional<double> distance_m;
    /// With `sight`, a body this near is relevant through any wall.
    double earshot_m = 5;
    /// How far a third-person camera can be from the eye.
    double camera_m = 0;
    /// Added to the time that a snapshot takes to be drawn, which the match measures.
    Millis look_ahead{0};

    static constexpr double default_distance_m = 100;
};

struct Rules {
    TimeRules time;
    SnapshotRules snapshots;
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
