#include "shared/rig/skeleton.hpp"

#include <bitset>

#include "shared/geometry/quaternion.hpp"
#include "shared/rig/parts.hpp"

namespace hantei {
namespace {

/// The shares of the precision that a bone may use up, and that its turn alone may. The rest is for rounding
/// the root and the ends. Coarser turns cost more than they save, since offsets must then make up for them.
constexpr double bone_share = 0.94, turn_share = 0.5;
/// Rounding modified Rodrigues parameters to a step of 1 / n turns a bone by at most this many radians over
/// n.
constexpr double worst_turn_error = 3.5;
/// Within about a degree and a half, so that a short bone is still good to draw.
constexpr double fewest_turn_steps = 128;
constexpr double stretch_steps = 1024;

using BoneSet = std::bitset<max_bones_per_rig>;
using Levers = std::array<double, no_bone + 1>;
using Values = std::array<std::int16_t, max_values_per_pose>;

/// A bone in root space. `turn` takes it from rest to where it is.
struct Frame {
    Vec3 position;
    Quat turn;
    Basis axes;

    [[nodiscard]] static Frame at(const Vec3& position, const Quat& turn) {
        return {position, turn, basis_of(turn)};
    }
};

using Frames = FixedVector<Frame, max_bones_per_rig>;

const Frame root_frame{Vec3(0), {}, {}};

/// Where a bone's three values begin in each of a pose's blocks.
struct Slots {
    std::size_t turn, offset, stretch;

    Slots(const Rig& rig, std::size_t bone)
        : turn(3 * bone), offset(3 * (rig.bones.size() + bone)), stretch(3 * (2 * rig.bones.size() + bone)) {}
};

/// In steps of `end_step_m`: the largest power of two that is at most a quarter of the precision.
int coarse_steps(const Rig& rig) {
    int steps = 1;
    for (const double step_m = end_step_m(rig); steps < 4096 && 8 * steps * step_m <= rig.precision_m;) {
        steps *= 2;
    }
    return steps;
}

Vec3 triple(const std::int16_t* values) {
    return {values[0], values[1], values[2]};
}

/// Returns false if a component does not fit.
bool round_into(std::int16_t* values, const Vec3& steps) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(steps[axis]) <= INT16_MAX)) return false;
        values[axis] = round_to<std::int16_t>(steps[axis]);
    }
    return true;
}

std::int16_t saturate(double steps) {
    return round_to<std::int16_t>(std::min<double>(INT16_MAX, std::max<double>(-INT16_MAX, steps)));
}

const Frame& parent_of(const RigBone& bone, const Frames& frames) {
    return bone.parent == no_bone ? root_frame : frames[bone.parent];
}

/// From the bone's parent to the bone, at rest.
Vec3 rest_offset(const RigBone& bone, const Rig& rig) {
    return bone.parent == no_bone ? bone.position : bone.position - rig.bones[bone.parent].position;
}

/// The next bone of `frames`, from its values.
Frame next_frame(const Frames& frames, const Rig& rig, const std::int16_t* values, double step_m) {
    const RigBone& bone = rig.bones[frames.size()];
    const Slots slots(rig, frames.size());
    const Frame& parent = parent_of(bone, frames);
    const Vec3 offset = rest_offset(bone, rig) + triple(values + slots.offset) * step_m;
    return Frame::at(parent.position + parent.axes.to_world(offset),
                     product(parent.turn, decode_turn(values + slots.turn, bone.turn_steps)));
}

/// Forward kinematics.
void place_frames(const PoseView& pose, const Rig& rig, Frames& frames) {
    const double step_m = offset_step_m(rig);
    for (const RigBone& bone : rig.bones) {
        frames.push_back(pose.head.form == PoseForm::rest
                             ? Frame{bone.position, {}, {}}
                             : next_frame(frames, rig, pose.ends.data(), step_m));
    }
}

Vec3 stretch_of(const PoseView& pose, const Rig& rig, std::size_t bone) {
    if (pose.head.form != PoseForm::stretched_bones) return Vec3(1);
    return triple(&pose.ends[Slots(rig, bone).stretch]) / stretch_steps + 1.0;
}

BoneSet bones_of(const PartBits& parts, const Rig& rig) {
    BoneSet bones;
    const auto add = [&](const Anchor& anchor) {
        if (anchor.bone != no_bone) bones.set(anchor.bone);
    };
    for (const std::uint8_t part : parts) {
        add(is_box(part) ? rig.boxes[part - first_box_part].anchor : rig.capsules[part].anchor_a);
        if (!is_box(part)) add(rig.capsules[part].anchor_b);
    }
    return bones;
}

