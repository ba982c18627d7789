#pragma once

#include <string>

#include "base/core/number_text.hpp"
#include "shared/game/game.hpp"
#include "shared/judge/ruling.hpp"
#include "shared/match/player.hpp"

// Numbers and names as an explanation prints them.

namespace hantei::words {

/// "1 gap", "2 gaps".
[[nodiscard]] std::string count(std::uint64_t number, const std::string& noun);
/// A time of the match: "12.345 s".
[[nodiscard]] std::string moment(double seconds);
/// "31.2 ms", or from ten seconds on "12.3 s".
[[nodiscard]] std::string span(double seconds);
[[nodiscard]] std::string metres(double length_m);
[[nodiscard]] std::string millimetres(double length_m);
/// In millimetres below a metre.
[[nodiscard]] std::string distance(double length_m);
/// "2026-03-01 18:04:59 UTC".
[[nodiscard]] std::string date(double unix_s);
[[nodiscard]] std::string place(const Vec3& point);
[[nodiscard]] std::string body(EntityId entity);
/// "player 3", or "the host".
[[nodiscard]] std::string player(PlayerId id);
/// "Ada (player 3)" for a display name and "player 3", or only the latter if the name is empty.
[[nodiscard]] std::string named(const std::string& name, const std::string& id);
/// The same to begin a line: "Ada (player 3)" or "Player 3".
[[nodiscard]] std::string title(const std::string& name, const std::string& id);
/// "the floor", "the ceiling" or "a wall", for a contact with the level.
[[nodiscard]] std::string surface(const Contact& contact);
/// One of an attack's values, with the digits that tell it from the next float.
[[nodiscard]] std::string figure(double value);
[[nodiscard]] std::string capitalised(std::string text);

// Each is empty for an index that names nothing in this game.
[[nodiscard]] std::string weapon_name(const Game& game, std::size_t weapon);
/// A box without a name is "box 1", "box 2" and so on.
[[nodiscard]] std::string part_name(const Game& game, std::uint8_t rig, std::uint8_t part);
[[nodiscard]] std::string group_name(const Game& game, std::size_t group);
[[nodiscard]] std::string material_name(const Game& game, std::size_t material);

}  // namespace hantei::words
