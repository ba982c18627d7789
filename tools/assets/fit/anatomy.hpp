#pragma once

#include <string_view>

#include "tools/assets/character/character.hpp"

namespace hantei {

/// A left part comes just before its right one.
enum class BodyPart : std::uint8_t {
    head,
    torso,
    left_arm,
    right_arm,
    left_hand,
    right_hand,
    left_leg,
    right_leg,
    left_foot,
    right_foot
};
inline constexpr std::size_t body_part_count = 10;

/// One bit per part.
using PartSet = std::uint16_t;

[[nodiscard]] constexpr PartSet set_of(BodyPart part) {
    return static_cast<PartSet>(1U << static_cast<unsigned>(part));
}

/// As the enum spells it.
[[nodiscard]] std::string_view name_of(BodyPart part);

/// The hit groups that a game has by default.
inline constexpr std::array<std::string_view, 4> default_groups{"head", "torso", "arm", "leg"};
/// Index into `default_groups`.
[[nodiscard]] std::uint8_t group_of(BodyPart part);

/// The part that each node moves. Names decide; what no name gives is found from the shape at rest.
[[nodiscard]] std::vector<BodyPart> guess_anatomy(const Character& character);

}  // namespace hantei
