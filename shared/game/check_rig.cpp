#include <algorithm>

#include "base/core/number_text.hpp"
#include "shared/game/checker.hpp"
#include "shared/rig/bones.hpp"

namespace hantei {
namespace {

bool is_rotation(const Basis& axes) {
    constexpr double tolerance = 1e-9;
    return std::abs(length_squared(axes.x) - 1) < tolerance &&
           std::abs(length_squared(axes.y) - 1) < tolerance && std::abs(dot(axes.x, axes.y)) < tolerance &&
           length(cross(axes.x, axes.y) - axes.z) < tolerance;
}

void check_rotation(const Checker& checker, const char* key, const Quat& rotation) {
    const auto [x, y, z, w] = rotation;
    checker.require(std::abs(x * x + y * y + z * z + w * w - 1) <= 0.1, key, "must have length 1");
}

void check_skeleton(const Checker& checker, const Rig& rig) {
    checker.range("model_position_m", rig.model_position, -max_level_coordinate_m, max_level_coordinate_m);
    check_rotation(checker, "model_rotation", rig.model_rotation);
    const std::vector<RigBone>& bones = rig.bones;
    checker.at_most("bones", bones.size(), max_bones_per_rig, "bones in a rig");
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < bones.size() && !checker.failed(); ++i) {
        const Checker in_bone = checker.at("bones", i);
        in_bone.new_name("name", bones[i].name, names);
        in_bone.range("position_m", bones[i].position, -max_reach_m, max_reach_m);
        in_bone.require(bones[i].parent == no_bone || bones[i].parent < i, "parent",
                        "must be listed before this bone");
        check_rotation(in_bone, "rotation", bones[i].rotation);
    }
}

void check_anchor(const Checker& checker, const Anchor& anchor, const Vec3& end, const Rig& rig) {
    if (anchor.bone == no_bone) return;
    checker.index("bone", anchor.bone, rig.bones.size());
    if (checker.failed()) return;
    checker.require(length(at_rest(rig.bones[anchor.bone]).carry(anchor.offset_m) - end) < 1e-6, "bone",
                    "an end must lie at rest where its bone puts it");
}

void check_reach(const Checker& checker, const char* what, const Vec3& point, const Rig& rig) {
    if (length(point) <= rig.reach_m) return;
    checker.require(false, "",
                    std::string(what) + " lies " + number_text(length(point)) +
                        " m from the root, and must lie within the rig's reach_m of " +
                        number_text(rig.reach_m));
}

void check_capsule(const Checker& checker, const RigCapsule& capsule, const Rig& rig, const Game& game) {
    checker.range("radius_m", capsule.radius_m, 0.001, max_reach_m);
    checker.index("group", capsule.group, game.groups.size());
    checker.layers(capsule.layers, game);
    check_anchor(checker, capsule.anchor_a, capsule.a, rig);
    check_anchor(checker, capsule.anchor_b, capsule.b, rig);
    check_reach(checker, "an end", capsule.a, rig);
    check_reach(checker, "an end", capsule.b, rig);
    if (capsule.material != no_index) checker.index("material", capsule.material, game.materials.size());
    checker.fields(capsule.rules);
}

void check_sets(const Checker& checker, const Rig& rig, const Game& game,
                std::vector<std::string_view>& part_names) {
    constexpr std::string_view partition = "the sets must hold each of the rig's capsules once, in order";
    std::vector<std::string_view> set_names;
    std::size_t next = 0;
    for (std::size_t i = 0; i < rig.sets.size(); ++i) {
        const CapsuleSet& set = rig.sets[i];
        const Checker in_set = checker.at("sets", i);
        in_set.new_name("name", set.name, set_names);
        in_set.require(set.count > 0, "capsules", "a set needs at least one capsule");
        in_set.at_most("capsules", set.count, max_capsules_per_set, "capsules in a set");
        in_set.require(set.first == next && next + set.count <= rig.capsules.size(), "", partition);
        for (std::size_t j = 0; j < set.count && !checker.failed(); ++j, ++next) {
            const Checker in_capsule = in_set.at("capsules", j);
            in_capsule.new_name("name", rig.capsules[next].name, part_names);
            check_capsule(in_capsule, rig.capsules[next], rig, game);
        }
    }
    checker.require(next == rig.capsules.size(), "sets", partition);
}

void check_box(const Checker& checker, const RigBox& box, const Rig& rig, const Game& game) {
    if (box.follows_bone()) check_reach(checker, "its centre", box.shape.centre, rig);
    checker.range("centre_m", box.shape.centre, -max_reach_m, max_reach_m);
    checker.range("size_m", box.shape.half_size * 2.0, 0.001, 2 * max_reach_m);
    checker.require(is_rotation(box.shape.axes), "", "a box's axes must be a rotation");
    checker.index("material", box.material, game.materials.size());
    if (box.group != no_index) checker.index("group", box.group, game.groups.size());
    checker.fields(box.rules);
    check_anchor(checker, box.anchor, box.shape.centre, rig);
}

void check_limits(const Checker& checker, const RigLimits& limits) {
    checker.range("speed_mps", limits.speed_mps, 0, max_speed_mps);
    checker.range("joint_speed_mps", limits.joint_speed_mps, 0, max_speed_mps);
    checker.range("min_bone_share", limits.min_bone_share, 0, 1);
    checker.range("max_bone_share", limits.max_bone_share, 1, max_bone_share);
    checker.range("min_scale", limits.min_scale, 0.001, 63);
    checker.range("max_scale", limits.max_scale, limits.min_scale, 63);
}

}  // namespace

Result<void, GameProblem> check(const Rig& rig, const Game& game) {
    Result<void, GameProblem> first;
    check_rig(Checker(first), rig, game);
    return first;
}

void check_rig(const Checker& checker, const Rig& rig, const Game& game) {
    checker.require(!rig.capsules.empty() || !rig.boxes.empty(), "",
                    "a rig needs sets of capsules, or boxes");
    checker.at_most("sets", rig.sets.size(), max_sets_per_rig, "sets in a rig");
    checker.at_most("sets", rig.capsules.size(), max_capsules_per_rig, "capsules in a rig");
    checker.at_most("boxes", rig.boxes.size(), max_boxes_per_rig, "boxes in a rig");
    checker.at_most("boxes", posed_parts(rig), max_capsules_per_rig, "capsules and boxes on bones in a rig");
    if (rig.health) checker.range("health", *rig.health, 0.001, field_limits::damage);
    checker.range("reach_m", rig.reach_m, 0.01, max_reach_m);
    checker.index("eye", rig.eye, std::max<std::size_t>(rig.capsules.size(), 1));
    check_limits(checker.at("limits"), rig.limits);
    check_skeleton(checker.at("skeleton"), rig);
    if (checker.failed()) return;
    std::vector<std::string_view> part_names;
    check_sets(checker, rig, game, part_names);
    for (std::size_t i = 0; i < rig.boxes.size(); ++i) {
        const Checker in_box = checker.at("boxes", i);
        if (!rig.boxes[i].name.empty()) in_box.new_name("name", rig.boxes[i].name, part_names);
        check_box(in_box, rig.boxes[i], rig, game);
    }
}

}  // namespace hantei
