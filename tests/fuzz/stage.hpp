#pragma once

#include <memory>

#include "shared/wire/codec.hpp"
#include "tests/fuzz/fuzz.hpp"

// The scene that the targets share: bodies 1 and 2, close enough for a sword.

namespace hantei::fuzz {

inline constexpr std::uint8_t grunt_rig = 1;
/// Of the arena, rounded up.
inline constexpr std::uint8_t tick_ms = 16;

/// The built-in game with the damage layer, and limits so low that a match is quick to make and to fill.
[[nodiscard]] const std::shared_ptr<const Game>& small_arena();

/// At rest, with every weapon. Nothing if the rig cannot be posed so.
[[nodiscard]] std::optional<Pose> stand(const Game& game, std::uint32_t entity, std::uint8_t rig);

/// From the eye of body 1, or for a move its root, at body 2.
[[nodiscard]] Aim aim_at_second(WeaponIndex weapon);
[[nodiscard]] Attack attack_on_second(AttackNumber number, std::uint8_t weapon, Epoch epoch, MatchTime time);

/// What the library sends must be a message that the library takes.
[[nodiscard]] Message expect_message(Bytes payload, const Game& game);

}  // namespace hantei::fuzz
