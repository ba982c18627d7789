#include "client-sim/motion/recording.hpp"

#include <algorithm>

namespace hantei::sim {
namespace {

/// Ten minutes at 120 Hz. The rest of a longer take is not played.
constexpr std::size_t max_frames = 72'000;

std::vector<Vec3> positions_at(double time_s, const Model& model, const AnimationClip& clip) {
    std::vector<Affine> placed;
    placed.reserve(model.nodes.size());
    for (const ModelNode& node : model.nodes) {
        placed.push_back(node.matrix);
    }
    for (const Track& track : clip.tracks) {
        placed[track.node] = affine_of(track.at(time_s, model.nodes[track.node].rest));
    }
    std::vector<Vec3> positions(placed.size());
    for (std::size_t i = 0; i < placed.size(); ++i) {
        if (i > 0) placed[i] = placed[model.nodes[i].parent].after(placed[i]);
        positions[i] = placed[i].origin;
    }
    return positions;
}

}  // namespace

Result<Recording> recording_of(const Model& model) {
    const auto clip = std::find_if(model.clips.begin(), model.clips.end(),
                                   [](const AnimationClip& one) { return one.length_s > 0; });
    if (clip == model.clips.end()) return Error{"the file has no animation"};
    Recording recording;
    for (const ModelNode& node : model.nodes) {
        recording.joints.push_back({node.humanoid_name.empty() ? node.name : node.humanoid_name,
                                    node.parent == no_parent ? 0 : node.parent});
    }
    std::size_t keys = 2;
    for (const Track& track : clip->tracks) {
        keys = std::max(keys, track.rotations.times_s.size());
    }
    recording.frame_s = clip->length_s / static_cast<double>(keys - 1);
    for (std::size_t frame = 0; frame < std::min(keys, max_frames); ++frame) {
        recording.frames.push_back(
            positions_at(recording.frame_s * static_cast<double>(frame), model, *clip));
    }
    return recording;
}

}  // namespace hantei::sim
