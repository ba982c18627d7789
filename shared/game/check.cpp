#include "shared/game/check.hpp"

#include <algorithm>
#include <type_traits>

#include "shared/game/checker.hpp"

namespace hantei {
namespace {

/// Checks a list's length and names, and calls `check_item` on each item until something fails.
template <typename Item, typename CheckItem>
void check_list(const Checker& checker, std::string_view key, const std::vector<Item>& items,
                std::size_t limit, const CheckItem& check_item) {
    checker.at_most(key, items.size(), limit, key);
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < items.size() && !checker.failed(); ++i) {
        const Checker in_item = checker.at(key, i);
        if constexpr (std::is_same_v<Item, std::string>) {
            in_item.new_name("", items[i], names);
        } else {
            in_item.new_name("name", items[i].name, names);
        }
        check_item(in_item, items[i]);
    }
}

void check_only_the_name(const Checker&, const std::string&) {}

void check_group(const Checker& checker, const HitGroup& group) {
    checker.range("multiplier", group.multiplier, 0, 1000);
}

void check_material(const Checker& checker, const Material& material) {
    if (material.resistance) checker.range("resistance", *material.resistance, 0, 1e6);
}

/// A `Level` has already checked its own shapes and tree.
template <typename Shape>
void check_materials(const Checker& level, std::string_view key, const std::vector<Shape>& shapes,
                     const Game& game) {
    for (std::size_t i = 0; i < shapes.size() && !level.failed(); ++i) {
        if (shapes[i].material < game.materials.size()) continue;
        level.at(key, i).index("material", shapes[i].material, game.materials.size());
    }
}

void check_history_size(const Checker& checker, const Game& game) {
    // The limit leaves out the mask of parts that are off.
    const std::size_t values = most_values_per_pose(game.rigs) - values_per_capsule;
    const std::size_t pose_bytes = sizeof(PoseHead) + values * sizeof(std::int16_t);
    const std::size_t most = max_history_bytes / (history_shape(game.rules).ticks * pose_bytes);
    checker.require(game.rules.max_bodies <= most, "rules.max_bodies",
                    "must be at most " + std::to_string(most) + " for a match's history to fit " +
                        std::to_string(max_history_bytes >> 20) + " MiB; or lower history_ms or tick_hz");
}

}  // namespace

Result<void, GameProblem> check(const Game& game) {
    Result<void, GameProblem> valid;
    const Checker checker(valid);
    checker.name("name", game.name);
    check_rules(checker, game.rules);
    checker.require(!game.layers.empty(), "layers", "a game needs at least one layer");
    check_list(checker, "layers", game.layers, max_layers, check_only_the_name);
    check_list(checker, "groups", game.groups, max_named, check_group);
    check_list(checker, "materials", game.materials, max_named, check_material);
    checker.require(!game.rigs.empty(), "rigs", "a game needs at least one [[rigs]] table");
    check_list(checker, "rigs", game.rigs, max_named,
               [&](const Checker& at, const Rig& rig) { check_rig(at, rig, game); });
    checker.require(!game.weapons.empty(), "weapons", "a game needs at least one [[weapons]] table");
    check_list(checker, "weapons", game.weapons, max_weapons,
               [&](const Checker& at, const Weapon& weapon) { check_weapon(at, weapon, game); });
    check_list(checker, "cooldown_groups", game.cooldown_groups, max_weapons, check_only_the_name);
    check_materials(checker.at("level"), "planes", game.level.shapes().planes, game);
    check_materials(checker.at("level"), "boxes", game.level.shapes().boxes, game);
    check_materials(checker.at("level"), "triangles", game.level.shapes().triangles, game);
    if (valid) check_history_size(checker, game);
    return valid;
}

}  // namespace hantei
