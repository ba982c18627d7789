#pragma once

#include <cstdint>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"
#include "shared/game/game.hpp"

namespace hantei {

/// The bytes of a baked game (.hgame). The same game gives the same bytes; its `hash` is not read.
[[nodiscard]] std::vector<std::uint8_t> encode_game(const Game& game);

/// Trusts nothing in `file`, which may have any alignment. The game that it returns has passed `check`, and
/// its `hash` is set. The caller adds the file's name to an error.
[[nodiscard]] Result<Game> decode_game(Bytes file);

}  // namespace hantei
