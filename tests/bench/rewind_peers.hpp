#pragma once

#include <functional>

#include "tests/bench/arena.hpp"

namespace hantei::bench {

/// Rewinds, and finds the closest hit.
using Contender = std::function<Answer(const Arena&, const ArenaShot&)>;

[[nodiscard]] Contender scalar_contender();
[[nodiscard]] Contender bullet_contender();
/// Builds a scene for each tick of this arena, and answers for no other.
[[nodiscard]] Contender embree_contender(const Arena& arena);
/// The work that Embree needs after each tick: building one such scene.
[[nodiscard]] std::function<void()> embree_rebuild(const Arena& arena);

}  // namespace hantei::bench
