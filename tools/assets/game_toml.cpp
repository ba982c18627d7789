#include "tools/assets/game_toml.hpp"

#include "base/os/files.hpp"
#include "shared/game/check.hpp"
#include "shared/rig/skeleton.hpp"
#include "tools/assets/move_toml.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_toml_bytes = std::size_t{64} << 20;

HitGroup read_group(TomlTable table) {
    HitGroup group{table.need("name").text()};
    table.read("multiplier", group.multiplier);
    table.finish();
    return group;
}

Material read_material(TomlTable table) {
    Material material{table.need("name").text(), std::nullopt};
    if (const auto resistance = table.find("resistance")) material.resistance = resistance->number();
    if (table.find("blocks_sight")) table.read("blocks_sight", material.blocks_sight.emplace());
    table.finish();
    return material;
}

class GameReader {
public:
    GameReader(TomlValue top, const MeshImporter& importer) : top_(std::move(top)), importer_(importer) {}

    GameSource read(const ClipImporter& clips) && {
        // Every key is looked up before any is used, so that a misspelt section is reported as that and not
        // as the names that it fails to define.
        TomlTable table(top_);
        const auto name = table.find("name"), level = table.find("level");
        const auto rules = table.find("rules"), time = table.find("time"), damage = table.find("damage");
        const auto snapshots = table.find("snapshots");
        const auto layers = table.list("layers", max_layers), groups = table.list("groups", max_named);
        const auto materials = table.list("materials", max_named), rigs = table.list("rigs", max_named);
        const auto weapons = table.list("weapons", max_weapons);
        table.finish();

        game_.name = name ? name->text() : "game";
        if (rules) read_rules(TomlTable(*rules), game_.rules);
        if (time) read_time_rules(TomlTable(*time), game_.rules.time);
        if (damage) read_damage_rules(TomlTable(*damage), game_.rules.damage);
        if (snapshots) read_snapshot_rules(TomlTable(*snapshots), game_.rules.snapshots);
        read_names(layers, groups, materials);
        for (const TomlValue& rig : rigs) {
            add_rig(rig);
        }
        MoveReader moves(rigs_, clips);
        for (const TomlValue& weapon : weapons) {
            game_.weapons.push_back(read_weapon(TomlTable(weapon), game_, moves));
        }
        if (level) game_.level = read_level(TomlTable(*level), game_, importer_);
        if (const auto valid = check(game_); !valid) blame(valid.error());
        for (Rig& rig : game_.rigs) {
            set_precision(rig, game_.rules.snapshots.precision_m);
        }
        return {std::move(game_), rigs_, moves.baked()};
    }

private:
    void read_names(const std::vector<TomlValue>& layers, const std::vector<TomlValue>& groups,
                    const std::vector<TomlValue>& materials) {
        for (const TomlValue& layer : layers) {
            game_.layers.push_back(layer.text());
        }
        if (layers.empty()) game_.layers = {"damage", "hazard"};
        for (const TomlValue& group : groups) {
            game_.groups.push_back(read_group(TomlTable(group)));
        }
        if (groups.empty()) game_.groups = {{"head"}, {"torso"}, {"arm"}, {"leg"}};
        for (const TomlValue& material : materials) {
            game_.materials.push_back(read_material(TomlTable(material)));
        }
    }

    void add_rig(const TomlValue& value) {
        TomlTable table(value);
        const auto file = table.find("file");
        if (!file) {
            static_cast<void>(table.need("name"));
            return keep_rig(read_rig(table, game_), table);
        }
        const auto name = table.find("name");
        // A rig that was fitted to a model has neither, so they are easily written beside its file.
        for (const char* key : {"health", "prop"}) {
            if (const auto misplaced = TomlTable(value).find(key))
                misplaced->fail("does not go with file; write it at the top of the rig's own file");
        }
        table.finish();
        const auto bytes = read_file(file->path(), max_toml_bytes);
        if (!bytes) file->fail(bytes.error().message);
        const TomlValue own_file = TomlValue::parse(as_text(*bytes), file->path());
        Rig rig = read_rig(TomlTable(own_file), game_);
        rig.name = name ? name->text() : TomlTable(own_file).need("name").text();

        const std::string key = "rigs[" + std::to_string(game_.rigs.size()) + ']';
        if (name) elsewhere_.emplace_back(key + ".name", *name);
        elsewhere_.emplace_back(key, own_file);
        keep_rig(std::move(rig), TomlTable(own_file));
    }

    void keep_rig(Rig rig, TomlTable table) {
        rigs_.emplace_back(read_rig_source(table)).rig = rig;
        game_.rigs.push_back(std::move(rig));
    }

    [[noreturn]] void blame(const GameProblem& problem) const {
        for (const auto& [prefix, value] : elsewhere_) {
            if (!problem.key.starts_with(prefix)) continue;
            value.fail(problem.key.substr(std::min(prefix.size() + 1, problem.key.size())), problem.message);
        }
        top_.fail(problem.key, problem.message);
    }

    TomlValue top_;
    const MeshImporter& importer_;
    Game game_;
    std::vector<RigFile> rigs_;
    /// The keys of the game that are written somewhere other than their place in game.toml.
    std::vector<std::pair<std::string, TomlValue>> elsewhere_;
};

Result<GameSource> parse_source(std::string_view text, const std::string& path, const MeshImporter& importer,
                                const ClipImporter& clips) {
    try {
        return GameReader(TomlValue::parse(text, path), importer).read(clips);
    } catch (const TomlMistake& mistake) {
        return Error{mistake.what()};
    }
}

Result<Game> game_of(Result<GameSource> source) {
    if (!source) return source.error();
    return std::move(source->game);
}

}  // namespace

Result<Game> parse_game_toml(std::string_view text, const std::string& path, const MeshImporter& importer,
                             const ClipImporter& clips) {
    return game_of(parse_source(text, path, importer, clips));
}

Result<GameSource> read_game_source(const std::string& path, const MeshImporter& importer,
                                    const ClipImporter& clips) {
    const auto bytes = read_file(path, max_toml_bytes);
    if (!bytes) return bytes.error();
    return parse_source(as_text(*bytes), path, importer, clips);
}

Result<Game> read_game_toml(const std::string& path, const MeshImporter& importer,
                            const ClipImporter& clips) {
    return game_of(read_game_source(path, importer, clips));
}

}  // namespace hantei
