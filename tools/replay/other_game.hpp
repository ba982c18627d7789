#pragma once

#include "base/core/result.hpp"
#include "shared/game/game.hpp"

namespace hantei {

/// Checks that `other` can judge a recording of `recorded`: the recorded times, poses and weapon numbers must
/// mean the same in both. Radii, rules, weapons' values and the level are free to differ.
Result<void> check_can_judge(const Game& other, const Game& recorded);

}  // namespace hantei
