#include "shared/rig/pose.hpp"

#include "shared/rig/parts.hpp"

namespace hantei {
namespace {

PartBits decode_mask(const std::int16_t* mask) {
    const auto word = [mask](std::size_t index, int shift) {
        return std::uint64_t{static_cast<std::uint16_t>(mask[index])} << shift;
    };
    return {word(0, 0) | word(1, 16) | word(2, 32) | word(3, 48), word(4, 0) | word(5, first_box_part % 64)};
}

/// Appends the values of each box that follows a bone. `given` may be empty.
Result<void, PoseProblem> append_boxes(Pose& pose, const Rig& rig, std::span<const CapsuleEnds> given,
                                       const PartBits& off, double steps_per_m) {
    for (std::size_t i = 0, row = 0; i < rig.boxes.size(); ++i) {
        if (!rig.boxes[i].follows_bone()) continue;
        const bool is_at_rest = given.empty() || off.has(box_part(i));
        const auto [centre, axis] = is_at_rest ? CapsuleEnds{rig.boxes[i].shape.centre, Vec3(0)} : given[row];
        ++row;
        for (const double steps : {centre.x * steps_per_m, centre.y * steps_per_m, centre.z * steps_per_m}) {
            if (!(std::abs(steps) <= 32767)) return PoseProblem::end_out_of_range;
            pose.ends.push_back(round_to<std::int16_t>(steps));
        }
        if (!(length_squared(axis) <= 1.001)) return PoseProblem::bad_rotation;
        const auto turn =
            quantise_turn({axis.x, axis.y, axis.z, std::sqrt(std::max(1 - length_squared(axis), 0.0))});
        pose.ends.append(turn.data(), turn.size());
    }
    return {};
}

}  // namespace

const char* describe(PoseProblem problem) {
    switch (problem) {
        case PoseProblem::no_entity: return "the entity is 0; number bodies from 1";
        case PoseProblem::unknown_rig: return "the game has no rig with this index";
        case PoseProblem::wrong_capsule_count:
            return "the pose must have one pair of ends per capsule of its rig, and may add one for each box "
                   "that follows a bone";
        case PoseProblem::bad_position: return "the position must be finite and within 100 km on each axis";
        case PoseProblem::bad_rotation:
            return "the rotation must be a finite quaternion other than zero, and a box's turn the x, y and "
                   "z of a unit one";
        case PoseProblem::bad_scale: return "the scale must lie between 0.001 and 63";
        case PoseProblem::end_out_of_range:
            return "a capsule's end or a box's centre is not finite or lies beyond the rig's reach; ends are "
                   "in root space";
        case PoseProblem::too_old: return "the tick is closed or has left the history";
        case PoseProblem::duplicate: return "the entity already has a pose in this tick";
        case PoseProblem::too_many_bodies:
            return "the match is at the game's max_bodies, which counts a body until it has left the history";
        case PoseProblem::no_such_part: return "parts_off names a part that the rig does not have";
        case PoseProblem::prop_or_not:
            return "an entity cannot be a prop and another body in one tick; remove the prop first";
        case PoseProblem::no_such_prop:
            return "no prop has this entity; other bodies leave by not being posed";
        case PoseProblem::too_many_props:
            return "the match is at the game's max_props, which counts a prop until it has left the history";
        case PoseProblem::too_many_prop_changes:
            return "props have changed max_prop_changes times within the game's history_ms";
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
    const Rig& rig = rigs[head.rig];
    if (!can_have_form(rig, head.form) || pose.ends.size() != value_count(rig, head))
        return PoseProblem::wrong_capsule_count;
    if (head.has_parts_off != 0 &&
        (head.has_parts_off > 1 || !(parts_off(pose, rig) - all_parts(rig)).empty()))
        return PoseProblem::no_such_part;
    if (!is_valid(head.position)) return PoseProblem::bad_position;
    if (!is_valid(head.rotation)) return PoseProblem::bad_rotation;
    if (head.scale == 0) return PoseProblem::bad_scale;
    return {};
}

Result<Pose, PoseProblem> quantise(const PoseHead& state, const Transform& root,
                                   std::span<const CapsuleEnds> ends, std::span<const Rig> rigs,
                                   const PartBits& off) {
    if (state.entity == EntityId::none) return PoseProblem::no_entity;
    if (state.rig >= rigs.size()) return PoseProblem::unknown_rig;
    const Rig& rig = rigs[state.rig];
    const std::size_t count = rig.capsules.size();
    if (!ends.empty() && ends.size() != count && ends.size() != posed_parts(rig))
        return PoseProblem::wrong_capsule_count;
    if (!(off - all_parts(rig)).empty()) return PoseProblem::no_such_part;
    const auto position = quantise_point(root.position);
    if (!position) return PoseProblem::bad_position;
    const auto rotation = quantise_rotation(root.rotation);
    if (!rotation) return PoseProblem::bad_rotation;
    if (!(root.scale >= 0.001 && root.scale <= 63)) return PoseProblem::bad_scale;

    Pose pose{state, {}};
    pose.head.form = pose.head.source = PoseForm::ends;
    pose.head.position = *position;
    pose.head.rotation = *rotation;
    pose.head.scale = round_to<std::uint16_t>(root.scale * unit_scale);

    // The ends make up for the rounding of the scale, which would otherwise move them by up to a millimetre.
    const double steps_per_m = root.scale * unit_scale / pose.head.scale / end_step_m(rig);
    for (std::size_t plane = 0; plane < values_per_capsule; ++plane) {
        for (std::size_t i = 0; i < count; ++i) {
            const CapsuleEnds given =
                ends.empty() || off.has(i) ? CapsuleEnds{rig.capsules[i].a, rig.capsules[i].b} : ends[i];
            const double steps = (plane < 3 ? given.a : given.b)[static_cast<int>(plane % 3)] * steps_per_m;
            if (!(std::abs(steps) <= 32767)) return PoseProblem::end_out_of_range;
            pose.ends.push_back(round_to<std::int16_t>(steps));
        }
    }
    const auto boxes = append_boxes(pose, rig, ends.subspan(std::min(count, ends.size())), off, steps_per_m);
    if (!boxes) return boxes.error();
    set_parts_off(pose, rig, off);
    return pose;
}

bool can_have_form(const Rig& rig, PoseForm form) {
    if (form == PoseForm::ends) return true;
    if (rig.is_prop || form > PoseForm::stretched_bones) return false;
    return form == PoseForm::rest ||
           (!rig.bones.empty() &&
            value_count(rig, {.has_parts_off = 1, .form = form}) <= max_values_per_pose);
}

std::size_t most_values_per_pose(std::span<const Rig> rigs, PoseForm form) {
    std::size_t most = 0;
    for (const Rig& rig : rigs) {
        for (const PoseForm each : {PoseForm::ends, PoseForm::bones, PoseForm::stretched_bones}) {
            if (each <= form && can_have_form(rig, each))
                most = std::max(most, value_count(rig, {.has_parts_off = 1, .form = each}));
        }
    }
    return most;
}

PartBits decode_parts_off(const std::int16_t* values, const Rig& rig) {
    return decode_mask(values + values_per_capsule * posed_parts(rig));
}

PartBits parts_off(const PoseView& pose, const Rig& rig) {
    if (pose.head.has_parts_off == 0) return {};
    return decode_mask(&pose.ends[value_count(rig, {.form = pose.head.form})]);
}

void set_parts_off(Pose& pose, const Rig& rig, const PartBits& off) {
    pose.ends.truncate(value_count(rig, {.form = pose.head.form}));
    pose.head.has_parts_off = off.empty() ? 0 : 1;
    if (off.empty()) return;
    for (const std::uint64_t word :
         {off.low, off.low >> 16, off.low >> 32, off.low >> 48, off.high, off.high >> first_box_part % 64}) {
        pose.ends.push_back(static_cast<std::int16_t>(word));
    }
}

std::size_t box_offset(const Rig& rig, std::size_t box) {
    const auto earlier = std::ranges::count_if(std::span(rig.boxes).first(box), &RigBox::follows_bone);
    return values_per_capsule * (rig.capsules.size() + static_cast<std::size_t>(earlier));
}

std::array<std::int16_t, 3> quantise_turn(const Quat& turn, double steps) {
    const Vec3 axis{turn.x, turn.y, turn.z};
    const double norm = std::sqrt(length_squared(axis) + turn.w * turn.w);
    const Vec3 p = axis * (steps / (turn.w + (turn.w < 0 ? -norm : norm)));
    return {round_to<std::int16_t>(p.x), round_to<std::int16_t>(p.y), round_to<std::int16_t>(p.z)};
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
