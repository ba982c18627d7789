#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/core/result.hpp"
#include "shared/game/game.hpp"

namespace hantei {

/// A game, and the very bytes that its hash is of.
struct BakedGame {
    Game game;
    std::vector<std::uint8_t> file;
};

/// For an empty path, the built-in game. An error begins with the path.
[[nodiscard]] Result<std::shared_ptr<const BakedGame>> load_baked_game(const std::string& path);

/// The same, without the bytes.
[[nodiscard]] Result<Game> load_game(const std::string& path);

/// A hash as people and the admin API write it: 16 hex digits.
[[nodiscard]] std::string hash_text(GameHash hash);

}  // namespace hantei
