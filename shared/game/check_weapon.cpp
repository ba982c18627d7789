#include "base/core/number_text.hpp"
#include "shared/game/checker.hpp"
#include "shared/game/filled_in.hpp"

namespace hantei {
namespace {

/// The weapons that have a value which others lack.
std::string owners_of(Varied value) {
    switch (value) {
        case Varied::spread_degrees: return "a ray or a projectile";
        case Varied::range_m: return "a weapon with a range_m";
        case Varied::play_rate: return "a melee weapon";
        default: return "a projectile";
    }
}

void check_bounds(const Checker& bounds, const Weapon& weapon) {
    for (const Varied value : all_varied) {
        const auto& interval = (*weapon.bounds)[value];
        if (!interval) continue;
        const auto own = own_value(weapon, value);
        bounds.require(own.has_value(), name(value), "only " + owners_of(value) + " has this value to vary");
        const Interval limits = limits_of(value);
        bounds.range(name(value), interval->low, limits.low, limits.high);
        bounds.range(name(value), interval->high, limits.low, limits.high);
        if (!own || interval->contains(*own)) continue;
        bounds.require(false, name(value), "must include the weapon's own value, " + number_text(*own));
    }
}

void check_charge(const Checker& charge, const Weapon& weapon) {
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    charge.require(weapon.charge->speed_share == 1 || projectile != nullptr, "speed_share",
                   "only a projectile has a speed");
    charge.require(weapon.charge->range_share == 1 || own_value(weapon, Varied::range_m), "range_share",
                   "has no effect unless the weapon has a range_m");
    charge.require(!weapon.charge->cooks || (projectile != nullptr && projectile->lifetime > Millis{0}),
                   "cooks", "only a projectile that has a lifetime_ms can be cooked");
}

void check_projectile(const Checker& checker, const ProjectileWeapon& projectile) {
    const bool sticks = projectile.on_wall == Response::stick || projectile.on_body == Response::stick;
    checker.require(projectile.pellets == 1 || !(projectile.explosion || projectile.trigger || sticks),
                    "pellets", "must be 1 for a projectile that explodes, sticks or has a trigger");
    checker.require(projectile.lifetime > Millis{0} || projectile.can_rest(), "lifetime_ms",
                    "can be 0, for no limit, only if the projectile bounces off walls or sticks");
}

void check_melee(const Checker& checker, const Weapon& weapon, const TimeRules& time) {
    // A contact that waits for a parry is judged that much later, and its poses must still be in the history.
    const Millis most = time.history - Millis(1000 / time.snapshot_hz + 1);
    checker.require(
        std::get<MeleeWeapon>(weapon.kind).parry_hold <= most, "parry_hold_ms",
        "must be at most " + std::to_string(most.count()) + " (history_ms less one snapshot interval)");
}

}  // namespace

void check_weapon(const Checker& checker, const Weapon& weapon, const Game& game) {
    checker.index("cooldown_group", weapon.cooldown_group, game.cooldown_groups.size());
    checker.layers(weapon.layers, game);
    checker.fields(weapon);
    std::visit([&](const auto& kind) { checker.fields(kind); }, weapon.kind);
    checker.require(weapon.slot || static_cast<std::size_t>(&weapon - game.weapons.data()) < weapon_slots,
                    "slot", "a pose has 32 weapon bits, so each weapon after the 32nd needs a slot, 0 to 31");
    if (checker.failed()) return;
    if (weapon.bounds) check_bounds(checker.at("bounds"), weapon);
    if (weapon.charge) check_charge(checker.at("charge"), weapon);
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind))
        check_projectile(checker, *projectile);
    if (std::holds_alternative<MeleeWeapon>(weapon.kind)) check_melee(checker, weapon, game.rules.time);
}

}  // namespace hantei
