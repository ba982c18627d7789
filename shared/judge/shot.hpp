#pragma once

#include "shared/game/game.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// With the attack's number, it alone decides the pattern of a spread.
enum class SpreadSeed : std::uint64_t {};

/// Judges an attack with a `RayWeapon` against the bodies as its view places them. Reads only.
[[nodiscard]] Ruling judge_shot(const Attack& attack, SpreadSeed seed, const Game& game,
                                const History& history);

}  // namespace hantei
