#pragma once

#include <optional>

#include "tools/assets/character/character.hpp"

namespace hantei {

/// A frame of a clip. Without a clip it is the rest pose.
struct Moment {
    std::optional<std::size_t> clip;
    double time_s = 0;

    friend bool operator==(const Moment&, const Moment&) = default;
};

/// What the poses that measure a rig have that those that fit it have not.
enum class HeldOut : std::uint8_t {
    /// Every second clip.
    clips,
    /// There is one clip, so the frames midway between those that fit.
    frames,
    /// Nothing moves, so the same pose, from other directions.
    directions,
};

/// Which poses fit a rig and which measure it. It depends on the character alone.
struct PoseSplit {
    /// The first is the rest pose.
    std::vector<Moment> fitting;
    std::vector<Moment> measuring;
    HeldOut held_out = HeldOut::directions;
    std::size_t measuring_clips = 0;
};

[[nodiscard]] PoseSplit split_poses(const Character& character);

[[nodiscard]] NodePose pose_at(const Character& character, const Moment& moment);

}  // namespace hantei
