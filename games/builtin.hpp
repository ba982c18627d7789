#pragma once

#include "base/core/bytes.hpp"

namespace hantei {

/// games/arena/game.toml as the build baked it, for `decode_game`.
[[nodiscard]] Bytes builtin_game_file();

}  // namespace hantei
