#include <algorithm>

#include "shared/game/checker.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

/// `end_m` is required unless there is a `default_end_m`.
Falloff read_falloff(const std::optional<TomlValue>& value, std::optional<double> default_end_m) {
    if (!value) return {};
    TomlTable table(*value);
    Falloff falloff{.start_m = 0, .end_m = 0, .end_share = 0};
    table.read("start_m", falloff.start_m);
    table.read("end_share", falloff.end_share);
    falloff.end_m = default_end_m && !table.find("end_m") ? *default_end_m : table.need("end_m").number();
    table.finish();
    return falloff;
}

RayWeapon read_ray(TomlTable& table) {
    RayWeapon ray;
    table.read("range_m", ray.range_m);
    table.read("radius_m", ray.radius_m);
    table.read("counts", ray.counts, {"first", "best"});
    table.read("pellets", ray.pellets, 1, max_pellets);
    table.read("spread_degrees", ray.spread_degrees);
    table.read("secret_spread", ray.secret_spread);
    table.read("pierce_bodies", ray.pierce_bodies, 0, max_pierced);
    table.read("pierce_walls_m", ray.pierce_walls_m);
    table.read("pierce_share", ray.pierce_share);
    return ray;
}

Explosion read_explosion(TomlTable table) {
    Explosion explosion;
    explosion.radius_m = table.need("radius_m").number();
    table.read("damage", explosion.damage);
    explosion.falloff = read_falloff(table.find("falloff"), explosion.radius_m);
    table.read("hurts_attacker", explosion.hurts_attacker);
    table.finish();
    return explosion;
}

ProjectileWeapon read_projectile(TomlTable& table) {
    ProjectileWeapon projectile;
    projectile.speed_mps = table.need("speed_mps").number();
    table.read("gravity_mps2", projectile.gravity_mps2);
    table.read("radius_m", projectile.radius_m);
    table.read("lifetime_ms", projectile.lifetime);
    table.read("catch_up", projectile.catch_up);
    if (const auto explosion = table.find("explosion"))
        projectile.explosion = read_explosion(TomlTable(*explosion));
    return projectile;
}

MeleeWeapon read_melee(TomlTable& table) {
    MeleeWeapon melee;
    table.read("hilt_m", melee.hilt_m);
    table.read("tip_m", melee.tip_m);
    table.read("radius_m", melee.radius_m);
    table.read("from_degrees", melee.from_degrees);
    table.read("to_degrees", melee.to_degrees);
    table.read("roll_degrees", melee.roll_degrees);
    table.read("duration_ms", melee.duration);
    table.read("guard_degrees", melee.guard_degrees);
    table.read("parry_hold_ms", melee.parry_hold);
    return melee;
}

HazardWeapon read_hazard(TomlTable& table) {
    HazardWeapon hazard;
    table.read("shape", hazard.shape, {"sphere", "capsule", "box"});
    const auto size_key = [&](std::string_view key, bool applies, const char* shapes) {
        auto value = table.find(key);
        if (value && !applies) value->fail(std::string("has no effect unless shape is ") + shapes);
        return value;
    };
    const auto radius = size_key("radius_m", hazard.shape != HazardShape::box, R"("sphere" or "capsule")");
    const auto length = size_key("length_m", hazard.shape == HazardShape::capsule, R"("capsule")");
    const auto size = size_key("size_m", hazard.shape == HazardShape::box, R"("box")");
    if (radius) hazard.radius_m = radius->number();
    if (length) hazard.length_m = length->number();
    if (size) hazard.size_m = read_point(*size);
    table.read("range_m", hazard.range_m);
    table.read("duration_ms", hazard.duration);
    table.read("pulse_ms", hazard.pulse);
    table.read("follows", hazard.follows);
    table.read("spreads", hazard.spreads);
    return hazard;
}

decltype(Weapon::kind) read_kind(TomlTable& table) {
    switch (table.need("kind").choice({"ray", "projectile", "melee", "hazard"}, "kind")) {
        case 0: return read_ray(table);
        case 1: return read_projectile(table);
        case 2: return read_melee(table);
        default: return read_hazard(table);
    }
}

/// A cooldown group exists because a weapon names it.
std::uint8_t cooldown_group_index(const TomlValue& value, std::vector<std::string>& groups) {
    const std::string name = value.text();
    Result<void, GameProblem> valid;
    Checker(valid).name("", name);
    if (!valid) value.fail(valid.error().message);
    const auto index =
        static_cast<std::size_t>(std::find(groups.begin(), groups.end(), name) - groups.begin());
    if (index == groups.size()) groups.push_back(name);
    return static_cast<std::uint8_t>(index);
}

}  // namespace

Weapon read_weapon(TomlTable table, Game& game) {
    Weapon weapon;
    const TomlValue name = table.need("name");
    weapon.name = name.text();
    weapon.cooldown_group =
        cooldown_group_index(table.find("cooldown_group").value_or(name), game.cooldown_groups);
    weapon.cooldown = Millis(table.need("cooldown_ms").whole());
    weapon.layers = read_layers(table, game, 1);
    table.read("damage", weapon.damage);
    weapon.falloff = read_falloff(table.find("falloff"), std::nullopt);
    weapon.kind = read_kind(table);
    table.finish();
    return weapon;
}

}  // namespace hantei
