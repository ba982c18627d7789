#pragma once

#include "base/text/toml_table.hpp"
#include "shared/game/game.hpp"
#include "tools/assets/mesh.hpp"
#include "tools/assets/rig_file.hpp"

// The readers of the parts of game.toml. They check only what they must to fill a field, and leave the rest
// to `check`. Those that take a game look names up in it, and add the default ones on first use.

namespace hantei {

class MoveReader;

// Rules. Each leaves what the file does not mention as it is.
void read_rules(TomlTable table, Rules& rules);
void read_time_rules(TomlTable table, TimeRules& time);
void read_snapshot_rules(TomlTable table, SnapshotRules& snapshots);
void read_damage_rules(TomlTable table, DamageRules& damage);

/// From a table of game.toml, or the top of a rig's own file.
[[nodiscard]] Rig read_rig(TomlTable table, Game& game);
/// Fills what a rig's `[model]` and `[fit]` tables give, which the tools use and a game does not.
[[nodiscard]] RigFile read_rig_source(TomlTable& rig);
[[nodiscard]] Weapon read_weapon(TomlTable table, Game& game, MoveReader& moves);
[[nodiscard]] Level read_level(TomlTable table, Game& game, const MeshImporter& importer);

// Names.
/// Without a name it is "body". That, "tail" and "wing" need no definition.
[[nodiscard]] std::uint8_t group_index(const std::optional<TomlValue>& name, Game& game);
/// Without a name it is "solid".
[[nodiscard]] std::uint8_t material_index(const std::optional<TomlValue>& name, Game& game);
/// Of the table's `layers`, if it has any.
[[nodiscard]] LayerMask read_layers(TomlTable& table, const Game& game, LayerMask otherwise);

template <typename Named>
[[nodiscard]] std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) {
        names.push_back(item.name);
    }
    return names;
}

// Places.
[[nodiscard]] Vec3 read_vector(const TomlValue& value, double low, double high);
[[nodiscard]] Vec3 read_point(const TomlValue& value);
/// From `yaw_degrees`, `pitch_degrees` and `roll_degrees`.
[[nodiscard]] Basis read_rotation(TomlTable& table);
/// From `centre_m`, `size_m` and a rotation.
[[nodiscard]] OrientedBox read_box(TomlTable& table, double longest_side_m);

}  // namespace hantei