/// The bones of severed limbs: those at or below a part that is off, with no part that is on at or below
/// them.
BoneSet severed_bones(const PartBits& off, const Rig& rig) {
    if (off.empty()) return {};
    BoneSet severed = bones_of(off, rig), needed = bones_of(all_parts(rig) - off, rig);
    for (std::size_t bone = rig.bones.size(); bone-- > 0;) {
        if (needed[bone] && rig.bones[bone].parent != no_bone) needed.set(rig.bones[bone].parent);
    }
    severed &= ~needed;
    for (std::size_t bone = 0; bone < rig.bones.size(); ++bone) {
        if (rig.bones[bone].parent != no_bone && severed[rig.bones[bone].parent]) severed.set(bone);
    }
    return severed;
}

/// How far from each bone the furthest point of a part lies that is anchored to it.
Levers levers_of(const Rig& rig) {
    Levers lever_m{};
    const auto carry = [&](const Anchor& anchor, double beyond_m) {
        lever_m[anchor.bone] = std::max(lever_m[anchor.bone], length(anchor.offset_m) + beyond_m);
    };
    for (const RigCapsule& capsule : rig.capsules) {
        carry(capsule.anchor_a, 0);
        carry(capsule.anchor_b, 0);
    }
    for (const RigBox& box : rig.boxes) {
        carry(box.anchor, length(box.shape.half_size));
    }
    return lever_m;
}

/// Fills the turns and the offsets. Returns false if an offset is out of range.
bool quantise_bones(std::span<const BoneTransform> bones, const BoneSet& at_rest, const Rig& rig,
                    Values& values) {
    const double step_m = offset_step_m(rig);

    Frames given, rounded;
    for (std::size_t i = 0; i < rig.bones.size(); ++i) {
        const RigBone& bone = rig.bones[i];
        if (at_rest[i]) {
            rounded.push_back(next_frame(rounded, rig, values.data(), step_m));
            given.push_back(rounded.back());
            continue;
        }
        const Frame wanted =
            Frame::at(bones[i].position, product(bones[i].rotation, conjugate(bone.rotation)));
        const Slots slots(rig, i);
        const auto offset_from = [&](const Frame& parent) {
            const Vec3 offset =
                parent.axes.to_local(wanted.position - parent.position) - rest_offset(bone, rig);
            return round_into(&values[slots.offset], offset / step_m);
        };
        // A turn is taken against the rounded parent, so that errors do not add up along a limb. An offset is
        // taken against the given one, so that a rigid joint's is zero, unless that leaves the bone too far
        // off.
        const Frame& parent = parent_of(bone, rounded);
        std::ranges::copy(quantise_turn(product(conjugate(parent.turn), wanted.turn), bone.turn_steps),
                          &values[slots.turn]);
        if (!offset_from(parent_of(bone, given))) return false;
        Frame frame = next_frame(rounded, rig, values.data(), step_m);
        const Quat miss = product(frame.turn, conjugate(wanted.turn));
        const double swing_m = 2 * length(Vec3(miss.x, miss.y, miss.z)) * bone.lever_m;
        if (length(frame.position - wanted.position) + swing_m > bone_share * rig.precision_m) {
            if (!offset_from(parent)) return false;
            frame = next_frame(rounded, rig, values.data(), step_m);
        }
        given.push_back(wanted);
        rounded.push_back(frame);
    }
    return true;
}

/// Whether the ends of the capsules that are on agree within the rig's precision.
bool is_within_precision(const PoseView& pose, const PoseView& exact, const Rig& rig) {
    const double limit_m = std::max(bone_share * rig.precision_m, 8 * end_step_m(rig));
    const PartBits off = parts_off(exact, rig);
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        const CapsuleEnds one = decode_ends(pose, rig, i), other = decode_ends(exact, rig, i);
        if (!off.has(i) && std::max(length(one.a - other.a), length(one.b - other.b)) > limit_m) return false;
    }
    return true;
}

Pose pose_of(const PoseView& like, PoseForm form, const Values& values, const Rig& rig) {
    Pose pose{like.head, {}};
    pose.head.form = form;
    pose.head.has_parts_off = 0;
    pose.ends.assign(values.data(), value_count(rig, pose.head));
    set_parts_off(pose, rig, parts_off(like, rig));
    return pose;
}

}  // namespace

