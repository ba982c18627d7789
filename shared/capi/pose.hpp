#pragma once

#include "shared/capi/boundary.hpp"
#include "shared/game/game.hpp"

namespace hantei::capi {

[[nodiscard]] Result<Pose, Failure> checked(const hantei_pose* given, const Game& game);

}  // namespace hantei::capi
