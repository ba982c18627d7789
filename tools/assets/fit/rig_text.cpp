#include "tools/assets/fit/rig_text.hpp"

#include <cstdio>

#include "base/core/utf8.hpp"

namespace hantei {
namespace {

std::string number(double value, int decimals = 4) {
    std::array<char, 64> digits{};
    std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
    std::string text = digits.data();
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text == "-0" ? "0" : text;
}

std::string point(const Vec3& v) {
    return '[' + number(v.x) + ", " + number(v.y) + ", " + number(v.z) + ']';
}

std::string string_of(std::string_view text) {
    std::string out = "\"";
    for (const char c : one_line(text)) {
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    return out + '"';
}

std::string list_of(const std::vector<std::string>& texts) {
    std::string out;
    for (const std::string& text : texts) {
        out += (out.empty() ? "" : ", ") + string_of(text);
    }
    return '[' + out + ']';
}

std::string capsule_line(const RigCapsule& capsule, const Rig& rig) {
    const Anchor &a = capsule.anchor_a, &b = capsule.anchor_b;
    return "  { name = " + string_of(capsule.name) + ", group = " + string_of(default_groups[capsule.group]) +
           ", radius_m = " + number(capsule.radius_m) + ", bone = " + string_of(rig.bones[a.bone].name) +
           ", from_m = " + point(a.offset_m) +
           (a.bone == b.bone ? "" : ", to_bone = " + string_of(rig.bones[b.bone].name)) +
           ", to_m = " + point(b.offset_m) + " },\n";
}

std::string set_text(const CapsuleSet& set, const Rig& rig) {
    std::string text = "[[sets]]\nname = " + string_of(set.name) + "\ncapsules = [\n";
    for (const RigCapsule& capsule : std::span(rig.capsules).subspan(set.first, set.count)) {
        text += capsule_line(capsule, rig);
    }
    return text + "]\n\n";
}

std::string limits_text(const FittedRig& fitted) {
    const RigLimits& limits = fitted.rig.limits;
    const std::string speed_source = fitted.fastest_clip.empty()
                                         ? "No clip walks or runs, so this is the default"
                                         : "From the clip " + string_of(fitted.fastest_clip);
    return "[limits]\n# " + speed_source + ". Set it to your game's top speed, falls included.\n" +
           "speed_mps = " + number(limits.speed_mps) +
           "\n# These bind only poses that come from players. They admit every clip of the model.\n" +
           "joint_speed_mps = " + number(limits.joint_speed_mps) +
           "\nmin_bone_share = " + number(limits.min_bone_share) +
           "\nmax_bone_share = " + number(limits.max_bone_share) + "\n\n";
}

std::string bone_line(const RigBone& bone) {
    const auto [x, y, z, w] = bone.rotation;
    return "{ name = " + string_of(bone.name) + ", position_m = " + point(bone.position) + ", rotation = [" +
           number(x, 6) + ", " + number(y, 6) + ", " + number(z, 6) + ", " + number(w, 6) + "] },\n";
}

std::string skeleton_text(const FittedRig& fitted) {
    std::string text =
        "# The bones at rest, in root space. A game gives their transforms in this order.\n[skeleton]\nbones "
        "= [\n";
    for (const RigBone& bone : fitted.rig.bones) {
        text += "  " + bone_line(bone);
    }
    if (!fitted.spare_bones.empty()) text += "  # To tie a capsule to one of these, remove its #.\n";
    for (const RigBone& bone : fitted.spare_bones) {
        text += "  # " + bone_line(bone);
    }
    return text + "]\n";
}

}  // namespace

std::string rig_text(const FittedRig& fitted, const RigSource& source) {
    const Rig& rig = fitted.rig;
    return "# Written by `hantei rig fit`. After an edit, `hantei rig check` measures it and `hantei view` "
           "shows it.\n"
           "# Metres, +Y up, facing +Z. A capsule runs from `from_m`, along the axes of `bone`, to `to_m`, "
           "along\n"
           "# those of `to_bone` if it has one. Hit groups are guessed, so look them over.\n\n"
           "name = " +
           string_of(rig.name) + "\neye = " + string_of(rig.capsules[rig.eye].name) +
           "\nreach_m = " + number(rig.reach_m) + "\n\n# What shots and blades hit.\n" +
           set_text(rig.sets[0], rig) + "# A coarse body, for weapons with layers = \"hazard\".\n" +
           set_text(rig.sets[1], rig) + limits_text(fitted) +
           "# For the tools only: the model, and which of its meshes count.\n[model]\nfile = " +
           string_of(source.model) + "\nleave_out = " + list_of(source.leave_out) +
           "\nkeep = " + list_of(source.keep) + "\n\n" + skeleton_text(fitted);
}

}  // namespace hantei