// It is defined here so that forward kinematics can inline it.
Quat decode_turn(const std::int16_t* values, double steps) {
    const Vec3 p = Vec3(values[0], values[1], values[2]) / steps;
    const double twice = 2 / (1 + length_squared(p));
    return {p.x * twice, p.y * twice, p.z * twice, twice - 1};
}

double offset_step_m(const Rig& rig) {
    return coarse_steps(rig) * end_step_m(rig);
}

double reach_by_turns_m(const Rig& rig, const Vec3& from) {
    FixedVector<double, max_bones_per_rig> to_bone_m;
    for (const RigBone& bone : rig.bones) {
        to_bone_m.push_back(bone.parent == no_bone ? length(bone.position - from)
                                                   : to_bone_m[bone.parent] + length(rest_offset(bone, rig)));
    }
    const auto to_point_m = [&](const Anchor& anchor, const Vec3& at_rest) {
        return anchor.bone == no_bone
                   ? length(at_rest - from)
                   : to_bone_m[anchor.bone] + length(at_rest - rig.bones[anchor.bone].position);
    };
    double reach_m = 0;
    for (const RigCapsule& capsule : rig.capsules) {
        reach_m = std::max(reach_m, capsule.radius_m + std::max(to_point_m(capsule.anchor_a, capsule.a),
                                                                to_point_m(capsule.anchor_b, capsule.b)));
    }
    for (const RigBox& box : rig.boxes) {
        if (box.follows_bone())
            reach_m =
                std::max(reach_m, to_point_m(box.anchor, box.shape.centre) + length(box.shape.half_size));
    }
    return reach_m;
}

void set_precision(Rig& rig, double precision_m) {
    rig.precision_m = precision_m;
    Levers lever_m = levers_of(rig);
    for (std::size_t i = 0; i < rig.bones.size(); ++i) {
        rig.bones[i].lever_m = lever_m[i];
    }
    for (const RigBone& bone : rig.bones) {
        if (bone.parent < rig.bones.size())
            lever_m[bone.parent] = std::max(lever_m[bone.parent], length(rest_offset(bone, rig)));
    }
    for (std::size_t i = 0; i < rig.bones.size(); ++i) {
        const double steps = precision_m > 0
                                 ? std::ceil(worst_turn_error / turn_share * lever_m[i] / precision_m)
                                 : finest_turn_steps;
        rig.bones[i].turn_steps = std::clamp(steps, fewest_turn_steps, finest_turn_steps);
    }
}

void round_ends(Pose& pose, const Rig& rig) {
    const int steps = coarse_steps(rig), most = INT16_MAX & -steps;
    for (std::int16_t& value : std::span(pose.ends).first(values_per_capsule * rig.capsules.size())) {
        value = static_cast<std::int16_t>(std::clamp((value + steps / 2) & -steps, -most, most));
    }
}

void set_at_rest(Pose& pose, const Rig& rig) {
    const PartBits off = parts_off(pose.view(), rig);
    pose.head.form = PoseForm::rest;
    set_parts_off(pose, rig, off);
}

void set_bones(Pose& pose, const Rig& rig, std::span<const BoneTransform> bones) {
    if (!can_have_form(rig, PoseForm::bones)) return round_ends(pose, rig);
    BoneSet at_rest = severed_bones(parts_off(pose.view(), rig), rig);
    Values values{};
    bool is_stretched = false, fits = true;
    for (std::size_t i = 0; i < bones.size(); ++i) {
        if (!bones[i].is_usable()) at_rest.set(i);
        const Vec3 steps = (bones[i].stretch - 1.0) * stretch_steps;
        if (at_rest[i] || std::max({std::abs(steps.x), std::abs(steps.y), std::abs(steps.z)}) < 0.5) continue;
        is_stretched = true;
        fits = fits && can_have_form(rig, PoseForm::stretched_bones) &&
               round_into(&values[Slots(rig, i).stretch], steps);
    }
    if (!fits || !quantise_bones(bones, at_rest, rig, values)) return round_ends(pose, rig);

    const Pose boned =
        pose_of(pose.view(), is_stretched ? PoseForm::stretched_bones : PoseForm::bones, values, rig);
    // The steps of the turns suppose that no bone is longer than at rest.
    if (is_stretched && !is_within_precision(with_ends(boned.view(), rig).view(), pose.view(), rig))
        return round_ends(pose, rig);
    pose = boned;
}

