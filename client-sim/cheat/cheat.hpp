#pragma once

#include <array>
#include <cstdint>

namespace hantei::sim {

/// What the first player of each match does that an honest one would not. docs/security.md describes each.
enum class Cheat : std::uint8_t {
    none,
    // These go past the rules.
    backtrack,
    rapid_fire,
    forged_origin,
    wall,
    out_of_bounds,
    false_charge,
    spin,
    shrink,
    speed,
    // These take all that the rules leave.
    silence,
    fake_loss,
    delay_pings,
    bank_time,
    overrides,
    fake_lag,
};

/// In the order of the enumerators.
inline constexpr std::array<const char*, 16> cheat_names{
    "none",         "backtrack", "rapid-fire", "forged-origin", "wall",    "out-of-bounds",
    "false-charge", "spin",      "shrink",     "speed",         "silence", "fake-loss",
    "delay-pings",  "bank-time", "overrides",  "fake-lag"};

[[nodiscard]] constexpr const char* name(Cheat cheat) {
    return cheat_names[static_cast<std::size_t>(cheat)];
}

/// Whether it lies about its body, which it can only where players give the poses.
[[nodiscard]] constexpr bool forges_poses(Cheat cheat) {
    return cheat == Cheat::shrink || cheat == Cheat::speed;
}

/// One of the game's own pose flags. It marks a forged pose, so that the simulator knows one that got
/// through.
inline constexpr std::uint16_t forged_flag = 1 << 15;

}  // namespace hantei::sim
