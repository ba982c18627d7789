#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/field_codec.hpp"
#include "shared/formats/game_file/game_file.hpp"

// The order of writing decides the bytes. C++ does not fix the order of a call's arguments, so at most one
// argument of a call writes.

namespace hantei {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

baked::Vector pack(const Vec3& v) {
    return {v.x, v.y, v.z};
}

baked::Vertex pack(const std::array<float, 3>& vertex) {
    return {vertex[0], vertex[1], vertex[2]};
}

baked::Triangle pack(const LevelTriangle& triangle) {
    return {triangle.vertices[0], triangle.vertices[1], triangle.vertices[2], triangle.material};
}

baked::TreeNode pack(const LevelNode& node) {
    static_assert(level_tree_width == 4);
    return {node.is_leaf, node.count, node.items[0], node.items[1], node.items[2], node.items[3]};
}

baked::HitboxKey pack(const Hitbox::Key& key) {
    return {pack(key.a), pack(key.b)};
}

template <typename Item>
auto write_structs(Builder& out, const std::vector<Item>& items) {
    std::vector<decltype(pack(items[0]))> packed;
    packed.reserve(items.size());
    for (const Item& item : items) {
        packed.push_back(pack(item));
    }
    return out.CreateVectorOfStructs(packed);
}

template <typename Item, typename Write>
auto write_each(Builder& out, const std::vector<Item>& items, Write write) {
    std::vector<decltype(write(out, items[0]))> offsets;
    offsets.reserve(items.size());
    for (const Item& item : items) {
        offsets.push_back(write(out, item));
    }
    return out.CreateVector(offsets);
}

auto write_name(Builder& out, const std::string& name) {
    return out.CreateString(name);
}

auto write_rules(Builder& out, const Rules& rules) {
    FieldEncoder table(out, baked::RulesTypeTable(), rules);
    table.add("time", FieldEncoder(out, baked::TimeRulesTypeTable(), rules.time).finish());
    table.add("damage", FieldEncoder(out, baked::DamageRulesTypeTable(), rules.damage).finish());
    table.add("snapshots", FieldEncoder(out, baked::SnapshotRulesTypeTable(), rules.snapshots).finish());
    return table.finish<baked::Rules>();
}

auto write_group(Builder& out, const HitGroup& group) {
    return baked::CreateHitGroup(out, write_name(out, group.name), group.multiplier);
}

auto write_material(Builder& out, const Material& material) {
    return baked::CreateMaterial(out, write_name(out, material.name), material.resistance,
                                 material.blocks_sight);
}

baked::Anchor pack(const Anchor& anchor) {
    return {pack(anchor.offset_m), anchor.bone};
}

const baked::Anchor* if_bound(const baked::Anchor& anchor) {
    return anchor.bone() == no_bone ? nullptr : &anchor;
}

flatbuffers::Offset<baked::PartRules> write_part_rules(Builder& out, const PartRules& rules) {
    if (rules == PartRules{}) return 0;
    return FieldEncoder(out, baked::PartRulesTypeTable(), rules).finish<baked::PartRules>();
}

auto write_capsule(Builder& out, const RigCapsule& capsule) {
    const baked::Vector a = pack(capsule.a), b = pack(capsule.b);
    const baked::Anchor anchor_a = pack(capsule.anchor_a), anchor_b = pack(capsule.anchor_b);
    const auto rules = write_part_rules(out, capsule.rules);
    return baked::CreateCapsule(out, write_name(out, capsule.name), &a, &b, capsule.radius_m, capsule.group,
                                capsule.layers, if_bound(anchor_a), if_bound(anchor_b), capsule.material,
                                rules);
}

baked::Quaternion pack(const Quat& rotation) {
    return {rotation.x, rotation.y, rotation.z, rotation.w};
}

auto write_bone(Builder& out, const RigBone& bone) {
    const baked::Vector position = pack(bone.position);
    const baked::Quaternion rotation = pack(bone.rotation);
    return baked::CreateBone(out, write_name(out, bone.name), &position, &rotation, bone.parent);
}

auto write_set(Builder& out, const CapsuleSet& set) {
    return baked::CreateCapsuleSet(out, write_name(out, set.name), set.first, set.count);
}

baked::Box pack(const OrientedBox& box) {
    return {pack(box.centre), pack(box.axes.x), pack(box.axes.y), pack(box.axes.z), pack(box.half_size)};
}

auto write_box(Builder& out, const LevelBox& solid) {
    const baked::Box shape = pack(solid.box);
    return baked::CreateSolidBox(out, &shape, solid.material);
}

auto write_rig_box(Builder& out, const RigBox& box) {
    const baked::Box shape = pack(box.shape);
    const baked::Anchor anchor = pack(box.anchor);
    const auto name = box.name.empty() ? 0 : write_name(out, box.name);
    return baked::CreateSolidBox(out, &shape, box.material, name, box.group, if_bound(anchor),
                                 write_part_rules(out, box.rules));
}

auto write_rig(Builder& out, const Rig& rig) {
    const auto name = write_name(out, rig.name);
    const auto capsules = write_each(out, rig.capsules, write_capsule);
    const auto sets = write_each(out, rig.sets, write_set);
    const auto boxes = write_each(out, rig.boxes, write_rig_box);
    const RigLimits& l = rig.limits;
    const auto limits = baked::CreateRigLimits(out, l.speed_mps, l.joint_speed_mps, l.min_bone_share,
                                               l.max_bone_share, l.min_scale, l.max_scale);
    const auto bones = rig.bones.empty() ? 0 : write_each(out, rig.bones, write_bone);
    const baked::Vector model_position = pack(rig.model_position);
    const baked::Quaternion model_rotation = pack(rig.model_rotation);
    const bool is_turned = Vec3(rig.model_rotation.x, rig.model_rotation.y, rig.model_rotation.z) != Vec3(0);
    return baked::CreateRig(out, name, capsules, sets, boxes, limits, rig.eye, rig.reach_m, bones, rig.health,
                            rig.is_prop, rig.model_position == Vec3(0) ? nullptr : &model_position,
                            is_turned ? &model_rotation : nullptr);
}

auto write_hitbox(Builder& out, const Hitbox& hitbox) {
    FieldEncoder table(out, baked::HitboxTypeTable(), hitbox);
    table.add("name", write_name(out, hitbox.name));
    table.add("track", write_structs(out, hitbox.track));
    table.add("capsule", write_name(out, hitbox.capsule));
    return table.finish<baked::Hitbox>();
}

template <typename Kind>
auto write_kind(Builder& out, const flatbuffers::TypeTable* type, const Kind& kind) {
    FieldEncoder table(out, type, kind);
    if constexpr (std::is_same_v<Kind, MeleeWeapon>) {
        if (!kind.hitboxes.empty()) table.add("hitboxes", write_each(out, kind.hitboxes, write_hitbox));
        if (!kind.root_motion.empty()) table.add("root_motion", write_structs(out, kind.root_motion));
    }
    return table.finish();
}

auto write_weapon(Builder& out, const Weapon& weapon) {
    FieldEncoder table(out, baked::WeaponTypeTable(), weapon);
    table.add("name", write_name(out, weapon.name));
    table.add("cooldown_group", static_cast<std::uint8_t>(weapon.cooldown_group));
    table.add("cooldown_group_high", static_cast<std::uint8_t>(weapon.cooldown_group >> 8));
    table.add("layers", weapon.layers);
    // The union lists the kinds in the variant's order, after NONE.
    const auto* type = baked::WeaponKindTypeTable()->type_refs[weapon.kind.index()]();
    table.add("kind_type", static_cast<baked::WeaponKind>(weapon.kind.index() + 1));
    std::visit([&](const auto& kind) { table.add("kind", write_kind(out, type, kind)); }, weapon.kind);
    return table.finish<baked::Weapon>();
}

auto write_plane(Builder& out, const LevelPlane& solid) {
    const baked::Vector point = pack(solid.plane.point), normal = pack(solid.plane.normal);
    return baked::CreateSolidPlane(out, &point, &normal, solid.material);
}

auto write_level(Builder& out, const Level& level) {
    const auto planes = write_each(out, level.shapes().planes, write_plane);
    const auto boxes = write_each(out, level.shapes().boxes, write_box);
    const auto vertices = write_structs(out, level.shapes().vertices);
    const auto triangles = write_structs(out, level.shapes().triangles);
    const auto tree = write_structs(out, level.tree());
    return baked::CreateLevel(out, planes, boxes, vertices, triangles, tree);
}

}  // namespace

std::vector<std::uint8_t> encode_game(const Game& game) {
    Builder out;
    const auto name = write_name(out, game.name);
    const auto rules = write_rules(out, game.rules);
    const auto layers = write_each(out, game.layers, write_name);
    const auto groups = write_each(out, game.groups, write_group);
    const auto materials = write_each(out, game.materials, write_material);
    const auto cooldown_groups = write_each(out, game.cooldown_groups, write_name);
    const auto rigs = write_each(out, game.rigs, write_rig);
    const auto weapons = write_each(out, game.weapons, write_weapon);
    const auto level = write_level(out, game.level);
    out.Finish(baked::CreateGame(out, name, rules, layers, groups, materials, cooldown_groups, rigs, weapons,
                                 level));
    return seal_game({out.GetBufferPointer(), out.GetSize()});
}

}  // namespace hantei