// Flattened, so that each frame stays in registers.
[[gnu::flatten]] Pose with_ends(const PoseView& pose, const Rig& rig) {
    if (pose.head.form == PoseForm::ends) return Pose::copy_of(pose);
    const bool is_at_rest = pose.head.form == PoseForm::rest;
    Frames frames;
    if (!is_at_rest) place_frames(pose, rig, frames);
    const double steps_per_m = 1 / end_step_m(rig);
    const auto place = [&](const Anchor& anchor, const Vec3& at_rest) {
        if (is_at_rest || anchor.bone == no_bone) return at_rest * steps_per_m;
        const RigBone& bone = rig.bones[anchor.bone];
        const Vec3 offset =
            pose.head.form == PoseForm::bones
                ? at_rest - bone.position
                : basis_of(bone.rotation).to_world(anchor.offset_m * stretch_of(pose, rig, anchor.bone));
        return (frames[anchor.bone].position + frames[anchor.bone].axes.to_world(offset)) * steps_per_m;
    };

    Values values;
    const std::size_t count = rig.capsules.size();
    const auto set_end = [&](std::size_t at, const Vec3& steps) {
        values[at] = saturate(steps.x);
        values[at + count] = saturate(steps.y);
        values[at + 2 * count] = saturate(steps.z);
    };
    for (std::size_t i = 0; i < count; ++i) {
        const RigCapsule& capsule = rig.capsules[i];
        set_end(i, place(capsule.anchor_a, capsule.a));
        set_end(3 * count + i, place(capsule.anchor_b, capsule.b));
    }
    std::size_t next = values_per_capsule * count;
    for (const RigBox& box : rig.boxes) {
        if (!box.follows_bone()) continue;
        const Vec3 centre = place(box.anchor, box.shape.centre);
        for (int axis = 0; axis < 3; ++axis) {
            values[next++] = saturate(centre[axis]);
        }
        for (const std::int16_t value : quantise_turn(is_at_rest ? Quat{} : frames[box.anchor.bone].turn)) {
            values[next++] = value;
        }
    }
    return pose_of(pose, PoseForm::ends, values, rig);
}

void place_bones(const PoseView& pose, const Rig& rig, std::span<BoneTransform> bones) {
    Frames frames;
    place_frames(pose, rig, frames);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        bones[i] = {frames[i].position, product(frames[i].turn, rig.bones[i].rotation),
                    stretch_of(pose, rig, i)};
    }
}

Pose blend_bones(const PoseView& from, const PoseView& to, double fraction, const Rig& rig) {
    Pose pose = Pose::copy_of(from);
    if (from.head.form == PoseForm::rest) return pose;
    for (std::size_t i = 0; i < rig.bones.size(); ++i) {
        const double steps = rig.bones[i].turn_steps;
        const Quat turn =
            lerp(decode_turn(&from.ends[3 * i], steps), decode_turn(&to.ends[3 * i], steps), fraction);
        std::ranges::copy(quantise_turn(turn, steps), &pose.ends[3 * i]);
    }
    for (std::size_t i = 3 * rig.bones.size(); i < value_count(rig, {.form = from.head.form}); ++i) {
        pose.ends[i] = round_to<std::int16_t>(from.ends[i] + (to.ends[i] - from.ends[i]) * fraction);
    }
    return pose;
}

void hold_parts_off(Pose& pose, const PoseView& before, const Rig& rig) {
    const PartBits off = parts_off(pose.view(), rig);
    if (off.empty() || pose.head.form == PoseForm::rest) return;
    if (pose.head.form != PoseForm::ends) {
        if (before.head.form < PoseForm::bones) return;
        const BoneSet severed = severed_bones(off, rig);
        for (std::size_t bone = 0; bone < rig.bones.size(); ++bone) {
            if (!severed[bone]) continue;
            const Slots slots(rig, bone);
            std::copy_n(&before.ends[slots.turn], 3, &pose.ends[slots.turn]);
            std::copy_n(&before.ends[slots.offset], 3, &pose.ends[slots.offset]);
        }
        return;
    }
    const Pose held = with_ends(before, rig);
    for (const std::uint8_t part : off) {
        const std::size_t box = part - first_box_part;
        if (is_box(part) && !rig.boxes[box].follows_bone()) continue;
        for (std::size_t i = 0; i < values_per_capsule; ++i) {
            const std::size_t at = is_box(part) ? box_offset(rig, box) + i : i * rig.capsules.size() + part;
            pose.ends[at] = held.ends[at];
        }
    }
}

}  // namespace hantei
