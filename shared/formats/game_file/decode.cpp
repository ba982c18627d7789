#include <cstring>

#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/field_codec.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei {
namespace {

constexpr flatbuffers::uoffset_t max_depth = 8;
/// The verifier's limit: the largest game's tables, with room for rules, groups and materials.
constexpr auto max_tables = static_cast<flatbuffers::uoffset_t>(
    max_level_planes + max_level_boxes + max_weapons * (varied_count + max_hitboxes + 6) +
    max_named * (2 * max_parts_per_rig + max_sets_per_rig + max_bones_per_rig + 2) + 1024);

Vec3 unpack(const baked::Vector& v) {
    return {v.x(), v.y(), v.z()};
}

template <typename Vector, typename Read>
auto read_each(const Vector* vector, Read read) {
    std::vector<decltype(read(*vector->Get(0)))> items;
    items.reserve(vector->size());
    for (const auto* item : *vector) {
        items.push_back(read(*item));
    }
    return items;
}

/// Many tables can point at one huge string, so this copies only enough for `check` to refuse it.
std::string read_name(const flatbuffers::String& name) {
    return {name.data(), std::min<std::size_t>(name.size(), max_name_bytes + 1)};
}

Rules read_rules(const baked::Rules& stored) {
    auto rules = decode_fields<Rules>(stored);
    rules.time = decode_fields<TimeRules>(*stored.time());
    rules.damage = decode_fields<DamageRules>(*stored.damage());
    rules.snapshots = decode_fields<SnapshotRules>(stored.snapshots());
    return rules;
}

HitGroup read_group(const baked::HitGroup& group) {
    return {read_name(*group.name()), group.multiplier()};
}

Material read_material(const baked::Material& material) {
    return {read_name(*material.name()), material.resistance(), material.blocks_sight()};
}

Anchor read_anchor(const baked::Anchor* anchor) {
    return anchor == nullptr ? Anchor{} : Anchor{anchor->bone(), unpack(anchor->offset_m())};
}

Quat read_rotation(const baked::Quaternion& q) {
    return {q.x(), q.y(), q.z(), q.w()};
}

RigBone read_bone(const baked::Bone& bone) {
    return {read_name(*bone.name()), unpack(*bone.position()), read_rotation(*bone.rotation()),
            bone.parent()};
}

PartRules read_part_rules(const baked::PartRules* rules) {
    return rules == nullptr ? PartRules{} : decode_fields<PartRules>(*rules);
}

RigCapsule read_capsule(const baked::Capsule& capsule) {
    return {.name = read_name(*capsule.name()),
            .radius_m = capsule.radius_m(),
            .group = capsule.group(),
            .layers = capsule.layers(),
            .a = unpack(*capsule.a()),
            .b = unpack(*capsule.b()),
            .anchor_a = read_anchor(capsule.anchor_a()),
            .anchor_b = read_anchor(capsule.anchor_b()),
            .material = capsule.material(),
            .rules = read_part_rules(capsule.rules())};
}

CapsuleSet read_set(const baked::CapsuleSet& set) {
    return {read_name(*set.name()), set.first(), set.count()};
}

LevelBox read_box(const baked::SolidBox& solid) {
    const baked::Box& box = *solid.shape();
    const Basis axes{unpack(box.x_axis()), unpack(box.y_axis()), unpack(box.z_axis())};
    return {{unpack(box.centre()), axes, unpack(box.half_size())}, solid.material()};
}

RigBox read_rig_box(const baked::SolidBox& solid) {
    return {.shape = read_box(solid).box,
            .material = solid.material(),
            .name = solid.name() == nullptr ? std::string() : read_name(*solid.name()),
            .group = solid.group(),
            .anchor = read_anchor(solid.anchor()),
            .rules = read_part_rules(solid.rules())};
}

Rig read_rig(const baked::Rig& rig) {
    const baked::RigLimits& limits = *rig.limits();
    return {
        .name = read_name(*rig.name()),
        .capsules = read_each(rig.capsules(), read_capsule),
        .sets = read_each(rig.sets(), read_set),
        .boxes = read_each(rig.boxes(), read_rig_box),
        .eye = rig.eye(),
        .reach_m = rig.reach_m(),
        .limits = {.speed_mps = limits.speed_mps(),
                   .joint_speed_mps = limits.joint_speed_mps(),
                   .min_bone_share = limits.min_bone_share(),
                   .max_bone_share = limits.max_bone_share(),
                   .min_scale = limits.min_scale(),
                   .max_scale = limits.max_scale()},
        .bones = rig.bones() == nullptr ? std::vector<RigBone>{} : read_each(rig.bones(), read_bone),
        .health = rig.health(),
        .is_prop = rig.prop(),
        .model_position = rig.model_position() == nullptr ? Vec3(0) : unpack(*rig.model_position()),
        .model_rotation = rig.model_rotation() == nullptr ? Quat{} : read_rotation(*rig.model_rotation())};
}

/// Many tables can point at one huge vector, so this copies only enough for `check` to refuse it.
template <typename Vector, typename Read>
auto read_at_most(const Vector* vector, std::size_t limit, Read read) {
    std::vector<decltype(read(*vector->Get(0)))> items;
    for (flatbuffers::uoffset_t i = 0; vector != nullptr && i < vector->size() && i <= limit; ++i) {
        items.push_back(read(*vector->Get(i)));
    }
    return items;
}

Hitbox read_hitbox(const baked::Hitbox& stored) {
    auto hitbox = decode_fields<Hitbox>(stored);
    hitbox.name = read_name(*stored.name());
    hitbox.capsule = read_name(*stored.capsule());
    hitbox.track = read_at_most(stored.track(), max_track_keys, [](const baked::HitboxKey& key) {
        return Hitbox::Key{unpack(key.a()), unpack(key.b())};
    });
    return hitbox;
}

MeleeWeapon read_melee(const baked::MeleeWeapon& stored) {
    auto melee = decode_fields<MeleeWeapon>(stored);
    melee.hitboxes = read_at_most(stored.hitboxes(), max_hitboxes, read_hitbox);
    melee.root_motion = read_at_most(stored.root_motion(), max_track_keys, unpack);
    return melee;
}

/// The verifier lets an unknown union tag through.
bool has_known_kind(const baked::Weapon* weapon) {
    return weapon->kind_type() > baked::WeaponKind::NONE && weapon->kind_type() <= baked::WeaponKind::MAX;
}

Weapon read_weapon(const baked::Weapon& stored) {
    auto weapon = decode_fields<Weapon>(stored);
    weapon.name = read_name(*stored.name());
    weapon.cooldown_group =
        static_cast<WeaponIndex>(stored.cooldown_group_high() << 8 | stored.cooldown_group());
    weapon.layers = stored.layers();
    if (const auto* kind = stored.kind_as_RayWeapon()) weapon.kind = decode_fields<RayWeapon>(*kind);
    if (const auto* kind = stored.kind_as_ProjectileWeapon())
        weapon.kind = decode_fields<ProjectileWeapon>(*kind);
    if (const auto* kind = stored.kind_as_MeleeWeapon()) weapon.kind = read_melee(*kind);
    if (const auto* kind = stored.kind_as_HazardWeapon()) weapon.kind = decode_fields<HazardWeapon>(*kind);
    if (const auto* kind = stored.kind_as_ExplosionWeapon())
        weapon.kind = decode_fields<ExplosionWeapon>(*kind);
    return weapon;
}

LevelPlane read_plane(const baked::SolidPlane& solid) {
    return {{unpack(*solid.point()), unpack(*solid.normal())}, solid.material()};
}

std::array<float, 3> read_vertex(const baked::Vertex& vertex) {
    return {vertex.x(), vertex.y(), vertex.z()};
}

LevelTriangle read_triangle(const baked::Triangle& triangle) {
    return {{triangle.a(), triangle.b(), triangle.c()}, triangle.material()};
}

LevelNode read_node(const baked::TreeNode& node) {
    return {node.is_leaf(), node.count(), {node.item_0(), node.item_1(), node.item_2(), node.item_3()}};
}

Result<Level> read_level(const baked::Level& level) {
    return Level::from({.planes = read_each(level.planes(), read_plane),
                        .boxes = read_each(level.boxes(), read_box),
                        .vertices = read_each(level.vertices(), read_vertex),
                        .triangles = read_each(level.triangles(), read_triangle)},
                       read_each(level.tree(), read_node));
}

Error invalid(const std::string& why) {
    return {"the baked game is not valid: " + why};
}

Result<Game> read_game(const baked::Game& stored, GameHash hash) {
    // Strings do not count as tables, so the verifier has not bounded these two lists.
    if (stored.layers()->size() > max_named || stored.cooldown_groups()->size() > max_weapons) {
        return invalid("it has too many layers or cooldown groups");
    }
    for (const baked::Weapon* weapon : *stored.weapons()) {
        if (!has_known_kind(weapon)) return invalid("a weapon is of a kind that this Hantei does not know");
    }
    auto level = read_level(*stored.level());
    if (!level) return invalid(level.error().message);
    Game game{.name = read_name(*stored.name()),
              .hash = hash,
              .rules = read_rules(*stored.rules()),
              .layers = read_each(stored.layers(), read_name),
              .groups = read_each(stored.groups(), read_group),
              .materials = read_each(stored.materials(), read_material),
              .cooldown_groups = read_each(stored.cooldown_groups(), read_name),
              .rigs = read_each(stored.rigs(), read_rig),
              .weapons = read_each(stored.weapons(), read_weapon),
              .level = *std::move(level)};
    if (const auto valid = check(game); !valid)
        return invalid(valid.error().key + ": " + valid.error().message);
    for (Rig& rig : game.rigs) {
        set_precision(rig, game.rules.snapshots.precision_m);
    }
    return game;
}

}  // namespace

Result<Game> decode_game(Bytes file) {
    const auto payload = unseal_game(file);
    if (!payload) return payload.error();

    // FlatBuffers reads doubles in place.
    const std::size_t size = payload->bytes.size();
    std::vector<std::uint64_t> aligned(size / sizeof(std::uint64_t) + 1);
    std::memcpy(aligned.data(), payload->bytes.data(), size);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(aligned.data());

    flatbuffers::Verifier verifier(bytes, size, max_depth, max_tables);
    if (!baked::VerifyGameBuffer(verifier))
        return invalid("its structure is malformed, or beyond the limits");
    return read_game(*baked::GetGame(bytes), payload->hash);
}

}  // namespace hantei
