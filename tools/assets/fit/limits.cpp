#include "tools/assets/fit/limits.hpp"

#include <algorithm>

#include "shared/game/check.hpp"
#include "tools/assets/character/motion.hpp"
#include "tools/assets/fit/boxes.hpp"
#include "tools/assets/fit/pose_split.hpp"

namespace hantei {
namespace {

/// Games play clips faster than they were made, and bodies fall.
constexpr double speed_margin = 1.5;
constexpr double length_margin = 0.1;
/// A blend may take an end across the whole body in this time.
constexpr double quickest_blend_s = 0.1;
/// Slower than this, a clip is not one of walking.
constexpr double min_walk_mps = 0.5;
/// Of the 10 mm by which a match lets a capsule's length be off.
constexpr double length_slack_m = 0.005;
/// A clip that takes the body further from its root than this many times its reach at rest has root motion,
/// which a game gives to the root. Motion capture crosses whole rooms.
constexpr double max_travel_share = 4;

void raise(ClipExtreme& most, double value, const std::string& clip) {
    if (value > most.value) most = {value, clip};
}

/// A match limits the centre of a box on a bone as it does an end, so it is added as a capsule of no length.
void add_box_centres(const RiggedCharacter& rigged, const Moment& moment, std::vector<CapsuleEnds>& ends) {
    if (posed_parts(rigged.rig()) == rigged.rig().capsules.size()) return;
    const std::vector<OrientedBox> boxes = posed_boxes(rigged, pose_at(rigged.character(), moment));
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (rigged.rig().boxes[i].follows_bone()) ends.push_back({boxes[i].centre, boxes[i].centre});
    }
}

void add_pose(ClipExtremes& most, const Rig& rig, const std::vector<CapsuleEnds>& ends,
              const std::string& clip) {
    for (std::size_t i = 0; i < ends.size(); ++i) {
        raise(most.reach_m, std::max(length(ends[i].a), length(ends[i].b)), clip);
        if (i >= rig.capsules.size()) continue;
        const double rest_m = length(rig.capsules[i].b - rig.capsules[i].a),
                     now_m = length(ends[i].b - ends[i].a);
        if (rest_m == 0) continue;
        raise(most.max_bone_share, (now_m - length_slack_m) / rest_m, clip);
        const double share = (now_m + length_slack_m) / rest_m;
        if (share < most.min_bone_share.value) most.min_bone_share = {share, clip};
    }
}

void add_step(ClipExtremes& most, const ClipFrame& from, const ClipFrame& to, const std::string& clip) {
    for (std::size_t i = 0; i < to.ends.size(); ++i) {
        const double moved_m =
            std::max(length(to.ends[i].a - from.ends[i].a), length(to.ends[i].b - from.ends[i].b));
        raise(most.joint_speed_mps, moved_m / (to.time_s - from.time_s), clip);
    }
}

/// Keeps the body's middle above the root in every frame, if the clip would take it further than `limit_m`.
void remove_root_motion(std::vector<ClipFrame>& frames, double limit_m) {
    const auto travel = [](const ClipFrame& frame) { return middle_of(frame) * Vec3(1, 0, 1); };
    const auto is_far = [&](const ClipFrame& frame) { return length(travel(frame)) > limit_m; };
    if (std::none_of(frames.begin(), frames.end(), is_far)) return;
    for (ClipFrame& frame : frames) {
        const Vec3 shift = travel(frame);
        for (CapsuleEnds& ends : frame.ends) {
            ends = {ends.a - shift, ends.b - shift};
        }
    }
}

double round_up(double value, double step) {
    return std::ceil(value / step) * step;
}

}  // namespace

ClipExtremes clip_extremes(const RiggedCharacter& rigged) {
    const Character& character = rigged.character();
    ClipExtremes most;
    std::vector<CapsuleEnds> at_rest = rigged.ends(pose_at(character, {}));
    add_box_centres(rigged, {}, at_rest);
    add_pose(most, rigged.rig(), at_rest, "");
    most.rest_reach_m = most.reach_m.value;
    for (std::size_t index = 0; index < character.clips.size(); ++index) {
        const AnimationClip& clip = character.clips[index];
        std::vector<ClipFrame> frames = trace_clip(rigged, clip);
        const double speed_mps = length(ground_velocity_mps(rigged.rig(), frames));
        most.clip_speeds_mps.push_back(speed_mps);
        if (speed_mps > min_walk_mps) raise(most.speed_mps, speed_mps, clip.name);
        most.moves = most.moves || frames.size() > 1;
        for (ClipFrame& frame : frames) {
            add_box_centres(rigged, {index, frame.time_s}, frame.ends);
        }
        remove_root_motion(frames, max_travel_share * most.rest_reach_m);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            add_pose(most, rigged.rig(), frames[i].ends, clip.name);
            if (i > 0) add_step(most, frames[i - 1], frames[i], clip.name);
        }
    }
    return most;
}

void set_limits(Rig& rig, const ClipExtremes& most) {
    RigLimits& limits = rig.limits = {};
    if (most.speed_mps.value > 0)
        limits.speed_mps = std::min(round_up(speed_margin * most.speed_mps.value, 0.5), max_speed_mps);
    if (most.moves) {
        const double joint_mps =
            std::max(speed_margin * most.joint_speed_mps.value, most.rest_reach_m / quickest_blend_s);
        limits.joint_speed_mps = std::min(round_up(joint_mps, 1), max_speed_mps);
        limits.min_bone_share = 1;
        limits.max_bone_share = 1;
    }
    limits.min_bone_share =
        std::min(limits.min_bone_share, -round_up(-most.min_bone_share.value * (1 - length_margin), 0.01));
    limits.max_bone_share = std::clamp(round_up(most.max_bone_share.value * (1 + length_margin), 0.01),
                                       limits.max_bone_share, max_bone_share);
    rig.reach_m =
        std::min(round_up(std::max(1.5 * most.rest_reach_m, (1 + length_margin) * most.reach_m.value), 0.1),
                 max_reach_m);
}

}  // namespace hantei
