#pragma once

#include "shared/history/body.hpp"
#include "shared/judge/ruling.hpp"

// Builders of contacts. Every `hit` is in world space. The caller adds the damage, the delay and the pellet.

namespace hantei {

[[nodiscard]] inline FixedRotation facing_of(const Body& body) {
    const Quat facing = body.rotation();
    const auto steps = [](double component) { return round_to<std::int16_t>(component * 32767); };
    return {steps(facing.x), steps(facing.y), steps(facing.z), steps(facing.w)};
}

/// A contact that names a body and its rewound state, but no place yet.
[[nodiscard]] inline Contact contact_with(const Body& body, ContactKind kind) {
    const PoseHead& state = body.state();
    return {.entity = state.entity,
            .facing = facing_of(body),
            .life = state.life,
            .flags = state.flags,
            .kind = kind,
            .rig = state.rig};
}

inline void set_place(Contact& contact, const RayHit& hit) {
    contact.point = saturate_point(hit.point);
    contact.distance_m = static_cast<float>(hit.distance);
    contact.normal = quantise_normal(hit.normal);
}

inline void set_capsule(Contact& contact, const Rig& rig, std::size_t capsule) {
    contact.capsule = static_cast<std::uint8_t>(capsule);
    contact.group = rig.capsules[capsule].group;
}

[[nodiscard]] inline Contact capsule_contact(ContactKind kind, const Body& body, std::size_t capsule,
                                             const RayHit& hit) {
    Contact contact = contact_with(body, kind);
    set_place(contact, hit);
    set_capsule(contact, body.rig(), capsule);
    return contact;
}

[[nodiscard]] inline Contact box_contact(ContactKind kind, const Body& body, std::size_t box,
                                         const RayHit& hit) {
    Contact contact = contact_with(body, kind);
    set_place(contact, hit);
    contact.material = body.rig().boxes[box].material;
    return contact;
}

[[nodiscard]] inline Contact level_contact(ContactKind kind, std::uint8_t material, const RayHit& hit) {
    Contact contact{.kind = kind, .material = material};
    set_place(contact, hit);
    return contact;
}

}  // namespace hantei
