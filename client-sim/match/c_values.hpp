#pragma once

#include "base/core/bytes.hpp"
#include "client-sim/oracle/oracle.hpp"
#include "hantei/hantei.h"

// Between the simulator's values and those of the C API.

namespace hantei::sim {

[[nodiscard]] inline hantei_vec3 to_c(const Vec3& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline Vec3 from_c(const hantei_vec3& v) {
    return {v.x, v.y, v.z};
}

[[nodiscard]] inline RigidTransform root_of(const hantei_body& body) {
    const hantei_quat& q = body.rotation;
    return {from_c(body.position), Rotation(q.w, q.x, q.y, q.z)};
}

[[nodiscard]] inline double to_ticks(hantei_time time) {
    return static_cast<double>(time) / HANTEI_TICK;
}

[[nodiscard]] inline Status status_of(const hantei_body& body) {
    const PartMask parts_off = PartMask(body.parts_off[1]) << 64 | PartMask(body.parts_off[0]);
    return {body.life, body.flags, body.discontinuity, body.team, parts_off};
}

[[nodiscard]] inline hantei_quat to_c_quat(const Quat& q) {
    return {q.x, q.y, q.z, q.w};
}

/// Copies the body's capsule ends, and its boxes if any follows a bone, into the sample's root space.
inline void take_shape(const hantei_body& body, const Rig& rig, Sample& sample) {
    const RigidTransform to_root = root_of(body).inverse();
    const auto to_local = [&](const hantei_vec3& point) { return to_root * from_c(point) / body.scale; };
    sample.ends.clear();
    for (const hantei_capsule& capsule : std::span(body.capsules, body.capsule_count)) {
        sample.ends.push_back({to_local(capsule.a), to_local(capsule.b)});
    }
    sample.bones = {};
    if (std::ranges::none_of(rig.boxes, &RigBox::follows_bone)) return;
    for (const hantei_box& box : std::span(body.boxes, body.box_count)) {
        const hantei_quat& q = box.rotation;
        sample.boxes.push_back({to_local(box.centre), to_root.rotation * Rotation(q.w, q.x, q.y, q.z)});
    }
}

/// What a `hantei_pose` points into.
struct PoseBuffer {
    std::vector<hantei_ends> ends;
    std::vector<hantei_bone> bones;
};

/// By its bones, or by its ends if it has none.
[[nodiscard]] inline hantei_pose to_pose(const Sample& sample, PoseBuffer& buffer) {
    hantei_pose pose;
    hantei_pose_init(&pose, sizeof pose);
    pose.entity = sample.entity;
    pose.rig = sample.rig;
    pose.parent = sample.parent;
    pose.scale = sample.scale;
    pose.weapons = sample.weapons;
    pose.position = to_c(sample.position);
    pose.rotation = {sample.rotation.x, sample.rotation.y, sample.rotation.z, sample.rotation.w};
    if (sample.bones.empty()) {
        buffer.ends.resize(sample.ends.size());
        std::ranges::transform(sample.ends, buffer.ends.begin(), [](const Ends& capsule) {
            return hantei_ends{to_c(capsule.a), to_c(capsule.b)};
        });
        pose.ends = buffer.ends.data();
        pose.end_count = static_cast<std::uint32_t>(buffer.ends.size());
    } else {
        buffer.bones.resize(sample.bones.size());
        std::ranges::transform(sample.bones, buffer.bones.begin(), [](const BoneTransform& bone) {
            return hantei_bone{to_c(bone.position), to_c_quat(bone.rotation), to_c(bone.stretch)};
        });
        pose.bones = buffer.bones.data();
        pose.bone_count = static_cast<std::uint32_t>(buffer.bones.size());
    }
    pose.life = sample.status.life;
    pose.flags = sample.status.flags;
    pose.discontinuity = sample.status.discontinuity;
    pose.team = sample.status.team;
    pose.parts_off[0] = (sample.status.parts_off & PartMask(UINT64_MAX)).to_ullong();
    pose.parts_off[1] = (sample.status.parts_off >> 64).to_ullong();
    return pose;
}

[[nodiscard]] inline hantei_attack to_attack(const Act& act) {
    hantei_attack attack;
    hantei_attack_init(&attack, sizeof attack);
    attack.attacker = act.attacker;
    attack.weapon = act.weapon;
    attack.origin = to_c(act.aim.origin);
    attack.direction = to_c(act.aim.direction);
    attack.tag = act.tag;
    if (act.values.speed_mps) attack.values.speed_mps = *act.values.speed_mps;
    if (act.values.play_rate) attack.values.play_rate = *act.values.play_rate;
    if (act.values.states_charge) attack.values.charge_ms = act.values.charge_ms;
    attack.values.added_velocity = to_c(act.values.added_velocity_mps);
    return attack;
}

/// Visits the bodies of the client's scene at `time`. Returns false if it has no scene there.
template <typename Visit>
bool for_each_body(hantei_client* client, hantei_time time, Visit visit) {
    hantei_scene* scene = nullptr;
    const hantei_entity* entities = nullptr;
    std::uint32_t count = 0;
    if (hantei_client_scene(client, time, &scene) != HANTEI_OK) return false;
    if (hantei_scene_entities(scene, &entities, &count) != HANTEI_OK) return false;
    for (const hantei_entity entity : std::span(entities, count)) {
        const hantei_body* body = nullptr;
        if (hantei_scene_body(scene, entity, &body) == HANTEI_OK) visit(*body);
    }
    return true;
}

[[nodiscard]] inline std::span<const hantei_attack_contact> contacts_of(const hantei_verdict& verdict) {
    return {verdict.contacts, verdict.contact_count};
}

/// Whether the contact says where and when it was made.
[[nodiscard]] inline bool is_placed(const hantei_attack_contact& contact) {
    return (contact.flags & HANTEI_POSE_HIDDEN) == 0;
}

/// Whether the damage layer ended a life with this contact.
[[nodiscard]] inline bool is_kill(const hantei_attack_contact& contact) {
    return contact.dealt > 0 && contact.health == 0;
}

using ClientHandle = std::unique_ptr<hantei_client, decltype(&hantei_client_destroy)>;
using HostHandle = std::unique_ptr<hantei_host, decltype(&hantei_host_destroy)>;

[[nodiscard]] inline Bytes bytes_at(const void* data, std::size_t size) {
    return {static_cast<const std::uint8_t*>(data), size};
}

}  // namespace hantei::sim
