#pragma once

#include <glm/geometric.hpp>

#include "tests/bench/arena.hpp"

namespace hantei::bench {

/// A ray in a body's root space, restarted on its bounding sphere, where floats are precise enough.
struct LocalRay {
    glm::vec3 origin, direction;
    /// To the far side of the sphere.
    float length;
};

[[nodiscard]] inline glm::vec3 unrotated(const glm::vec4& unit, const glm::vec3& v) {
    const glm::vec3 axis(unit);
    const glm::vec3 twice = 2.0F * glm::cross(v, axis);
    return v + unit.w * twice + glm::cross(twice, axis);
}

/// Rewinds one body and tests the bones whose own bounding spheres the ray meets. Returns the least distance
/// that `test(ray, a, b, radius)` gives; a miss is the ray's length or more.
template <typename Test>
float cast_at_body(const Arena& arena, const ArenaShot& shot, std::size_t player, float start, float length,
                   Test& test) {
    const FloatPose& from = arena.pose(shot.tick, player);
    const FloatPose& to = arena.pose(shot.tick + 1, player);
    const auto blend = [&](const auto& a, const auto& b) { return a + (b - a) * shot.fraction; };
    const glm::vec4 turn = glm::normalize(
        blend(from.rotation, glm::dot(from.rotation, to.rotation) < 0 ? -to.rotation : to.rotation));
    const glm::vec3 offset = shot.origin - blend(from.position, to.position) + shot.direction * start;
    const LocalRay ray{unrotated(turn, offset), unrotated(turn, shot.direction), length};

    float nearest = length;
    for (std::size_t i = 0; i < capsules_per_player; ++i) {
        const glm::vec3 a = blend(from.ends[i][0], to.ends[i][0]), b = blend(from.ends[i][1], to.ends[i][1]);
        const glm::vec3 middle = (a + b) * 0.5F - ray.origin;
        const float depth = glm::dot(middle, ray.direction);
        const float reach = 0.5F * glm::distance(a, b) + arena.radii[i];
        if (glm::dot(middle, middle) - depth * depth > reach * reach || depth - reach > nearest) continue;
        nearest = std::min(nearest, test(ray, a, b, arena.radii[i]));
    }
    return nearest;
}

/// The loop that every peer but Embree shares: it rewinds only the bodies whose blended bounding sphere the
/// ray meets before the best hit so far.
template <typename Test>
Answer culled_cast(const Arena& arena, const ArenaShot& shot, Test test) {
    const glm::vec4* from = &arena.spheres[shot.tick * arena.players];
    const glm::vec4* to = from + arena.players;
    Answer best;
    for (std::size_t player = 0; player < arena.players; ++player) {
        const glm::vec4 sphere = from[player] + (to[player] - from[player]) * shot.fraction;
        const glm::vec3 centre = glm::vec3(sphere) - shot.origin;
        const float depth = glm::dot(centre, shot.direction);
        if (glm::dot(centre, centre) - depth * depth > sphere.w * sphere.w) continue;
        const float start = std::max(depth - sphere.w, 0.0F);
        const float length = std::min(depth + sphere.w, best.distance_m) - start;
        if (length <= 0) continue;
        const float distance = cast_at_body(arena, shot, player, start, length, test);
        if (distance < length) best = {static_cast<int>(player), start + distance};
    }
    return best;
}

}  // namespace hantei::bench
