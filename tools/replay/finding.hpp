#pragma once

#include "tools/replay/attack_record.hpp"

namespace hantei {

/// An attack's outcome as a person would call it. The API says `blocked` of any shot that ends in a wall,
/// even one that had passed its target by then.
enum class Finding : std::uint8_t { hit, near_miss, miss, blocked, refused, pending };

/// A miss by no more than this is a near miss.
inline constexpr double near_miss_m = 0.5;

[[nodiscard]] const char* name(Finding finding);

// All of these need the record's analysis.
[[nodiscard]] Finding finding_of(const AttackRecord& record);
/// Whether an attack that hit nobody is better told by its blast than by its path.
[[nodiscard]] bool is_about_blast(const AttackRecord& record);
/// The first body that the attack hit, or else the one that it was aimed at. `none` if there is no such body.
[[nodiscard]] EntityId target_of(const AttackRecord& record);

}  // namespace hantei
