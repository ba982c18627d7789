#include <algorithm>

#include "shared/game/checker.hpp"
#include "tools/assets/read_fields.hpp"

namespace hantei {

// The tables inside a weapon, which `read_fields` finds by argument-dependent lookup.

static void read_inner_table(TomlTable& table, Falloff& falloff, const Weapon& /*weapon*/) {
    falloff = {.end_share = 0};
    read_fields(table, falloff);
    static_cast<void>(table.need("end_m"));
}

static void read_inner_table(TomlTable& table, Falloff& falloff, const Explosion& explosion) {
    falloff = {.end_m = explosion.radius_m, .end_share = 0};
    read_fields(table, falloff);
}

static void read_inner_table(TomlTable& table, std::optional<Explosion>& explosion,
                             const ProjectileWeapon& /*weapon*/) {
    read_fields(table, explosion.emplace());
}

namespace {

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
    weapon.layers = read_layers(table, game, 1);
    read_fields(table, weapon);
    const std::array<decltype(Weapon::kind), 4> kinds{RayWeapon{}, ProjectileWeapon{}, MeleeWeapon{},
                                                      HazardWeapon{}};
    weapon.kind = kinds.at(table.need("kind").choice({"ray", "projectile", "melee", "hazard"}, "kind"));
    std::visit([&](auto& kind) { read_fields(table, kind); }, weapon.kind);
    table.finish();
    return weapon;
}

}  // namespace hantei
