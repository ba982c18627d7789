#include "shared/rig/pose.hpp"

namespace hantei {

const char* describe(PoseProblem problem) {
    switch (problem) {
        case PoseProblem::no_entity: return "the entity is 0; number bodies from 1";
        case PoseProblem::unknown_rig: return "the game has no rig with this index";
        case PoseProblem::wrong_capsule_count:
            return "the pose must have one pair of ends per capsule of its rig";
        case PoseProblem::bad_position: return "the position must be finite and within 100 km on each axis";
        case PoseProblem::bad_rotation: return "the rotation must be a finite quaternion other than zero";
        case PoseProblem::bad_scale: return "the scale must lie between 0.001 and 63";
        case PoseProblem::end_out_of_range:
            return "a capsule's end is not finite or lies beyond the rig's reach; ends are in root space";
        case PoseProblem::too_old: return "the tick is closed or has left the history";
        case PoseProblem::duplicate: return "the entity already has a pose in this tick";
        case PoseProblem::too_many_bodies:
            return "the match is at the game's max_bodies, which counts a body until it has left the history";
    }
    return "the pose is not valid";
}

double end_step_m(const Rig& rig) {
    double step = position_step_m;
    while (step * 32767 < rig.reach_m) {
        step *= 2;
    }
    return step;
}

Result<void, PoseProblem> check(const PoseView& pose, std::span<const Rig> rigs) {
    const PoseHead& head = pose.head;
    if (head.entity == EntityId::none) return PoseProblem::no_entity;
    if (head.rig >= rigs.size()) return PoseProblem::unknown_rig;
    if (pose.ends.size() != rigs[head.rig].capsules.size() * values_per_capsule) {
        return PoseProblem::wrong_capsule_count;
    }
    if (!is_valid(head.position)) return PoseProblem::bad_position;
    if (!is_valid(head.rotation)) return PoseProblem::bad_rotation;
    if (head.scale == 0) return PoseProblem::bad_scale;
    return {};
}

Result<Pose, PoseProblem> quantise(const PoseHead& state, const Transform& root,
                                   std::span<const CapsuleEnds> ends, std::span<const Rig> rigs) {
    if (state.entity == EntityId::none) return PoseProblem::no_entity;
    if (state.rig >= rigs.size()) return PoseProblem::unknown_rig;
    const Rig& rig = rigs[state.rig];
    const std::size_t count = rig.capsules.size();
    if (!ends.empty() && ends.size() != count) return PoseProblem::wrong_capsule_count;
    const auto position = quantise_point(root.position);
    if (!position) return PoseProblem::bad_position;
    const auto rotation = quantise_rotation(root.rotation);
    if (!rotation) return PoseProblem::bad_rotation;
    if (!(root.scale >= 0.001 && root.scale <= 63)) return PoseProblem::bad_scale;

    Pose pose{state, {}};
    pose.head.position = *position;
    pose.head.rotation = *rotation;
    pose.head.scale = round_to<std::uint16_t>(root.scale * unit_scale);

    // The ends make up for the rounding of the scale, which would otherwise move them by up to a millimetre.
    const double steps_per_m = root.scale * unit_scale / pose.head.scale / end_step_m(rig);
    for (std::size_t plane = 0; plane < values_per_capsule; ++plane) {
        for (std::size_t i = 0; i < count; ++i) {
            const CapsuleEnds given =
                ends.empty() ? CapsuleEnds{rig.capsules[i].a, rig.capsules[i].b} : ends[i];
            const double steps = (plane < 3 ? given.a : given.b)[static_cast<int>(plane % 3)] * steps_per_m;
            if (!(std::abs(steps) <= 32767)) return PoseProblem::end_out_of_range;
            pose.ends.push_back(round_to<std::int16_t>(steps));
        }
    }
    return pose;
}

CapsuleEnds decode_ends(const PoseView& pose, const Rig& rig, std::size_t capsule) {
    const std::size_t count = rig.capsules.size();
    const auto end = [&](std::size_t plane) {
        const std::int16_t* x = &pose.ends[plane * count + capsule];
        return Vec3(x[0], x[count], x[2 * count]) * end_step_m(rig);
    };
    return {end(0), end(3)};
}

}  // namespace hantei
