#pragma once

#include <string_view>

#include "base/core/bytes.hpp"

namespace hantei {

/// games/arena/game.toml as the build baked it, for `decode_game`.
[[nodiscard]] Bytes builtin_game_file();

/// Its source, from which `parse_game_toml` can make variants. It names no other file.
[[nodiscard]] std::string_view builtin_game_toml();

}  // namespace hantei
