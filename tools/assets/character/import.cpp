#include "tools/assets/character/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "base/text/suggest.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/import_steps.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_nodes = 4096;
/// Capsules are named after their group, with a prefix and a number.
constexpr std::size_t max_group_bytes = max_name_bytes - 16;

/// A name that a game file accepts, and that is not yet `used`.
std::string fresh_name(std::string_view given, const char* kind, std::size_t index,
                       std::set<std::string>& used) {
    constexpr std::size_t suffix_bytes = 8;
    std::string name = one_line(given).substr(0, max_name_bytes);
    name.resize(valid_utf8_bytes(name));
    if (name.empty()) name = fmt::format("{}_{}", kind, index);
    std::string stem = name.substr(0, max_name_bytes - suffix_bytes);
    stem.resize(valid_utf8_bytes(stem));
    for (int copy = 2; !used.insert(name).second; ++copy) {
        name = fmt::format("{}_{}", stem, copy);
    }
    return name;
}

void add_clips(std::vector<AnimationClip> clips, Character& character) {
    std::set<std::string> used;
    for (const AnimationClip& clip : character.clips) {
        used.insert(clip.name);
    }
    for (std::size_t i = 0; i < clips.size(); ++i) {
        clips[i].name = fresh_name(clips[i].name, "clip", i, used);
        if (!clips[i].tracks.empty()) character.clips.push_back(std::move(clips[i]));
    }
}

/// The nodes and the clips, which it takes from the model.
Result<Character> skeleton_of(Model& model, const Affine& placement) {
    if (model.nodes.size() > max_nodes)
        return Error{fmt::format("the limit is {} nodes; export the character alone", max_nodes)};
    Character character{.placement = placement};
    for (const ModelNode& node : model.nodes) {
        character.nodes.push_back({{}, node.parent, node.rest, node.humanoid_name});
    }
    std::vector<bool> holds_mesh(model.nodes.size());
    for (const MeshInstance& instance : model.instances) {
        holds_mesh[instance.node] = true;
    }
    // Where a bone and a mesh share a name, the bone keeps it: that is the name that the game looks up.
    std::set<std::string> used;
    for (const bool with_mesh : {false, true}) {
        for (std::size_t i = 0; i < model.nodes.size(); ++i) {
            if (holds_mesh[i] == with_mesh)
                character.nodes[i].name = fresh_name(model.nodes[i].name, "node", i, used);
        }
    }
    add_clips(std::move(model.clips), character);
    character.own_clips = character.clips.size();
    return character;
}

Result<void> assign_groups(const std::vector<GroupRule>& rules, Character& character) {
    const std::vector<std::string> names = node_names(character);
    std::set<std::string> own_groups;
    for (const GroupRule& rule : rules) {
        if (!role_named(rule.group)) own_groups.insert(rule.group);
        if (own_groups.size() > max_own_groups)
            return Error{fmt::format("the limit is {} hit groups of your own", max_own_groups)};
        if (rule.group.empty() || rule.group.size() > max_group_bytes || one_line(rule.group) != rule.group)
            return Error{fmt::format("the hit group {} must be 1 to {} bytes of text", in_quotes(rule.group),
                                     max_group_bytes)};
        if (const auto checked = check_patterns({&rule.bones, 1}, names, "bone"); !checked) return checked;
        for (SkeletonNode& node : character.nodes) {
            if (name_matches(node.name, rule.bones)) node.assigned_group = rule.group;
        }
    }
    return {};
}

/// The path itself, or for a folder its clip files other than the model, in order of name.
Result<std::vector<std::string>> clip_files(const std::string& path, const std::string& model) {
    namespace fs = std::filesystem;
    std::error_code failed;
    if (!fs::is_directory(path, failed)) return std::vector{path};
    std::vector<std::string> files;
    for (fs::directory_iterator entry(path, failed); entry != fs::directory_iterator();
         entry.increment(failed)) {
        const std::string file = entry->path().string();
        const bool is_hidden = entry->path().filename().string().starts_with('.');
        if (may_hold_clips(file) && !is_hidden && !fs::equivalent(file, model, failed)) files.push_back(file);
    }
    if (files.empty()) return Error{path + ": this folder holds no .gltf, .glb, .fbx or .bvh file of clips"};
    std::sort(files.begin(), files.end());
    return files;
}

