#pragma once

#include <tuple>

#include "shared/history/body.hpp"
#include "shared/judge/ruling.hpp"

// What geometry finds, before any rule of the weapon is applied. `resolver.hpp` turns it into contacts.
// `HitTarget` and `Crossing` have no default values, so that an unused array of them costs nothing.

namespace hantei {

/// The rewound state of the body that an attack touched, or `level_target`. All but `team` are `Contact`'s.
struct HitTarget {
    FixedRotation facing;
    EntityId entity;
    std::uint16_t life, flags;
    std::uint8_t rig, team;
};

inline constexpr HitTarget level_target{{0, 0, 0, 32767}, EntityId::none, 0, 0, no_index, 0};

[[nodiscard]] inline HitTarget target_of(const Body& body) {
    const Quat facing = body.rotation();
    const auto steps = [](double component) { return round_to<std::int16_t>(component * 32767); };
    const PoseHead& state = body.state();
    return {{steps(facing.x), steps(facing.y), steps(facing.z), steps(facing.w)},
            state.entity,
            state.life,
            state.flags,
            state.rig,
            state.team};
}

/// Where and when an attack enters one capsule, box or wall. The fields are `Contact`'s.
struct Crossing {
    double distance_m;
    FixedPoint point;
    std::uint32_t delay;
    FixedNormal normal;
    std::uint8_t part, group, material;

    /// Whether it enters a wall, a box or armour, rather than a soft capsule.
    [[nodiscard]] bool is_obstacle() const { return part == no_index || material != no_index; }
};

/// A crossing into a wall of the level. `hit` is in world space.
[[nodiscard]] inline Crossing wall_crossing(const RayHit& hit, std::uint8_t material) {
    return {hit.distance, saturate_point(hit.point), 0, quantise_normal(hit.normal), no_index, no_index,
            material};
}

/// A crossing into one of a rig's parts. `hit` is in world space.
[[nodiscard]] inline Crossing part_crossing(const RayHit& hit, const Rig& rig, std::uint8_t index) {
    const Part part = part_of(rig, index);
    return {hit.distance, saturate_point(hit.point), 0, quantise_normal(hit.normal), index, part.group,
            part.material};
}

/// One crossing, and what it enters.
struct Hit {
    HitTarget target;
    Crossing crossing;
    /// `guard` or `parry` if the body defends itself against this hit.
    Reason defence = Reason::none;
    /// The factor on its damage, where several parts share a blast or a pulse.
    double share = 1;
};

/// The sort key of a live attack's hits, which is the order of `Ruling::contacts`.
[[nodiscard]] inline auto order_of(const Hit& hit) {
    const Crossing& crossing = hit.crossing;
    return std::tuple(crossing.delay, static_cast<float>(crossing.distance_m), hit.target.entity,
                      crossing.part);
}

}  // namespace hantei
