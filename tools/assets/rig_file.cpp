#include "tools/assets/rig_file.hpp"

#include <algorithm>

#include "base/os/files.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/model_keys.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_rig_file_bytes = std::size_t{1} << 20;

void add_names(TomlTable& table, std::string_view key, std::size_t limit, std::vector<std::string>& names) {
    for (const TomlValue& value : table.list(key, limit)) {
        const bool is_new = std::find(names.begin(), names.end(), value.text()) == names.end();
        if (is_new && names.size() < limit) names.push_back(value.text());
    }
}

/// A game that defines just the names that the rig uses.
Game game_around(TomlTable rig) {
    Game game;
    game.layers = {"damage", "hazard"};
    std::vector<std::string> groups, materials;
    for (const TomlValue& value : rig.list("sets", max_sets_per_rig)) {
        TomlTable set(value);
        add_names(set, "layers", max_layers, game.layers);
        for (const TomlValue& item : set.list("capsules", max_capsules_per_set)) {
            TomlTable capsule(item);
            add_names(capsule, "layers", max_layers, game.layers);
            add_names(capsule, "group", max_capsules_per_rig, groups);
        }
    }
    for (const TomlValue& value : rig.list("boxes", max_boxes_per_rig)) {
        TomlTable box(value);
        add_names(box, "material", max_boxes_per_rig, materials);
    }
    for (const std::string& name : groups) {
        game.groups.push_back({name});
    }
    for (const std::string& name : materials) {
        game.materials.push_back({name, std::nullopt});
    }
    return game;
}

}  // namespace

RigFile read_rig_model(TomlTable table) {
    RigFile file;
    if (const auto path = table.find("file")) file.model = path->path();
    CharacterOptions& options = file.options;
    read_units(table, options.scale, options.up);
    options.leave_out = read_patterns(table, "leave_out");
    options.keep = read_patterns(table, "keep");
    for (const TomlValue& clip : table.list("clips", max_patterns)) {
        options.clips.push_back(clip.path());
    }
    for (const TomlValue& value : table.list("groups", max_patterns)) {
        TomlTable rule(value);
        options.groups.push_back({rule.need("group").text(), rule.need("bones").text()});
        rule.finish();
    }
    table.finish();
    return file;
}

Result<RigFile> parse_rig_file(std::string_view text, const std::string& path) {
    try {
        const TomlValue top = TomlValue::parse(text, path);
        TomlTable table(top);
        Game game = game_around(table);
        const auto model = table.find("model");
        RigFile file = model ? read_rig_model(TomlTable(*model)) : RigFile{};
        file.rig = read_rig(table, game);
        if (const auto valid = check(file.rig, game); !valid)
            top.fail(valid.error().key, valid.error().message);
        file.groups = names_of(game.groups);
        return file;
    } catch (const TomlMistake& mistake) {
        return Error{mistake.what()};
    }
}

Result<RigFile> read_rig_file(const std::string& path) {
    const auto bytes = read_file(path, max_rig_file_bytes);
    if (!bytes) return bytes.error();
    return parse_rig_file(as_text(*bytes), path);
}

}  // namespace hantei
