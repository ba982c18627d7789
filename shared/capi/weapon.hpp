#pragma once

#include <vector>

#include "shared/capi/boundary.hpp"
#include "shared/client/live_tracker.hpp"
#include "shared/match/input.hpp"

// Weapons, the values of attacks, and live attacks, to and from the C API's forms.

namespace hantei::capi {

[[nodiscard]] Result<WeaponIndex, Failure> checked_weapon(std::uint32_t weapon, const Game& game);
/// The same for one that must have a charge.
[[nodiscard]] Result<WeaponIndex, Failure> checked_charging(std::uint32_t weapon, const Game& game);
/// The same, but HANTEI_ANY is no weapon.
[[nodiscard]] Result<std::optional<WeaponIndex>, Failure> checked_or_any(std::uint32_t weapon,
                                                                         const Game& game);

[[nodiscard]] Result<AttackValues, Failure> checked(const hantei_values& given, const Weapon& weapon);
/// Null is no bounds.
[[nodiscard]] Result<ValueBounds, Failure> checked(const hantei_bounds* given, const Weapon& weapon);
[[nodiscard]] Result<EndAttacks, Failure> checked(const hantei_end_def* given, const Game& game);

/// With the weapon's own where the attack gave none.
[[nodiscard]] hantei_values to_c(const AttackValues& values, const Weapon& weapon);
[[nodiscard]] hantei_bounds bounds_to_c(const Weapon& weapon);
/// The result refers to the weapon and to `bounds`.
[[nodiscard]] hantei_weapon_info describe_weapon(WeaponIndex index, const Game& game,
                                                 const hantei_bounds& bounds);

/// The body of a `_live_attacks` function.
void list_live_attacks(LiveTracker& tracker, MatchTime time, std::vector<hantei_live_attack>& list,
                       const hantei_live_attack** attacks, std::uint32_t* count);

}  // namespace hantei::capi
