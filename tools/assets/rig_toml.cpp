#include <algorithm>

#include "shared/game/check.hpp"
#include "shared/geometry/unity_capsule.hpp"
#include "shared/rig/bones.hpp"
#include "tools/assets/read_fields.hpp"

namespace hantei {
namespace {

Quat read_quaternion(const TomlValue& value) {
    const std::vector<TomlValue> items = value.list();
    if (items.size() != 4) value.fail("must be a quaternion, [x, y, z, w]");
    const Quat q{items[0].number(-1, 1), items[1].number(-1, 1), items[2].number(-1, 1),
                 items[3].number(-1, 1)};
    if (std::abs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) > 0.1) value.fail("must have length 1");
    return q;
}

/// A CapsuleCollider and its transform, under Unity's own names and in Unity's left-handed axes.
Capsule read_unity_capsule(TomlTable table) {
    UnityCapsule collider;
    UnityTransform transform;
    if (const auto centre = table.find("center")) collider.centre = read_point(*centre);
    collider.radius = table.need("radius").number(0, max_level_coordinate_m);
    collider.height = table.need("height").number(0, max_level_coordinate_m);
    table.read("direction", collider.axis, 0, 2);
    if (const auto position = table.find("position")) transform.position = read_point(*position);
    if (const auto rotation = table.find("rotation")) transform.rotation = read_quaternion(*rotation);
    if (const auto scale = table.find("scale")) transform.scale = read_vector(*scale, -1e6, 1e6);
    table.finish();
    const Capsule capsule = world_capsule(collider, transform);
    const auto right_handed = [](const Vec3& v) { return Vec3(-v.x, v.y, v.z) + 0.0; };
    return {right_handed(capsule.a), right_handed(capsule.b), capsule.radius};
}

Capsule read_capsule_shape(TomlTable& table) {
    const bool has_from = table.find("from_m").has_value(), has_to = table.find("to_m").has_value();
    const auto centre = table.find("centre_m"), unity = table.find("unity"), radius = table.find("radius_m");
    table.finish();
    if (int{has_from || has_to} + int{centre.has_value()} + int{unity.has_value()} != 1) {
        table.value().fail("give a capsule one of: from_m and to_m; centre_m, for a sphere; or unity");
    }
    if (unity && radius) radius->fail("does not go with unity, which has its own radius");
    if (unity) return read_unity_capsule(TomlTable(*unity));
    return {read_point(centre ? *centre : table.need("from_m")),
            read_point(centre ? *centre : table.need("to_m")), table.need("radius_m").number()};
}

void read_skeleton(TomlTable skeleton, Rig& rig) {
    if (const auto position = skeleton.find("model_position_m")) rig.model_position = read_point(*position);
    if (const auto rotation = skeleton.find("model_rotation"))
        rig.model_rotation = read_quaternion(*rotation);
    const std::vector<TomlValue> values = skeleton.list("bones", max_bones_per_rig);
    skeleton.finish();
    std::vector<RigBone>& bones = rig.bones;
    std::vector<std::optional<TomlValue>> parents;
    for (const TomlValue& value : values) {
        TomlTable table(value);
        const auto position = table.find("position_m"), rotation = table.find("rotation");
        const std::string name = table.need("name").text();
        parents.push_back(table.find("parent"));
        table.finish();
        bones.push_back({name, position ? read_point(*position) : Vec3(0),
                         rotation ? read_quaternion(*rotation) : Quat{}});
    }
    for (std::size_t i = 0; i < bones.size(); ++i) {
        if (const auto& parent = parents[i])
            bones[i].parent = static_cast<std::uint8_t>(parent->choice(names_of(bones), "bone"));
    }
}

/// Takes `end` as written, in the bone's space, and leaves it in root space.
Anchor tie(Vec3& end, const TomlValue& bone_name, const Rig& rig) {
    if (rig.bones.empty()) bone_name.fail("the rig lists no bones; add this one to skeleton.bones");
    const Anchor anchor{static_cast<std::uint8_t>(bone_name.choice(names_of(rig.bones), "bone")), end};
    end = at_rest(rig.bones[anchor.bone]).carry(end);
    return anchor;
}

RigCapsule read_capsule(TomlTable table, LayerMask set_layers, const Rig& rig, Game& game) {
    RigCapsule capsule;
    capsule.name = table.need("name").text();
    capsule.group = group_index(table.find("group"), game);
    capsule.layers = read_layers(table, game, set_layers);
    if (const auto material = table.find("material")) capsule.material = material_index(material, game);
    read_fields(table, capsule.rules);
    const auto bone = table.find("bone"), to_bone = table.find("to_bone");
    const Capsule shape = read_capsule_shape(table);
    capsule.radius_m = shape.radius;
    capsule.a = shape.a;
    capsule.b = shape.b;
    if (to_bone && !(bone && table.find("to_m"))) to_bone->fail("goes only with bone, from_m and to_m");
    if (bone) {
        capsule.anchor_a = tie(capsule.a, *bone, rig);
        capsule.anchor_b = tie(capsule.b, to_bone ? *to_bone : *bone, rig);
    }
    return capsule;
}

/// The layer of this name, or else the first.
LayerMask default_layer(const std::string& set_name, const Game& game) {
    const auto found = std::find(game.layers.begin(), game.layers.end(), set_name);
    return LayerMask{1} << (found == game.layers.end() ? 0 : found - game.layers.begin());
}

void read_set(TomlTable table, Rig& rig, Game& game) {
    const std::string name = table.need("name").text();
    const LayerMask layers = read_layers(table, game, default_layer(name, game));
    const std::vector<TomlValue> capsules = table.list("capsules", max_capsules_per_set);
    table.finish();
    rig.sets.push_back(
        {name, static_cast<std::uint8_t>(rig.capsules.size()), static_cast<std::uint8_t>(capsules.size())});
    for (const TomlValue& capsule : capsules) {
        if (rig.capsules.size() == max_capsules_per_rig) {
            capsule.fail("the limit is " + std::to_string(max_capsules_per_rig) +
                         " capsules in a rig, over all its sets");
        }
        rig.capsules.push_back(read_capsule(TomlTable(capsule), layers, rig, game));
    }
}

RigBox read_rig_box(TomlTable table, const Rig& rig, Game& game) {
    RigBox box{read_box(table, 2 * max_reach_m), material_index(table.find("material"), game)};
    if (const auto name = table.find("name")) {
        box.name = name->text();
        if (box.name.empty()) name->fail("must not be empty; a box may go without a name");
    }
    if (const auto group = table.find("group")) box.group = group_index(group, game);
    read_fields(table, box.rules);
    const auto bone = table.find("bone");
    table.finish();
    if (bone) {
        box.anchor = tie(box.shape.centre, *bone, rig);
        const Basis turn = basis_of(rig.bones[box.anchor.bone].rotation);
        Basis& axes = box.shape.axes;
        axes = {turn.to_world(axes.x), turn.to_world(axes.y), turn.to_world(axes.z)};
    }
    return box;
}

RigLimits read_limits(TomlTable table) {
    RigLimits limits;
    table.read("speed_mps", limits.speed_mps);
    table.read("joint_speed_mps", limits.joint_speed_mps);
    table.read("min_bone_share", limits.min_bone_share);
    table.read("max_bone_share", limits.max_bone_share);
    table.read("min_scale", limits.min_scale);
    table.read("max_scale", limits.max_scale);
    table.finish();
    return limits;
}

std::uint8_t eye_index(const std::optional<TomlValue>& name, const Rig& rig) {
    const std::vector<std::string> names = names_of(rig.capsules);
    if (name) return static_cast<std::uint8_t>(name->choice(names, "capsule"));
    const auto head = std::find(names.begin(), names.end(), "head");
    return static_cast<std::uint8_t>(head == names.end() ? 0 : head - names.begin());
}

/// Leaves a large rig room to raise its arms.
double default_reach_m(const Rig& rig) {
    double reach = Rig{}.reach_m;
    for (const RigCapsule& capsule : rig.capsules) {
        reach = std::max({reach, 1.5 * length(capsule.a), 1.5 * length(capsule.b)});
    }
    for (const RigBox& box : rig.boxes) {
        if (box.follows_bone()) reach = std::max(reach, 1.5 * length(box.shape.centre));
    }
    return std::min(reach, max_reach_m);
}

}  // namespace

Rig read_rig(TomlTable table, Game& game) {
    Rig rig;
    table.read("name", rig.name);
    const auto sets = table.list("sets", max_sets_per_rig), boxes = table.list("boxes", max_boxes_per_rig);
    const auto eye = table.find("eye"), reach = table.find("reach_m"), limits = table.find("limits");
    const auto skeleton = table.find("skeleton");
    if (const auto health = table.find("health")) rig.health = health->number();
    table.read("prop", rig.is_prop);
    static_cast<void>(read_rig_source(table));
    table.finish();
    if (skeleton) read_skeleton(TomlTable(*skeleton), rig);
    for (const TomlValue& set : sets) {
        read_set(TomlTable(set), rig, game);
    }
    for (const TomlValue& box : boxes) {
        rig.boxes.push_back(read_rig_box(TomlTable(box), rig, game));
    }
    rig.eye = eye_index(eye, rig);
    rig.reach_m = reach ? reach->number() : default_reach_m(rig);
    if (limits) rig.limits = read_limits(TomlTable(*limits));
    return rig;
}

}  // namespace hantei
