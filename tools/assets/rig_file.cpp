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
            add_names(capsule, "group", max_parts_per_rig, groups);
            add_names(capsule, "material", max_parts_per_rig, materials);
        }
    }
    for (const TomlValue& value : rig.list("boxes", max_boxes_per_rig)) {
        TomlTable box(value);
        add_names(box, "group", max_parts_per_rig, groups);
        add_names(box, "material", max_parts_per_rig, materials);
    }
    for (const std::string& name : groups) {
        game.groups.push_back({name});
    }
    for (const std::string& name : materials) {
        game.materials.push_back({name, std::nullopt});
    }
    return game;
}

std::map<std::string, double> read_numbers(const std::optional<TomlValue>& table, double low, double high) {
    std::map<std::string, double> numbers;
    if (!table) return numbers;
    for (const auto& [name, value] : table->entries()) {
        numbers[name] = value.number(low, high);
    }
    return numbers;
}

FitRecord read_fit(TomlTable table) {
    constexpr double largest = 1e9;
    FitRecord fit;
    table.read("name", fit.settings.name);
    if (const auto capsules = table.find("capsules"))
        fit.settings.capsules = capsules->whole(1, max_capsules_per_set);
    fit.settings.inflate =
        read_numbers(table.find("inflate"), FitSettings::min_inflate, FitSettings::max_inflate);
    for (const TomlValue& value : table.list("boxes", max_boxes_per_rig)) {
        TomlTable box(value);
        const BoxRule rule{box.need("name").text(), box.need("mesh").text()};
        fit.settings.boxes.push_back(rule);
        fit.model.box_meshes[rule.name] = {read_point(box.need("min_m")), read_point(box.need("max_m"))};
        box.finish();
    }
    const auto size = table.find("size_m");
    fit.model.skin_m2 = read_numbers(table.find("skin_m2"), 0, largest);
    for (const std::string& line : read_patterns(table, "checksums")) {
        for (std::size_t at = 0; at < line.size();) {
            const std::size_t end = std::min(line.find(' ', at), line.size());
            fit.checksums.insert(line.substr(at, end - at));
            at = end + 1;
        }
    }
    table.finish();
    fit.model.size_m = read_vector(size ? *size : table.need("size_m"), 0, largest);
    return fit;
}

void read_model(TomlTable table, RigFile& file) {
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
}

}  // namespace

RigFile read_rig_source(TomlTable& rig) {
    RigFile file;
    if (const auto model = rig.find("model")) read_model(TomlTable(*model), file);
    if (const auto fit = rig.find("fit")) file.fit = read_fit(TomlTable(*fit));
    return file;
}

Result<RigFile> parse_rig_file(std::string_view text, const std::string& path) {
    try {
        const TomlValue top = TomlValue::parse(text, path);
        TomlTable table(top);
        Game game = game_around(table);
        RigFile file = read_rig_source(table);
        file.rig = read_rig(table, game);
        if (const auto valid = check(file.rig, game); !valid)
            top.fail(valid.error().key, valid.error().message);
        file.groups = names_of(game.groups);
        file.materials = names_of(game.materials);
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
