#include <algorithm>

#include "shared/game/checker.hpp"
#include "tools/assets/move_toml.hpp"
#include "tools/assets/read_fields.hpp"

namespace hantei {

// The tables inside a weapon, which `read_fields` finds by argument-dependent lookup.

static void read_inner_table(TomlTable& table, Falloff& falloff, const Weapon& weapon) {
    const auto* explosion = std::get_if<ExplosionWeapon>(&weapon.kind);
    falloff = {.end_m = explosion != nullptr ? explosion->radius_m : 0, .end_share = 0};
    read_fields(table, falloff);
    if (explosion == nullptr) static_cast<void>(table.need("end_m"));
}

static void read_inner_table(TomlTable& table, Falloff& falloff, const Explosion& explosion) {
    falloff = {.end_m = explosion.radius_m, .end_share = 0};
    read_fields(table, falloff);
}

template <typename Inner, typename Outer>
static void read_inner_table(TomlTable& table, Inner& inner, const Outer& /*outer*/) {
    read_fields(table, inner);
}

namespace {

/// A cooldown group exists because a weapon names it.
WeaponIndex cooldown_group_index(const TomlValue& value, std::vector<std::string>& groups) {
    const std::string name = value.text();
    Result<void, GameProblem> valid;
    Checker(valid).name("", name);
    if (!valid) value.fail(valid.error().message);
    const auto index =
        static_cast<std::size_t>(std::find(groups.begin(), groups.end(), name) - groups.begin());
    if (index == groups.size()) groups.push_back(name);
    return static_cast<WeaponIndex>(index);
}

}  // namespace

Weapon read_weapon(TomlTable table, Game& game, MoveReader& moves) {
    Weapon weapon;
    const TomlValue name = table.need("name");
    weapon.name = name.text();
    weapon.cooldown_group =
        cooldown_group_index(table.find("cooldown_group").value_or(name), game.cooldown_groups);
    weapon.layers = read_layers(table, game, 1);
    const std::array<decltype(Weapon::kind), 5> kinds{RayWeapon{}, ProjectileWeapon{}, MeleeWeapon{},
                                                      HazardWeapon{}, ExplosionWeapon{}};
    weapon.kind =
        kinds.at(table.need("kind").choice({"ray", "projectile", "melee", "hazard", "explosion"}, "kind"));
    if (auto* melee = std::get_if<MeleeWeapon>(&weapon.kind)) {
        *melee = moves.read(table, weapon.name);
    } else {
        std::visit([&](auto& kind) { read_fields(table, kind); }, weapon.kind);
    }
    read_fields(table, weapon);
    table.finish();
    return weapon;
}

}  // namespace hantei
