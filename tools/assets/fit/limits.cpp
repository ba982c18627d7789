#include "tools/assets/fit/limits.hpp"

#include <algorithm>

#include "shared/game/check.hpp"
#include "tools/assets/character/motion.hpp"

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

struct Extremes {
    double joint_speed_mps = 0, reach_m = 0, min_share = 1, max_share = 1;

    void add(const Rig& rig, const std::vector<CapsuleEnds>& ends) {
        for (std::size_t i = 0; i < ends.size(); ++i) {
            reach_m = std::max({reach_m, length(ends[i].a), length(ends[i].b)});
            const double rest_m = length(rig.capsules[i].b - rig.capsules[i].a),
                         now_m = length(ends[i].b - ends[i].a);
            if (rest_m == 0) continue;
            min_share = std::min(min_share, (now_m + length_slack_m) / rest_m);
            max_share = std::max(max_share, (now_m - length_slack_m) / rest_m);
        }
    }

    void add_step(const ClipFrame& from, const ClipFrame& to) {
        for (std::size_t i = 0; i < to.ends.size(); ++i) {
            const double moved_m =
                std::max(length(to.ends[i].a - from.ends[i].a), length(to.ends[i].b - from.ends[i].b));
            joint_speed_mps = std::max(joint_speed_mps, moved_m / (to.time_s - from.time_s));
        }
    }
};

double round_up(double value, double step) {
    return std::ceil(value / step) * step;
}

}  // namespace

ClipLimits limits_from_clips(const RiggedCharacter& rigged) {
    const Character& character = rigged.character();
    Extremes most;
    most.add(rigged.rig(), rigged.ends(place_nodes(character, rest_pose(character))));
    const double rest_reach_m = most.reach_m;

    ClipLimits result;
    RigLimits& limits = result.limits;
    double fastest_mps = min_walk_mps;
    bool moves = false;
    for (std::size_t clip = 0; clip < character.clips.size(); ++clip) {
        const std::vector<ClipFrame> frames = trace_clip(rigged, character.clips[clip]);
        for (std::size_t i = 0; i < frames.size(); ++i) {
            most.add(rigged.rig(), frames[i].ends);
            if (i > 0) most.add_step(frames[i - 1], frames[i]);
        }
        moves = moves || frames.size() > 1;
        const double speed_mps = length(ground_velocity_mps(rigged.rig(), frames));
        if (speed_mps <= fastest_mps) continue;
        fastest_mps = speed_mps;
        result.fastest_clip = clip;
        limits.speed_mps = std::min(round_up(speed_margin * speed_mps, 0.5), max_speed_mps);
    }
    if (moves) {
        const double joint_mps =
            std::max(speed_margin * most.joint_speed_mps, rest_reach_m / quickest_blend_s);
        limits.joint_speed_mps = std::min(round_up(joint_mps, 1), max_speed_mps);
        limits.min_bone_share = 1;
        limits.max_bone_share = 1;
    }
    limits.min_bone_share =
        std::min(limits.min_bone_share, -round_up(-most.min_share * (1 - length_margin), 0.01));
    limits.max_bone_share = std::clamp(round_up(most.max_share * (1 + length_margin), 0.01),
                                       limits.max_bone_share, max_bone_share);
    result.reach_m = std::min(round_up(std::max(1.5 * rest_reach_m, (1 + length_margin) * most.reach_m), 0.1),
                              max_reach_m);
    return result;
}

}  // namespace hantei
