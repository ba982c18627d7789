#pragma once

#include "shared/game/weapon.hpp"

// A weapon's values once an attack has filled them in.

namespace hantei {

/// Nothing if the weapon has no such value, as a ray has no speed.
[[nodiscard]] std::optional<double> own_value(const Weapon& weapon, Varied value);

/// What the weapon lets a player's attack have. Nothing if it has no such value.
[[nodiscard]] std::optional<Interval> bounds_of(const Weapon& weapon, Varied value);

/// The attack's value, or else the weapon's, before any charge. Zero if the weapon has no such value.
[[nodiscard]] double chosen_value(const Weapon& weapon, const AttackValues& values, Varied value);

/// The same with the charge applied, which is what is judged.
[[nodiscard]] double judged_value(const Weapon& weapon, const AttackValues& values, Varied value);

/// The charge that counts, which is full if the attack gives none. Zero for a weapon that does not charge.
[[nodiscard]] double charge_ms_of(const Weapon& weapon, const AttackValues& values);

[[nodiscard]] Nanos cooldown_of(const Weapon& weapon, const AttackValues& values);

/// A value that lies outside its bounds, and the end of them that it has passed.
struct OutOfBounds {
    Varied value;
    double found, limit;
};

/// The first value that the weapon's bounds do not allow.
[[nodiscard]] std::optional<OutOfBounds> first_out_of_bounds(const Weapon& weapon,
                                                             const AttackValues& values);
/// The same for a body's narrower bounds, which leave a value without an interval free.
[[nodiscard]] std::optional<OutOfBounds> first_out_of_bounds(const Weapon& weapon, const AttackValues& values,
                                                             const ValueBounds& narrowed);

}  // namespace hantei
