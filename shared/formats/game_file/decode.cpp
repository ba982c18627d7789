#include <hantei_schema/game_generated.h>

#include <cstring>

#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/game/check.hpp"

namespace hantei {
namespace {

constexpr flatbuffers::uoffset_t max_depth = 8;
/// The largest game's, with room for its rules, weapons, groups and materials.
constexpr auto max_tables = static_cast<flatbuffers::uoffset_t>(
    max_level_planes + max_level_boxes +
    max_named * (max_capsules_per_rig + max_sets_per_rig + max_boxes_per_rig + max_bones_per_rig + 2) + 1024);

Vec3 unpack(const baked::Vector& v) {
    return {v.x(), v.y(), v.z()};
}

Falloff unpack(const baked::Falloff& falloff) {
    return {falloff.start_m(), falloff.end_m(), falloff.end_share()};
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

TimeRules read_time(const baked::TimeRules& time) {
    return {.tick_rate = {time.tick_hz()},
            .snapshot_hz = time.snapshot_hz(),
            .packet_hz = time.packet_hz(),
            .history = Millis(time.history_ms()),
            .interpolation = Millis(time.interpolation_ms()),
            .max_rewind = Millis(time.max_rewind_ms()),
            .rewind_margin = Millis(time.rewind_margin_ms()),
            .max_view_age = Millis(time.max_view_age_ms()),
            .max_future = Millis(time.max_future_ms()),
            .max_park = Millis(time.max_park_ms()),
            .max_stall = Millis(time.max_stall_ms()),
            .max_pair_gap = Millis(time.max_pair_gap_ms()),
            .max_hold = Millis(time.max_hold_ms()),
            .reconnect = Millis(time.reconnect_ms()),
            .handover = Millis(time.handover_ms())};
}

Rules read_rules(const baked::Rules& rules) {
    const baked::DamageRules& damage = *rules.damage();
    return {.time = read_time(*rules.time()),
            .origin_tolerance_m = rules.origin_tolerance_m(),
            .friendly_fire = rules.friendly_fire(),
            .audience = static_cast<Audience>(rules.audience()),
            .damage = {.enabled = damage.enabled(),
                       .health = damage.health(),
                       .trades = static_cast<Trades>(damage.trades()),
                       .trade_grace = Millis(damage.trade_grace_ms()),
                       .respawn = Millis(damage.respawn_ms())},
            .max_players = rules.max_players(),
            .max_bodies = rules.max_bodies(),
            .max_live_attacks = rules.max_live_attacks()};
}

HitGroup read_group(const baked::HitGroup& group) {
    return {read_name(*group.name()), group.multiplier()};
}

Material read_material(const baked::Material& material) {
    return {read_name(*material.name()), material.resistance()};
}

Anchor read_anchor(const baked::Anchor* anchor) {
    return anchor == nullptr ? Anchor{} : Anchor{anchor->bone(), unpack(anchor->offset_m())};
}

RigBone read_bone(const baked::Bone& bone) {
    const baked::Quaternion& q = *bone.rotation();
    return {read_name(*bone.name()), unpack(*bone.position()), {q.x(), q.y(), q.z(), q.w()}};
}

RigCapsule read_capsule(const baked::Capsule& capsule) {
    return {.name = read_name(*capsule.name()),
            .radius_m = capsule.radius_m(),
            .group = capsule.group(),
            .layers = capsule.layers(),
            .a = unpack(*capsule.a()),
            .b = unpack(*capsule.b()),
            .anchor_a = read_anchor(capsule.anchor_a()),
            .anchor_b = read_anchor(capsule.anchor_b())};
}

CapsuleSet read_set(const baked::CapsuleSet& set) {
    return {read_name(*set.name()), set.first(), set.count()};
}

/// Of a rig or of the level.
template <typename Solid>
Solid read_box(const baked::SolidBox& solid) {
    const baked::Box& box = *solid.shape();
    const Basis axes{unpack(box.x_axis()), unpack(box.y_axis()), unpack(box.z_axis())};
    return {{unpack(box.centre()), axes, unpack(box.half_size())}, solid.material()};
}

Rig read_rig(const baked::Rig& rig) {
    const baked::RigLimits& limits = *rig.limits();
    return {.name = read_name(*rig.name()),
            .capsules = read_each(rig.capsules(), read_capsule),
            .sets = read_each(rig.sets(), read_set),
            .boxes = read_each(rig.boxes(), read_box<RigBox>),
            .eye = rig.eye(),
            .reach_m = rig.reach_m(),
            .limits = {.speed_mps = limits.speed_mps(),
                       .joint_speed_mps = limits.joint_speed_mps(),
                       .min_bone_share = limits.min_bone_share(),
                       .max_bone_share = limits.max_bone_share(),
                       .min_scale = limits.min_scale(),
                       .max_scale = limits.max_scale()},
            .bones = rig.bones() == nullptr ? std::vector<RigBone>{} : read_each(rig.bones(), read_bone)};
}

RayWeapon read_kind(const baked::RayWeapon& ray) {
    return {.range_m = ray.range_m(),
            .radius_m = ray.radius_m(),
            .counts = static_cast<CapsuleRule>(ray.counts()),
            .pellets = ray.pellets(),
            .spread_degrees = ray.spread_degrees(),
            .secret_spread = ray.secret_spread(),
            .pierce_bodies = ray.pierce_bodies(),
            .pierce_walls_m = ray.pierce_walls_m(),
            .pierce_share = ray.pierce_share()};
}

std::optional<Explosion> read_explosion(const baked::Explosion* explosion) {
    if (explosion == nullptr) return std::nullopt;
    return Explosion{.radius_m = explosion->radius_m(),
                     .damage = explosion->damage(),
                     .falloff = unpack(*explosion->falloff()),
                     .hurts_attacker = explosion->hurts_attacker()};
}

ProjectileWeapon read_kind(const baked::ProjectileWeapon& projectile) {
    return {.speed_mps = projectile.speed_mps(),
            .gravity_mps2 = projectile.gravity_mps2(),
            .radius_m = projectile.radius_m(),
            .lifetime = Millis(projectile.lifetime_ms()),
            .catch_up = projectile.catch_up(),
            .explosion = read_explosion(projectile.explosion())};
}

MeleeWeapon read_kind(const baked::MeleeWeapon& melee) {
    return {.hilt_m = melee.hilt_m(),
            .tip_m = melee.tip_m(),
            .radius_m = melee.radius_m(),
            .from_degrees = melee.from_degrees(),
            .to_degrees = melee.to_degrees(),
            .roll_degrees = melee.roll_degrees(),
            .duration = Millis(melee.duration_ms()),
            .guard_degrees = melee.guard_degrees(),
            .parry_hold = Millis(melee.parry_hold_ms())};
}

HazardWeapon read_kind(const baked::HazardWeapon& hazard) {
    return {.shape = static_cast<HazardShape>(hazard.shape()),
            .radius_m = hazard.radius_m(),
            .length_m = hazard.length_m(),
            .size_m = unpack(*hazard.size_m()),
            .range_m = hazard.range_m(),
            .duration = Millis(hazard.duration_ms()),
            .pulse = Millis(hazard.pulse_ms()),
            .follows = hazard.follows(),
            .spreads = hazard.spreads()};
}

/// The verifier lets an unknown union tag through.
bool has_known_kind(const baked::Weapon* weapon) {
    return weapon->kind_type() > baked::WeaponKind::NONE && weapon->kind_type() <= baked::WeaponKind::MAX;
}

Weapon read_weapon(const baked::Weapon& stored) {
    Weapon weapon{.name = read_name(*stored.name()),
                  .cooldown_group = stored.cooldown_group(),
                  .cooldown = Millis(stored.cooldown_ms()),
                  .layers = stored.layers(),
                  .damage = stored.damage(),
                  .falloff = unpack(*stored.falloff())};
    if (const auto* ray = stored.kind_as_RayWeapon()) weapon.kind = read_kind(*ray);
    if (const auto* projectile = stored.kind_as_ProjectileWeapon()) weapon.kind = read_kind(*projectile);
    if (const auto* melee = stored.kind_as_MeleeWeapon()) weapon.kind = read_kind(*melee);
    if (const auto* hazard = stored.kind_as_HazardWeapon()) weapon.kind = read_kind(*hazard);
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
                        .boxes = read_each(level.boxes(), read_box<LevelBox>),
                        .vertices = read_each(level.vertices(), read_vertex),
                        .triangles = read_each(level.triangles(), read_triangle)},
                       read_each(level.tree(), read_node));
}

Error invalid(const std::string& why) {
    return {"the baked game is not valid: " + why};
}

Result<Game> read_game(const baked::Game& stored, GameHash hash) {
    // Strings do not count as tables, so the verifier has not bounded these two lists.
    if (stored.layers()->size() > max_named || stored.cooldown_groups()->size() > max_named) {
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
