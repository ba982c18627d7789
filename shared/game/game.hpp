#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/game/rules.hpp"
#include "shared/game/weapon.hpp"
#include "shared/history/choose_view.hpp"
#include "shared/world/level.hpp"

namespace hantei {

inline constexpr std::size_t max_weapons = 4096;
inline constexpr std::size_t max_layers = 32;
/// The most rigs, hit groups or materials that a game has. The index 255 means none.
inline constexpr std::size_t max_named = 255;

/// Identifies a baked game: two with the same hash judge alike.
enum class GameHash : std::uint64_t {};

struct HitGroup {
    std::string name;
    double multiplier = 1;
};

struct Material {
    std::string name;
    /// How much of a weapon's `pierce_walls_m` one metre of it uses. Without a value it cannot be pierced.
    std::optional<double> resistance;
    /// Whether it hides bodies. Without a value, it does if no weapon of the game can pierce it.
    std::optional<bool> blocks_sight = std::nullopt;
};

/// Everything that server and clients must agree on. It never changes once loaded.
struct Game {
    std::string name;
    GameHash hash{};
    Rules rules;
    std::vector<std::string> layers;
    std::vector<HitGroup> groups;
    std::vector<Material> materials;
    std::vector<std::string> cooldown_groups;
    std::vector<Rig> rigs;
    std::vector<Weapon> weapons;
    Level level;
};

/// Whether a pose's `weapons` has the bit that this weapon needs.
[[nodiscard]] inline bool holds(std::uint32_t held, WeaponIndex weapon, const Game& game) {
    const auto& slot = game.weapons[weapon].slot;
    return (held >> (slot ? *slot : weapon) & 1) != 0;
}

[[nodiscard]] inline TargetRule targets_of(const Weapon& weapon, const Rules& rules) {
    return weapon.targets.value_or(rules.friendly_fire ? TargetRule::all : TargetRule::enemies);
}

[[nodiscard]] inline HistoryShape history_shape(const Rules& rules) {
    const Duration length = rules.time.tick_rate.duration(rules.time.history);
    // One extra tick because both ends of the span are kept, and one for the tick that is being written.
    return {static_cast<std::size_t>((length.fractions + fractions_per_tick - 1) / fractions_per_tick) + 2,
            rules.max_bodies, rules.time.snapshot_interval(), rules.max_props, rules.max_prop_changes};
}

[[nodiscard]] inline ViewLimits view_limits(const TimeRules& time) {
    return {time.tick_rate.duration(time.max_pair_gap), time.tick_rate.duration(time.max_hold)};
}

}  // namespace hantei
