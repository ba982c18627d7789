#include <hantei_schema/game_generated.h>

#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/game_file.hpp"

// The order in which parts are written decides the bytes, so no call here writes two in its arguments.

namespace hantei {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

baked::Vector pack(const Vec3& v) {
    return {v.x, v.y, v.z};
}

baked::Falloff pack(const Falloff& falloff) {
    return {falloff.start_m, falloff.end_m, falloff.end_share};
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
    const TimeRules& t = rules.time;
    const auto time = baked::CreateTimeRules(
        out, t.tick_rate.hz, t.snapshot_hz, t.packet_hz, t.history.count(), t.interpolation.count(),
        t.max_rewind.count(), t.rewind_margin.count(), t.max_view_age.count(), t.max_future.count(),
        t.max_park.count(), t.max_stall.count(), t.max_pair_gap.count(), t.max_hold.count(),
        t.reconnect.count(), t.handover.count());
    const DamageRules& d = rules.damage;
    const auto damage =
        baked::CreateDamageRules(out, d.enabled, d.health, static_cast<baked::Trades>(d.trades),
                                 d.trade_grace.count(), d.respawn.count());
    return baked::CreateRules(out, time, damage, rules.origin_tolerance_m, rules.friendly_fire,
                              static_cast<baked::Audience>(rules.audience), rules.max_players,
                              rules.max_bodies, rules.max_live_attacks);
}

auto write_group(Builder& out, const HitGroup& group) {
    return baked::CreateHitGroup(out, write_name(out, group.name), group.multiplier);
}

auto write_material(Builder& out, const Material& material) {
    return baked::CreateMaterial(out, write_name(out, material.name), material.resistance);
}

auto write_capsule(Builder& out, const RigCapsule& capsule) {
    const baked::Vector a = pack(capsule.a), b = pack(capsule.b);
    const baked::Anchor anchor_a(pack(capsule.anchor_a.offset_m), capsule.anchor_a.bone);
    const baked::Anchor anchor_b(pack(capsule.anchor_b.offset_m), capsule.anchor_b.bone);
    const auto if_bound = [](const baked::Anchor& anchor) {
        return anchor.bone() == no_bone ? nullptr : &anchor;
    };
    return baked::CreateCapsule(out, write_name(out, capsule.name), &a, &b, capsule.radius_m, capsule.group,
                                capsule.layers, if_bound(anchor_a), if_bound(anchor_b));
}

auto write_bone(Builder& out, const RigBone& bone) {
    const baked::Vector position = pack(bone.position);
    const baked::Quaternion rotation(bone.rotation.x, bone.rotation.y, bone.rotation.z, bone.rotation.w);
    return baked::CreateBone(out, write_name(out, bone.name), &position, &rotation);
}

auto write_set(Builder& out, const CapsuleSet& set) {
    return baked::CreateCapsuleSet(out, write_name(out, set.name), set.first, set.count);
}

/// Of a rig or of the level.
template <typename Solid>
auto write_box(Builder& out, const Solid& solid) {
    const auto& [box, material] = solid;
    const baked::Box shape(pack(box.centre), pack(box.axes.x), pack(box.axes.y), pack(box.axes.z),
                           pack(box.half_size));
    return baked::CreateSolidBox(out, &shape, material);
}

auto write_rig(Builder& out, const Rig& rig) {
    const auto name = write_name(out, rig.name);
    const auto capsules = write_each(out, rig.capsules, write_capsule);
    const auto sets = write_each(out, rig.sets, write_set);
    const auto boxes = write_each(out, rig.boxes, write_box<RigBox>);
    const RigLimits& l = rig.limits;
    const auto limits = baked::CreateRigLimits(out, l.speed_mps, l.joint_speed_mps, l.min_bone_share,
                                               l.max_bone_share, l.min_scale, l.max_scale);
    const auto bones = rig.bones.empty() ? 0 : write_each(out, rig.bones, write_bone);
    return baked::CreateRig(out, name, capsules, sets, boxes, limits, rig.eye, rig.reach_m, bones);
}

struct WrittenKind {
    baked::WeaponKind tag;
    flatbuffers::Offset<void> table;
};

WrittenKind write_kind(Builder& out, const RayWeapon& ray) {
    const auto table = baked::CreateRayWeapon(
        out, ray.range_m, ray.radius_m, static_cast<baked::CapsuleRule>(ray.counts), ray.pellets,
        ray.spread_degrees, ray.secret_spread, ray.pierce_bodies, ray.pierce_walls_m, ray.pierce_share);
    return {baked::WeaponKind::RayWeapon, table.Union()};
}

WrittenKind write_kind(Builder& out, const ProjectileWeapon& projectile) {
    flatbuffers::Offset<baked::Explosion> explosion;
    if (const auto& blast = projectile.explosion) {
        const baked::Falloff falloff = pack(blast->falloff);
        explosion =
            baked::CreateExplosion(out, &falloff, blast->radius_m, blast->damage, blast->hurts_attacker);
    }
    const auto table =
        baked::CreateProjectileWeapon(out, explosion, projectile.speed_mps, projectile.gravity_mps2,
                                      projectile.radius_m, projectile.lifetime.count(), projectile.catch_up);
    return {baked::WeaponKind::ProjectileWeapon, table.Union()};
}

WrittenKind write_kind(Builder& out, const MeleeWeapon& melee) {
    const auto table = baked::CreateMeleeWeapon(
        out, melee.hilt_m, melee.tip_m, melee.radius_m, melee.from_degrees, melee.to_degrees,
        melee.roll_degrees, melee.duration.count(), melee.guard_degrees, melee.parry_hold.count());
    return {baked::WeaponKind::MeleeWeapon, table.Union()};
}

WrittenKind write_kind(Builder& out, const HazardWeapon& hazard) {
    const baked::Vector size = pack(hazard.size_m);
    const auto table = baked::CreateHazardWeapon(
        out, static_cast<baked::HazardShape>(hazard.shape), hazard.radius_m, hazard.length_m, &size,
        hazard.range_m, hazard.duration.count(), hazard.pulse.count(), hazard.follows, hazard.spreads);
    return {baked::WeaponKind::HazardWeapon, table.Union()};
}

auto write_weapon(Builder& out, const Weapon& weapon) {
    const auto name = write_name(out, weapon.name);
    const baked::Falloff falloff = pack(weapon.falloff);
    const WrittenKind kind = std::visit([&](const auto& each) { return write_kind(out, each); }, weapon.kind);
    return baked::CreateWeapon(out, name, &falloff, kind.tag, kind.table, weapon.cooldown_group,
                               weapon.cooldown.count(), weapon.layers, weapon.damage);
}

auto write_plane(Builder& out, const LevelPlane& solid) {
    const baked::Vector point = pack(solid.plane.point), normal = pack(solid.plane.normal);
    return baked::CreateSolidPlane(out, &point, &normal, solid.material);
}

auto write_level(Builder& out, const Level& level) {
    const auto planes = write_each(out, level.shapes().planes, write_plane);
    const auto boxes = write_each(out, level.shapes().boxes, write_box<LevelBox>);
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
