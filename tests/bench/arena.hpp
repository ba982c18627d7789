#pragma once

#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"

namespace hantei::bench {

inline constexpr std::size_t capsules_per_player = 19;
inline constexpr std::int64_t arena_tick_hz = 64;
/// Enough to rewind 200 ms from the newest.
inline constexpr std::size_t arena_ticks = 14;
inline constexpr float shot_range_m = 100;

/// A pose as the peers get it: decoded ahead of time, at no charge.
struct FloatPose {
    glm::vec3 position;
    /// A quaternion: x, y, z, w.
    glm::vec4 rotation;
    /// In root space.
    std::array<std::array<glm::vec3, 2>, capsules_per_player> ends;
};

/// One shot, in Hantei's form and in the peers'.
struct ArenaShot {
    MatchTime time;
    Aim aim;
    std::uint32_t tick;
    float fraction;
    glm::vec3 origin, direction;
};

/// The closest hit. Player -1 is a miss.
struct Answer {
    int player = -1;
    float distance_m = shot_range_m;
};

/// One humanoid rig and one rifle, with no level.
[[nodiscard]] Game arena_game(std::size_t players);

/// Players who run in a square with a side of 100 m x sqrt(players / 100), and shots at them from 3 to 60 m.
/// Half are aimed at a bone and half just past a body. Each rewinds its own 0 to 200 ms.
struct Arena {
    /// The game must outlive it.
    Arena(const Game& rules, std::size_t shot_count, std::uint64_t seed);

    [[nodiscard]] const FloatPose& pose(std::size_t tick, std::size_t player) const {
        return poses[tick * players + player];
    }

    const Game* game;
    std::size_t players;
    History history;
    std::array<float, capsules_per_player> radii{};
    std::vector<FloatPose> poses;
    /// Around each pose: its centre, then its radius. In the same order.
    std::vector<glm::vec4> spheres;
    std::vector<ArenaShot> shots;
};

}  // namespace hantei::bench
