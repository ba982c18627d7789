#pragma once

#include "base/core/result.hpp"
#include "shared/game/game.hpp"
#include "shared/wire/messages.hpp"

namespace hantei {

/// Checks that `other` can judge a recording of `recorded`: the recorded times, poses and weapon numbers must
/// mean the same in both. Radii, rules, weapons' values and the level are free to differ.
Result<void> check_can_judge(const Game& other, const Game& recorded);

/// Gives samples the ends that the recording's game judged. Bones and the rest pose would mean something else
/// under another game's skeleton, capsules or precision.
class RecordedEnds {
public:
    /// The game must outlive it.
    explicit RecordedEnds(const Game& recorded) : rigs_(recorded.rigs) {}

    /// The poses are valid until the next call.
    void convert(Samples& samples);

private:
    std::span<const Rig> rigs_;
    std::vector<PoseHead> heads_;
    std::vector<std::int16_t> ends_;
};

}  // namespace hantei
