#include "tools/cli/rig_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "base/core/utf8.hpp"
#include "base/text/suggest.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/model_keys.hpp"

namespace hantei {
namespace {

std::optional<double> parse_between(std::string_view text, double low, double high) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= low && value <= high))
        return std::nullopt;
    return value;
}

/// What comes before the first =, and what comes after it.
std::pair<std::string, std::string> split_at_equals(const std::string& text) {
    const std::string name = text.substr(0, text.find('='));
    return {name, text.substr(std::min(name.size() + 1, text.size()))};
}

template <typename Item>
void move_to_end(std::vector<Item>& items, const Item& item) {
    std::erase(items, item);
    items.push_back(item);
}

}  // namespace

void ModelFlags::add_to(Command& command) {
    command.texts("--clip", "FILE", clips, "More clips: a glTF, FBX or BVH file, or a folder of them");
    command.texts("--group", "GROUP=BONE", groups, "Put bones in a hit group, as in tail=Bone.01*");
    command.texts("--leave-out", "NAME", leave_out,
                  "A mesh or bone, besides weapons, capes and what hands hold; * is any text");
    command.texts("--keep", "NAME", keep, "A mesh or bone that would be left out");
    command.text("--scale", "NUMBER", scale,
                 "Metres per unit, if the file has it wrong: 0.01 for centimetres");
    command.choice("--up", up, {"file", "y", "z"}, "The model's up axis");
}

Result<CharacterOptions> ModelFlags::over(CharacterOptions recorded) const {
    if (up != "file") recorded.up = up == "z" ? UpAxis::z : UpAxis::y;
    if (!scale.empty()) {
        recorded.scale = parse_between(scale, min_metres_per_unit, max_metres_per_unit);
        if (!recorded.scale)
            return Error{"--scale: must be metres per unit, such as 0.01, not " + in_quotes(scale)};
    }
    for (const std::string& pattern : leave_out) {
        std::erase(recorded.keep, pattern);
        move_to_end(recorded.leave_out, pattern);
    }
    for (const std::string& pattern : keep) {
        move_to_end(recorded.keep, pattern);
    }
    for (const std::string& clip : clips) {
        std::error_code missing;
        const auto is_same = [&](const std::string& other) {
            return std::filesystem::equivalent(clip, other, missing);
        };
        if (std::none_of(recorded.clips.begin(), recorded.clips.end(), is_same))
            recorded.clips.push_back(clip);
    }
    for (const std::string& text : groups) {
        const auto [group, bones] = split_at_equals(text);
        if (group.empty() || bones.empty())
            return Error{"--group: must be a hit group and bones, as in tail=Bone.01*, not " +
                         in_quotes(text)};
        move_to_end(recorded.groups, {group, bones});
    }
    return recorded;
}

void FitFlags::add_to(Command& command) {
    command.number("--capsules", capsules, 1, max_capsules_per_set,
                   "In the damage set: by default 19, or more for more limbs");
    command.texts("--inflate", "GROUP=FACTOR", inflate, "Multiply a group's radii, as in head=1.2");
    command.texts("--box", "NAME=MESH", boxes,
                  "Make a mesh, or what a bone carries, a box on its bone, as in shield=Round_Shield");
    command.text("--name", "NAME", name, "The rig's name; by default the model's");
}

Result<FitSettings> FitFlags::over(FitSettings recorded) const {
    if (name.size() > max_name_bytes)
        return Error{fmt::format("--name: the limit is {} bytes", max_name_bytes)};
    if (!name.empty()) recorded.name = name;
    if (capsules != 0) recorded.capsules = capsules;
    for (const std::string& text : inflate) {
        const auto [group, digits] = split_at_equals(text);
        const auto factor = parse_between(digits, FitSettings::min_inflate, FitSettings::max_inflate);
        if (!factor) {
            return Error{
                fmt::format("--inflate: must be a group and a factor from {} to {}, as in head=1.2, not {}",
                            FitSettings::min_inflate, FitSettings::max_inflate, in_quotes(text))};
        }
        recorded.inflate[group] = *factor;
    }
    for (const std::string& text : boxes) {
        const auto [box, mesh] = split_at_equals(text);
        if (box.empty() || mesh.empty() || box.size() > max_name_bytes || one_line(box) != box) {
            return Error{
                fmt::format("--box: must be a name of up to {} bytes and a mesh or bone, as in "
                            "shield=Round_Shield, not {}",
                            max_name_bytes, in_quotes(text))};
        }
        const auto known = std::ranges::find(recorded.boxes, box, &BoxRule::name);
        (known != recorded.boxes.end() ? *known : recorded.boxes.emplace_back()) = {box, mesh};
    }
    if (recorded.boxes.size() > max_boxes_per_rig)
        return Error{fmt::format("--box: the limit is {} boxes in a rig", max_boxes_per_rig)};
    return recorded;
}

std::string flags_text(const CharacterOptions& options, const FitSettings& settings) {
    std::string text;
    const auto add = [&](const char* flag, const auto& value) { text += fmt::format(" {} {}", flag, value); };
    if (!settings.name.empty()) add("--name", settings.name);
    if (settings.capsules) add("--capsules", *settings.capsules);
    for (const auto& [group, factor] : settings.inflate) {
        add("--inflate", fmt::format("{}={}", group, factor));
    }
    for (const BoxRule& rule : settings.boxes) {
        add("--box", rule.name + '=' + rule.mesh);
    }
    if (options.scale) add("--scale", *options.scale);
    if (options.up) add("--up", options.up == UpAxis::z ? 'z' : 'y');
    for (const GroupRule& rule : options.groups) {
        add("--group", rule.group + '=' + rule.bones);
    }
    for (const auto& [flag, values] : {std::pair{"--leave-out", &options.leave_out},
                                       {"--keep", &options.keep},
                                       {"--clip", &options.clips}}) {
        for (const std::string& value : *values) {
            add(flag, value);
        }
    }
    return one_line(text.erase(0, 1));
}

}  // namespace hantei
