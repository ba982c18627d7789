#include "shared/capi/pose.hpp"

namespace hantei::capi {

static_assert(HANTEI_POSE_DEAD == pose_flags::dead && HANTEI_POSE_BLOCKING == pose_flags::blocking &&
              HANTEI_POSE_INVULNERABLE == pose_flags::invulnerable);

Result<Pose, Failure> checked(const hantei_pose& pose, const Game& game) {
    if (!is_initialised(pose)) return not_initialised;
    if (pose.rig >= game.rigs.size()) return invalid(describe(PoseProblem::unknown_rig));
    if (pose.end_count > max_capsules_per_rig || (pose.end_count > 0 && pose.ends == nullptr)) {
        return invalid(describe(PoseProblem::wrong_capsule_count));
    }
    FixedVector<CapsuleEnds, max_capsules_per_rig> ends;
    for (const hantei_ends& given : std::span(pose.ends, pose.end_count)) {
        ends.push_back({from_c(given.a), from_c(given.b)});
    }
    const PoseHead state{.entity = EntityId{pose.entity},
                         .parent = EntityId{pose.parent},
                         .weapons = pose.weapons,
                         .life = pose.life,
                         .flags = pose.flags,
                         .discontinuity = pose.discontinuity,
                         .rig = static_cast<std::uint8_t>(pose.rig),
                         .team = pose.team};
    const auto quantised =
        quantise(state, {from_c(pose.position), from_c(pose.rotation), pose.scale}, ends, game.rigs);
    if (!quantised) return invalid(describe(quantised.error()));
    return *quantised;
}

}  // namespace hantei::capi

hantei_status hantei_pose_init(hantei_pose* pose, size_t size) {
    using namespace hantei::capi;
    return call(__func__, {pose}, [&] {
        return initialise(*pose, size, {.rotation = {0, 0, 0, 1}, .scale = 1, .weapons = UINT32_MAX});
    });
}
