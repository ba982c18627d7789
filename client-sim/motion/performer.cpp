#include "client-sim/motion/performer.hpp"

#include <algorithm>

#include "tools/assets/character/motion.hpp"

namespace hantei::sim {
namespace {

constexpr double blend_s = 0.5;
/// Of the eye's height at rest.
constexpr double min_eye_share = 0.4;

}  // namespace

Performer::Performer(RiggedCharacter rigged)
    : rigged_(std::move(rigged)), rest_(place_nodes(rigged_.character(), rest_pose(rigged_.character()))) {
    const std::size_t eye = rigged_.rig().eye;
    const RigCapsule& head = rigged_.rig().capsules[eye];
    const double rest_m = (head.a.y + head.b.y) / 2;
    double highest_m = rest_m;
    const std::vector<AnimationClip>& clips = rigged_.character().clips;
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        std::vector<double> heights_m;
        for (const ClipFrame& frame : trace_clip(rigged_, clips[clip])) {
            heights_m.push_back((frame.ends[eye].a.y + frame.ends[eye].b.y) / 2);
        }
        const auto [low, high] = std::minmax_element(heights_m.begin(), heights_m.end());
        if (*low < min_eye_share * rest_m) continue;
        highest_m = std::max(highest_m, *high);
        acts_.push_back({clip, length_s(), length_s() + clips[clip].length_s + blend_s});
    }
    height_m_ = highest_m + head.radius_m;
}

LocalPose Performer::local_pose(double time_s) const {
    const Character& character = rigged_.character();
    if (acts_.empty()) return rest_pose(character);
    time_s -= std::floor(time_s / length_s()) * length_s();
    const auto act = std::partition_point(acts_.begin(), acts_.end() - 1,
                                          [time_s](const Act& one) { return one.end_s <= time_s; });
    LocalPose pose = sample(character, character.clips[act->clip], time_s - act->start_s);
    const double share = 1 - (act->end_s - time_s) / blend_s;
    if (share <= 0) return pose;
    const Act& next = act + 1 == acts_.end() ? acts_.front() : *(act + 1);
    return hantei::blend(pose, sample(character, character.clips[next.clip], 0), share);
}

void Performer::pose(double time_s, std::vector<Ends>& ends, std::vector<BoneTransform>& bones) const {
    const NodePose nodes = place_nodes(rigged_.character(), local_pose(time_s));
    const std::vector<CapsuleEnds> placed = rigged_.ends(nodes);
    const CapsuleEnds& eye = placed[rigged_.rig().eye];
    const Vec3 lean = (eye.a + eye.b) * Vec3(0.5, 0, 0.5);
    const Vec3 shift = lean * (Puppet::max_eye_lean_m / std::max(length(lean), Puppet::max_eye_lean_m) - 1);
    ends.clear();
    for (const CapsuleEnds& capsule : placed) {
        ends.push_back({capsule.a + shift, capsule.b + shift});
    }
    bones.clear();
    for (const std::uint32_t node : rigged_.nodes()) {
        bones.push_back(bone_transform(nodes[node], rest_[node]));
        bones.back().position += shift;
    }
}

}  // namespace hantei::sim
