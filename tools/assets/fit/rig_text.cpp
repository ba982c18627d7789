#include "tools/assets/fit/rig_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/plain_text.hpp"
#include "tools/assets/fit/hand_edits.hpp"
#include "tools/assets/fit/mismatch.hpp"
#include "tools/assets/fit/skeleton.hpp"

namespace hantei {
namespace {

constexpr std::size_t checksums_per_line = 12;

/// Minus zero is written as zero.
std::string number(double value, int decimals = 4) {
    const double steps = std::pow(10, decimals);
    return fmt::format("{:.{}f}", std::round(value * steps) / steps + 0.0, decimals);
}

std::string point(const Vec3& v) {
    return fmt::format("[{}, {}, {}]", number(v.x), number(v.y), number(v.z));
}

std::string quaternion(const Quat& q) {
    return fmt::format("[{}, {}, {}, {}]", number(q.x, 6), number(q.y, 6), number(q.z, 6), number(q.w, 6));
}

template <typename Items, typename Text>
std::string joined(const Items& items, const Text& text_of) {
    std::string out;
    for (const auto& item : items) {
        out += (out.empty() ? "" : ", ") + text_of(item);
    }
    return out;
}

std::string numbers_by_name(const std::map<std::string, double>& numbers) {
    return '{' +
           joined(
               numbers,
               [](const auto& entry) { return toml_string(entry.first) + " = " + number(entry.second, 6); }) +
           '}';
}

std::string set_text(const CapsuleSet& set, const FittedRig& fitted) {
    const Rig& rig = fitted.rig;
    std::string text = fmt::format("[[sets]]\nname = {}\ncapsules = [\n", toml_string(set.name));
    for (const RigCapsule& capsule : std::span(rig.capsules).subspan(set.first, set.count)) {
        const Anchor &a = capsule.anchor_a, &b = capsule.anchor_b;
        text +=
            fmt::format("{{ name = {}, group = {}, radius_m = {}, bone = {}, from_m = {}, {}to_m = {} }},\n",
                        toml_string(capsule.name), toml_string(fitted.groups[capsule.group]),
                        number(capsule.radius_m), toml_string(rig.bones[a.bone].name), point(a.offset_m),
                        a.bone == b.bone ? "" : "to_bone = " + toml_string(rig.bones[b.bone].name) + ", ",
                        point(b.offset_m));
    }
    return text + "]\n";
}

std::string boxes_text(const std::vector<FittedBox>& boxes) {
    std::string text =
        boxes.empty()
            ? ""
            : "# A box follows its bone and stops attacks. It may be given a `material` and `health`.\n";
    for (const FittedBox& box : boxes) {
        text += fmt::format(
            "[[boxes]]\nname = {}\nbone = {}\ncentre_m = {}\nsize_m = {}\nyaw_degrees = {}\npitch_degrees = "
            "{}\nroll_degrees = {}\n",
            toml_string(box.rule.name), toml_string(box.bone), point(box.shape.centre_m),
            point(box.shape.size_m), number(box.shape.degrees.x, 2), number(box.shape.degrees.y, 2),
            number(box.shape.degrees.z, 2));
    }
    return text;
}

/// A limit's line, and above it the clip that sets it. `does` has {} for the clip's figure.
std::string limit_text(const char* key, double limit, const ClipExtreme& most, std::string_view does,
                       const char* otherwise) {
    const std::string source = most.clip.empty()
                                   ? otherwise
                                   : fmt::format("Set by the clip {}, which {}.", toml_string(most.clip),
                                                 fmt::format(fmt::runtime(does), number(most.value, 2)));
    return fmt::format("# {}\n{} = {}\n", source, key, number(limit));
}

std::string limits_text(const FittedRig& fitted) {
    const RigLimits& limits = fitted.rig.limits;
    const ClipExtremes& most = fitted.extremes;
    return "# Set speed_mps to your game's top speed, falls included. The others bind only poses from "
           "players.\n[limits]\n" +
           limit_text("speed_mps", limits.speed_mps, most.speed_mps, "moves at {} m/s",
                      "No clip walks or runs, so this is the default.") +
           limit_text("joint_speed_mps", limits.joint_speed_mps, most.joint_speed_mps,
                      "moves an end at {} m/s", "No clip moves an end.") +
           limit_text("min_bone_share", limits.min_bone_share, most.min_bone_share,
                      "shortens a capsule to {} of its length", "No clip shortens a capsule.") +
           limit_text("max_bone_share", limits.max_bone_share, most.max_bone_share,
                      "stretches a capsule to {} of its length", "No clip stretches a capsule.");
}

std::string source_text(const RigSource& source, const ModelFigures& figures,
                        const std::vector<FittedBox>& boxes) {
    const CharacterOptions& options = source.options;
    const FitSettings& settings = source.settings;
    std::string text =
        fmt::format("# For the tools only: the model, and how it is read.\n[model]\nfile = {}\n",
                    toml_string(source.model));
    if (options.scale) text += fmt::format("scale = {}\n", *options.scale);
    if (options.up) text += fmt::format("up = \"{}\"\n", options.up == UpAxis::z ? 'z' : 'y');
    const auto rule_text = [](const GroupRule& rule) {
        return fmt::format("{{ group = {}, bones = {} }}", toml_string(rule.group), toml_string(rule.bones));
    };
    text += fmt::format("clips = [{}]\nleave_out = [{}]\nkeep = [{}]\ngroups = [{}]\n",
                        joined(options.clips, toml_string), joined(options.leave_out, toml_string),
                        joined(options.keep, toml_string), joined(options.groups, rule_text));

    text += "# For the tools only: the fit's flags, which the next fit repeats.\n[fit]\n";
    if (!settings.name.empty()) text += fmt::format("name = {}\n", toml_string(settings.name));
    if (settings.capsules) text += fmt::format("capsules = {}\n", *settings.capsules);
    const auto box_text = [](const FittedBox& box) {
        return fmt::format("{{ name = {}, mesh = {}, min_m = {}, max_m = {} }}", toml_string(box.rule.name),
                           toml_string(box.rule.mesh), point(box.mesh_bounds.min),
                           point(box.mesh_bounds.max));
    };
    if (!boxes.empty()) text += fmt::format("boxes = [{}]\n", joined(boxes, box_text));
    return text + fmt::format(
                      "inflate = {}\n# The model as it was, which `hantei rig check` compares it "
                      "with.\nsize_m = {}\nskin_m2 = {}\n"
                      "# Of what the fit wrote, so that the next fit can tell your edits. Leave them as they "
                      "are.\nchecksums = []\n",
                      numbers_by_name(settings.inflate), point(figures.size_m),
                      numbers_by_name(figures.skin_m2));
}

std::string bone_line(const RigBone& bone, std::span<const RigBone> bones) {
    const std::string parent =
        bone.parent == no_bone ? "" : "parent = " + toml_string(bones[bone.parent].name) + ", ";
    return fmt::format("{{ name = {}, {}position_m = {}, rotation = {} }},\n", toml_string(bone.name), parent,
                       point(bone.position), quaternion(bone.rotation));
}

std::string skeleton_text(const FittedRig& fitted, const Character& character,
                          std::span<const RigBone> earlier) {
    const std::vector<RigBone> bones = linked_bones(fitted.rig.bones, earlier, character);
    const BoneTransform model = bone_transform(character.standing, character.standing);
    std::string text = fmt::format(
        "# The bones at rest, in root space. A game gives their transforms in this order.\n[skeleton]\n"
        "# The turn and the shift that made the model face +Z with its feet at the root.\n"
        "model_position_m = {}\nmodel_rotation = {}\nbones = [\n",
        point(model.position), quaternion(model.rotation));
    for (const RigBone& bone : bones) {
        text += bone_line(bone, bones);
    }
    if (!fitted.spare_bones.empty()) text += "# To tie a capsule to one of these, remove its #.\n";
    for (RigBone bone : fitted.spare_bones) {
        bone.parent = nearest_ancestor(bone.name, bones, character);
        text += "# " + bone_line(bone, bones);
    }
    return text + "]\n";
}

/// Without its checksums. `earlier` are the bones of the file that it replaces.
TomlTree rig_tree(const FittedRig& fitted, const Character& character, const ModelFigures& figures,
                  const RigSource& source, std::span<const RigBone> earlier = {}) {
    const Rig& rig = fitted.rig;
    return parse_toml_tree(fmt::format(
        "# Written by `hantei rig fit`, which keeps your edits when it is run again. `hantei rig check` "
        "measures\n"
        "# the rig, and `hantei view` shows it. Metres, +Y up, facing +Z. A capsule runs from `from_m`, "
        "along the\n"
        "# axes of `bone`, to `to_m`, along those of `to_bone` if it has one. Hit groups are guessed.\n"
        "name = {}\neye = {}\n{}# What shots and blades hit.\n{}# A coarse body, for weapons with layers = "
        "\"hazard\".\n{}{}{}{}{}",
        toml_string(rig.name), toml_string(rig.capsules[rig.eye].name),
        limit_text("reach_m", rig.reach_m, fitted.extremes.reach_m, "takes an end {} m from the root",
                   "No clip reaches further than the rest pose."),
        set_text(rig.sets[0], fitted), set_text(rig.sets[1], fitted), boxes_text(fitted.boxes),
        limits_text(fitted), skeleton_text(fitted, character, earlier),
        source_text(source, figures, fitted.boxes)));
}

std::string text_with_checksums(TomlTree rig, const Checksums& sums) {
    std::string lines;
    std::size_t count = 0;
    for (const std::string& sum : sums) {
        lines += (count == 0 ? "" : count % checksums_per_line == 0 ? "\",\n  \"" : " ") + sum;
        ++count;
    }
    rig.find("fit")->find("checksums")->text = "[\n  \"" + lines + "\",\n]";
    return toml_text(rig);
}

}  // namespace

std::string rig_text(const FittedRig& fitted, const Character& character, const RigSource& source) {
    const TomlTree rig = rig_tree(fitted, character, figures_of(character), source);
    return text_with_checksums(rig, checksums_of(rig));
}

Result<Refit> refitted_text(FittedRig fitted, const Character& character, const RigSource& source,
                            std::string_view earlier, const std::string& path) {
    const auto file = parse_rig_file(earlier, path);
    if (!file) return Error{file.error().message + "; mend it, or give --force to replace the file"};
    if (!file->fit || file->fit->checksums.empty()) {
        return Error{
            path +
            ": does not record what its fit wrote, so any edits in it would be lost; give --force to "
            "replace it, or another name with -o"};
    }
    const auto unsuited = [&](const Error& error) {
        return Error{fmt::format(
            "{}: its edits do not suit the new fit: {}; change them, or give --force to drop them", path,
            error.message)};
    };
    const TomlTree old = parse_toml_tree(*plain_text(earlier));
    const ModelFigures figures = figures_of(character);
    const auto merge = [&](const FittedRig& fresh) {
        return keep_hand_edits(old, file->fit->checksums,
                               rig_tree(fresh, character, figures, source, file->rig.bones));
    };

    // The parts that are kept need their bones, and limits that admit them.
    FittedRig widened = fitted;
    for (const std::string& bone : merge(fitted).bones) {
        if (const auto added = add_bone(bone, character, widened); !added) return unsuited(added.error());
    }
    const auto merged_file = parse_rig_file(toml_text(merge(widened).rig), "the merged file");
    if (!merged_file) return unsuited(merged_file.error());
    const auto rigged = RiggedCharacter::from(character, merged_file->rig);
    if (!rigged) return unsuited(rigged.error());
    if (!merge(widened).edits.empty()) {
        widened.extremes = fitted.extremes = clip_extremes(*rigged);
        set_limits(fitted.rig, fitted.extremes);
        set_limits(widened.rig, widened.extremes);
    }
    MergedRig merged = merge(widened);
    // The checksums leave out the added bones, so that those stay the user's.
    return Refit{text_with_checksums(merged.rig, checksums_of(rig_tree(fitted, character, figures, source))),
                 std::move(merged.edits), is_renumbered(file->rig.bones, merged_file->rig.bones)};
}

}  // namespace hantei
