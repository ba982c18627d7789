#pragma once

#include "shared/game/game.hpp"
#include "shared/judge/attacker.hpp"
#include "shared/judge/ruling.hpp"

namespace hantei {

/// The seed of a weapon's spread. It and the attack's number alone decide the pattern.
enum class SpreadSeed : std::uint64_t {};

using Pellets = FixedVector<FixedDirection, max_pellets>;

/// Where each pellet of a ray or a projectile flies: the attack's own `pellets`, or else the weapon's, spread
/// evenly over its cone. About the aim, the pattern depends on the seed and the attack's number alone.
[[nodiscard]] Pellets pellet_directions(const Attack& attack, SpreadSeed seed, const Weapon& weapon);

/// Judges a ray or an explosion, at one instant, against the bodies as its view places them. Reads only.
[[nodiscard]] Ruling judge_shot(const Attack& attack, const Attacker& attacker, SpreadSeed seed,
                                const Game& game, const History& history);

}  // namespace hantei