/// Converters of motion capture often add a T-pose as the first frame. The jump from it to the second would
/// set the limit on joint speed, so the second frame takes its place.
void drop_leading_t_pose(Character& capture) {
    for (AnimationClip& clip : capture.clips) {
        const std::vector<double> times_s = clip.tracks[0].rotations.times_s;
        if (times_s.size() < 3) continue;
        const auto moved_after = [&](std::size_t frame) {
            const NodePose from = place_nodes(capture, sample(capture, clip, times_s[frame])),
                           to = place_nodes(capture, sample(capture, clip, times_s[frame + 1]));
            double most = 0;
            for (std::size_t i = 0; i < from.size(); ++i) {
                most = std::max(most, length(to[i].origin - from[i].origin));
            }
            return most;
        };
        if (moved_after(0) <= 5 * moved_after(1)) continue;
        for (Track& track : clip.tracks) {
            if (track.positions.values.size() > 1) track.positions.values[0] = track.positions.values[1];
            if (track.rotations.values.size() > 1) track.rotations.values[0] = track.rotations.values[1];
        }
    }
}

/// `to_root` goes from the model's file, once it is upright and in metres by its own word, to root space.
Result<void> add_clip_file(const std::string& path, const Affine& to_root, Character& character) {
    auto model = load_model(path, ModelParts::clips);
    if (!model) return model.error();
    auto source = skeleton_of(*model, to_root.after(upright_in_metres(*model)));
    if (!source) return Error{path + ": " + source.error().message};
    if (source->clips.empty()) return Error{path + ": holds no clip; export it with its animation"};
    if (extension_of(path) == ".bvh") drop_leading_t_pose(*source);
    auto clips = retarget(*std::move(source), character, to_root.origin);
    if (!clips) return Error{path + ": " + clips.error().message};
    // Exporters call a file's only clip "Take 001" or "mixamo.com", so the file's name says more.
    const std::string stem = std::filesystem::path(path).stem().string();
    for (AnimationClip& clip : *clips) {
        clip.name = clips->size() == 1 ? stem : fmt::format("{}/{}", stem, clip.name);
    }
    add_clips(*std::move(clips), character);
    return {};
}

}  // namespace

Result<Character> character_of(Model model, const CharacterOptions& options) {
    auto character = skeleton_of(model, upright_in_metres(model, options.scale, options.up));
    if (!character) return character;
    if (const auto added = add_meshes(model, options, *character); !added) return added.error();
    if (const auto assigned = assign_groups(options.groups, *character); !assigned) return assigned.error();
    const std::vector<Vec3> points = skin(*character, place_nodes(*character, rest_pose(*character)));
    const auto is_sound = [](const Vec3& point) { return length_squared(point) < 1e30; };
    if (!std::all_of(points.begin(), points.end(), is_sound))
        return Error{"is damaged: its transforms throw a vertex out of all bounds"};
    stand_at_origin(*character);
    return character;
}

Result<Character> import_character(const std::string& path, const CharacterOptions& options) {
    auto model = load_model(path, ModelParts::all);
    if (!model) return model.error();
    const Affine upright = upright_in_metres(*model);
    auto character = character_of(*std::move(model), options);
    if (!character) return Error{path + ": " + character.error().message};
    const Affine to_root = character->placement.after(upright.inverse());
    for (const std::string& given : options.clips) {
        const auto files = clip_files(given, path);
        if (!files) return files.error();
        for (const std::string& file : *files) {
            if (const auto added = add_clip_file(file, to_root, *character); !added) return added.error();
        }
    }
    return character;
}

}  // namespace hantei
