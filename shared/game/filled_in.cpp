#include "shared/game/filled_in.hpp"

#include <cmath>

namespace hantei {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

std::optional<double> own_range(const Weapon& weapon) {
    if (const auto* ray = std::get_if<RayWeapon>(&weapon.kind)) return ray->range_m;
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind)) return projectile->range_m;
    const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind);
    return hazard != nullptr && hazard->range_m > 0 ? std::optional(hazard->range_m) : std::nullopt;
}

std::optional<OutOfBounds> outside(Varied value, double found, const Interval& allowed) {
    // The length of a vector of floats is a few roundings away from the length that the game meant.
    const double lenient =
        value == Varied::added_speed_mps
            ? std::clamp(std::clamp(found, allowed.low, allowed.high), found * (1 - 1e-6), found * (1 + 1e-6))
            : found;
    if (allowed.contains(lenient)) return std::nullopt;
    return OutOfBounds{value, found, found < allowed.low ? allowed.low : allowed.high};
}

}  // namespace

std::optional<double> own_value(const Weapon& weapon, Varied value) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    const auto only_if = [](bool has, double own) { return has ? std::optional(own) : std::nullopt; };
    switch (value) {
        case Varied::spread_degrees: {
            const auto pellets = pellet_rules(weapon);
            return pellets ? std::optional(pellets->spread_degrees) : std::nullopt;
        }
        case Varied::speed_mps:
            return projectile != nullptr ? std::optional(projectile->speed_mps) : std::nullopt;
        case Varied::range_m: return own_range(weapon);
        case Varied::damage_scale: return 1;
        case Varied::play_rate: return only_if(std::holds_alternative<MeleeWeapon>(weapon.kind), 1);
        case Varied::cooldown_ms: return Milliseconds(weapon.cooldown).count();
        case Varied::added_speed_mps: return only_if(projectile != nullptr, 0);
    }
    return std::nullopt;
}

std::optional<Interval> bounds_of(const Weapon& weapon, Varied value) {
    if (weapon.bounds && (*weapon.bounds)[value]) return (*weapon.bounds)[value];
    const auto own = own_value(weapon, value);
    return own ? std::optional(Interval{*own, *own}) : std::nullopt;
}

double chosen_value(const Weapon& weapon, const AttackValues& values, Varied value) {
    const auto own = own_value(weapon, value);
    return own ? values.find(value).value_or(*own) : 0;
}

double judged_value(const Weapon& weapon, const AttackValues& values, Varied value) {
    const double chosen = chosen_value(weapon, values, value);
    if (!weapon.charge) return chosen;
    const Charge& charge = *weapon.charge;
    const double least = value == Varied::speed_mps      ? charge.speed_share
                         : value == Varied::range_m      ? charge.range_share
                         : value == Varied::damage_scale ? charge.damage_share
                                                         : 1;
    const double lacking = 1 - charge_ms_of(weapon, values) / static_cast<double>(charge.full.count());
    return chosen * (1 - (1 - least) * lacking);
}

double charge_ms_of(const Weapon& weapon, const AttackValues& values) {
    const double full_ms = weapon.charge ? static_cast<double>(weapon.charge->full.count()) : 0;
    return values.charge_ms == AttackValues::not_given ? full_ms
                                                       : std::min<double>(values.charge_ms, full_ms);
}

Nanos cooldown_of(const Weapon& weapon, const AttackValues& values) {
    const auto given_ms = values.find(Varied::cooldown_ms);
    return given_ms ? Nanos(std::llround(*given_ms * 1e6)) : weapon.cooldown;
}

std::optional<OutOfBounds> first_out_of_bounds(const Weapon& weapon, const AttackValues& values) {
    if (values == AttackValues{}) return std::nullopt;
    for (const Varied value : all_varied) {
        const auto given = values.find(value);
        const Interval allowed = bounds_of(weapon, value).value_or(Interval{});
        if (const auto fault = given ? outside(value, *given, allowed) : std::nullopt) return fault;
    }
    return std::nullopt;
}

std::optional<OutOfBounds> first_out_of_bounds(const Weapon& weapon, const AttackValues& values,
                                               const ValueBounds& narrowed) {
    for (const Varied value : all_varied) {
        if (!narrowed[value]) continue;
        if (const auto fault = outside(value, chosen_value(weapon, values, value), *narrowed[value]))
            return fault;
    }
    return std::nullopt;
}

}  // namespace hantei
