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

void check_hitbox(const Checker& checker, const Hitbox& hitbox, Millis duration, const Game& game) {
    checker.fields(hitbox);
    checker.require(hitbox.to <= duration, "to_ms",
                    "must be at most the weapon's duration_ms, " + std::to_string(duration.count()));
    checker.require(hitbox.track.empty() != hitbox.capsule.empty(), "",
                    "needs one of bone, track and capsule");
    checker.at_most("track", hitbox.track.size(), max_track_keys, "keys");
    for (const Hitbox::Key& key : hitbox.track) {
        checker.range("track", key.a, -max_reach_m, max_reach_m);
        checker.range("track", key.b, -max_reach_m, max_reach_m);
    }
    const auto has_capsule = [&](const Rig& rig) {
        return std::ranges::count(rig.capsules, hitbox.capsule, &RigCapsule::name) > 0;
    };
    checker.require(hitbox.capsule.empty() || std::ranges::any_of(game.rigs, has_capsule), "capsule",
                    "no rig has a capsule of this name");
}

void check_melee(const Checker& checker, const Weapon& weapon, const Game& game) {
    const auto& melee = std::get<MeleeWeapon>(weapon.kind);
    checker.at_most("hitboxes", melee.hitboxes.size(), max_hitboxes, "hitboxes");
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < melee.hitboxes.size() && !checker.failed(); ++i) {
        checker.at("hitboxes", i).new_name("name", melee.hitboxes[i].name, names);
        check_hitbox(checker.at("hitboxes", i), melee.hitboxes[i], melee.duration, game);
    }
    checker.at_most("root_motion", melee.root_motion.size(), max_track_keys, "keys");
    checker.require(melee.root_motion.empty() || is_move(weapon), "root_motion",
                    "has no effect unless the weapon has hitboxes");
    for (const Vec3& key : melee.root_motion) {
        checker.range("root_motion", key, -max_reach_m, max_reach_m);
    }
    const TimeRules& time = game.rules.time;
    // A contact that waits for a parry is judged that much later, and its poses must still be in the history.
    const Millis most = time.history - Millis(1000 / time.snapshot_hz + 1);
    checker.require(
        melee.parry_hold + weapon.defence <= most, "parry_hold_ms",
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
    if (std::holds_alternative<MeleeWeapon>(weapon.kind)) check_melee(checker, weapon, game);
    checker.require(weapon.on_invulnerable != StopOrPass::stop || pellet_rules(weapon) ||
                        std::holds_alternative<MeleeWeapon>(weapon.kind),
                    "on_invulnerable", "nothing stops an explosion or a hazard");
    // What a verdict waits with must still be in the history afterward.
    const Millis longest =
        game.rules.time.history - game.rules.time.max_rewind - game.rules.time.max_pair_gap;
    checker.require(weapon.defence <= std::max(longest, Millis{0}), "defence_ms",
                    "must be at most " + std::to_string(std::max(longest, Millis{0}).count()) +
                        " (history_ms less max_rewind_ms and max_pair_gap_ms)");
}

}  // namespace hantei
