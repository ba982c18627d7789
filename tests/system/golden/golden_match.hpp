#pragma once

#include <array>
#include <cstdint>

namespace hantei::golden {

inline constexpr std::array kind_names{"ray", "projectile", "blade", "hazard"};

struct Summary {
    /// Of every field of every verdict, in order.
    std::uint64_t hash = 0;
    /// By kind of attack, and then by `hantei_outcome`.
    std::array<std::array<std::uint64_t, 6>, kind_names.size()> verdicts{};
    std::uint64_t contacts = 0;
};

/// Plays an embedded match of the built-in game, through the C API alone, until each kind of attack has had
/// this many verdicts. Its inputs come from integers, so only the library's arithmetic can vary. Throws if a
/// call fails.
[[nodiscard]] Summary play(const char* game_path, std::uint64_t verdicts_per_kind);

}  // namespace hantei::golden
