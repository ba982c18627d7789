#include "tools/assets/fit/pose_split.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// Of each kind. With more clips than this, each still measures once.
constexpr std::size_t wanted_poses = 64;
/// Fewer for a single clip, so that the frames held out differ visibly from their neighbours.
constexpr std::size_t frames_of_only_clip = 16;

/// Evenly spread frames. The first is `phase` of a step into the clip.
void add_frames(const Character& character, std::size_t clip, std::size_t count, double phase,
                std::vector<Moment>& moments) {
    const double length_s = character.clips[clip].length_s;
    for (std::size_t i = 0; i < (length_s > 0 ? count : 1); ++i) {
        moments.push_back({clip, length_s * (static_cast<double>(i) + phase) / static_cast<double>(count)});
    }
}

}  // namespace

PoseSplit split_poses(const Character& character) {
    PoseSplit split{.fitting = {Moment{}}};
    const std::size_t clips = character.clips.size();
    if (clips == 0) {
        split.measuring = split.fitting;
    } else if (clips == 1) {
        add_frames(character, 0, frames_of_only_clip, 0.25, split.fitting);
        add_frames(character, 0, frames_of_only_clip, 0.75, split.measuring);
        split.held_out = character.clips[0].length_s > 0 ? HeldOut::frames : HeldOut::directions;
    } else {
        split.held_out = HeldOut::clips;
        split.measuring_clips = clips / 2;
        const std::size_t frames =
            std::min((wanted_poses - 1) / split.measuring_clips + 1, frames_of_only_clip);
        for (std::size_t clip = 0; clip < clips; ++clip) {
            if (clip % 2 == 1) {
                add_frames(character, clip, frames, 0.5, split.measuring);
            } else if (split.fitting.size() < 2 * wanted_poses) {
                add_frames(character, clip, frames, 0.5, split.fitting);
            }
        }
    }
    return split;
}

NodePose pose_at(const Character& character, const Moment& moment) {
    return place_nodes(character, moment.clip
                                      ? sample(character, character.clips[*moment.clip], moment.time_s)
                                      : rest_pose(character));
}

}  // namespace hantei
