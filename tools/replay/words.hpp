#pragma once

#include <string>

#include "base/core/number_text.hpp"
#include "shared/game/game.hpp"
#include "shared/judge/ruling.hpp"

// Numbers and names as an explanation prints them.

namespace hantei::words {

/// "1 gap", "2 gaps".
[[nodiscard]] std::string count(std::uint64_t number, const std::string& noun);
/// A time of the match: "12.345 s".
[[nodiscard]] std::string moment(double seconds);
/// "31.2 ms".
[[nodiscard]] std::string span(double seconds);
[[nodiscard]] std::string metres(double length_m);
[[nodiscard]] std::string millimetres(double length_m);
[[nodiscard]] std::string place(const Vec3& point);
[[nodiscard]] std::string body(EntityId entity);

// Each is empty for an index that names nothing in this game.
[[nodiscard]] std::string weapon_name(const Game& game, std::size_t weapon);
/// A box without a name is "box 1", "box 2" and so on.
[[nodiscard]] std::string part_name(const Game& game, std::uint8_t rig, std::uint8_t part);
[[nodiscard]] std::string group_name(const Game& game, std::size_t group);
[[nodiscard]] std::string material_name(const Game& game, std::size_t material);

}  // namespace hantei::words
