#include "shared/match/plausibility.hpp"

#include "shared/history/body.hpp"

namespace hantei {
namespace {

/// Tolerance on a capsule's length and reach. A sphere's two ends may also part by this much.
constexpr double bone_slack_m = 0.01;
/// An owner's clock may run slow while it slews, which makes its bodies look faster than they are.
constexpr double clock_slack = 1.1;

double scale_of(const PoseHead& head) {
    return head.scale * (1.0 / unit_scale);
}

}  // namespace

Result<void, Reason> check_shape(const PoseView& pose, const Rig& rig) {
    const RigLimits& limits = rig.limits;
    const double scale = scale_of(pose.head);
    const double rounding = 1.0 / unit_scale;
    if (scale < limits.min_scale - rounding || scale > limits.max_scale + rounding) return Reason::pose_scale;

    const double slack_m = bone_slack_m + rig.precision_m, reach_m = rig.reach_m + slack_m;
    const Body body(rig, pose, pose, 0);
    for (const std::uint8_t i : body.boxes()) {
        if (rig.boxes[i].follows_bone() && length(body.local_box(i).centre) > reach_m * scale)
            return Reason::pose_reach;
    }
    for (const std::uint8_t i : body.capsules(~LayerMask{0})) {
        const CapsuleEnds ends = decode_ends(pose, rig, i);
        if (length(ends.a) > reach_m || length(ends.b) > reach_m) return Reason::pose_reach;
        const double rest_m = length(rig.capsules[i].b - rig.capsules[i].a);
        const double now_m = length(ends.b - ends.a);
        if (now_m < rest_m * limits.min_bone_share - slack_m ||
            now_m > rest_m * limits.max_bone_share + slack_m) {
            return Reason::pose_bone_length;
        }
    }
    return {};
}

Result<void, Reason> check_motion(const PoseView& from, const PoseView& to, double seconds, const Rig& rig) {
    const double allowed_s = seconds * clock_slack;
    const double moved_m = length(decode(to.head.position) - decode(from.head.position));
    if (moved_m > rig.limits.speed_mps * scale_of(to.head) * allowed_s + 2 * position_step_m)
        return Reason::pose_speed;
    if (from.head.rig != to.head.rig) return {};

    const double allowed_m = rig.limits.joint_speed_mps * allowed_s + 2 * (end_step_m(rig) + rig.precision_m);
    const Body first(rig, from, from, 0), last(rig, to, to, 0);
    for (const std::uint8_t i : first.boxes() & last.boxes()) {
        if (length(last.local_box(i).centre / last.scale() - first.local_box(i).centre / first.scale()) >
            allowed_m)
            return Reason::pose_joint_speed;
    }
    const PartBits off = first.parts_off() | last.parts_off();
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        if (off.has(i)) continue;
        const CapsuleEnds before = decode_ends(from, rig, i);
        const CapsuleEnds after = decode_ends(to, rig, i);
        if (length(after.a - before.a) > allowed_m || length(after.b - before.b) > allowed_m) {
            return Reason::pose_joint_speed;
        }
    }
    return {};
}

}  // namespace hantei
