#pragma once

#include <array>
#include <cstdint>

namespace hantei::golden {

inline constexpr std::array kind_names{"ray",    "projectile", "blade", "hazard",
                                       "bullet", "bouncer",    "arrow", "move"};

struct Summary {
    /// Of every field of every launch and verdict, in order; then of the snapshots' bits, and what a client
    /// makes of them.
    std::uint64_t hash = 0;
    /// The same before the snapshots, which a change of the wire alone leaves as it is.
    std::uint64_t verdict_hash = 0;
    /// By kind of attack, and then by `hantei_outcome`.
    std::array<std::array<std::uint64_t, 6>, kind_names.size()> verdicts{};
    std::uint64_t contacts = 0, launches = 0;
    /// Of the contacts: bullets through walls, and bounces and rests of the frag.
    std::uint64_t piercings = 0, bounces = 0, rests = 0;
    std::uint64_t coded_bytes = 0, drawn_bodies = 0;
};

/// Call it first. A host draws the generation of its props from libsodium, and every snapshot's bits hold
/// that.
void fix_system_randomness();

/// Plays the match of `play_snapshots`, and adds what its player gets to the summary.
void add_snapshots(const char* game_path, Summary& summary);

/// Plays an embedded match of the built-in game, through the C API alone, until each kind of attack has had
/// this many verdicts (the bouncing kind a quarter), and then calls `add_snapshots`. Its inputs come from
/// integers, so only the library's arithmetic can vary. Throws if a call fails.
[[nodiscard]] Summary play(const char* game_path, std::uint64_t verdicts_per_kind);

}  // namespace hantei::golden
