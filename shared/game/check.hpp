#pragma once

#include <string>

#include "base/core/result.hpp"
#include "shared/game/game.hpp"

namespace hantei {

inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::size_t max_sets_per_rig = 16;
inline constexpr std::int64_t max_tick_hz = 1000;
// The most that a game's own limits can be.
inline constexpr std::uint32_t player_limit = 1024;
inline constexpr std::uint32_t body_limit = 4096;
inline constexpr std::uint32_t live_attack_limit = 4096;
inline constexpr std::uint32_t prop_limit = 16384, prop_change_limit = 262144;
/// The longest life of a swing or a hazard.
inline constexpr Millis max_attack_duration{60'000};
inline constexpr double max_reach_m = 250;
inline constexpr double max_speed_mps = 10'000;
inline constexpr double max_bone_share = 100;
/// The limit on one match's pose history, counted as if every body had the game's largest rig.
inline constexpr std::size_t max_history_bytes = std::size_t{1} << 30;

/// What is wrong with a game.
struct GameProblem {
    /// The key as game.toml spells it, such as "weapons[2].range_m".
    std::string key;
    /// The rule that the value breaks, such as "must be from 0 to 1, not 2".
    std::string message;
};

/// Fails with the first problem. Baker and loader both call this, so the rest of Hantei trusts every
/// range and index in a game.
Result<void, GameProblem> check(const Game& game);

/// Checks one rig, with keys relative to it. Only the game's groups, layers and materials are read.
Result<void, GameProblem> check(const Rig& rig, const Game& game);

}  // namespace hantei
