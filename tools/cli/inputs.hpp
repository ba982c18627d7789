#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/session/key.hpp"
#include "shared/game/game.hpp"

namespace hantei {

/// Decimal digits and nothing else.
[[nodiscard]] std::optional<std::uint64_t> parse_whole(std::string_view text);

/// A baked game; for an empty path, the built-in one.
[[nodiscard]] Result<Game> load_game(const std::string& path);

[[nodiscard]] Result<KeyRing> load_keys(const std::string& path);

/// Refuses an output that would replace one of the command's own inputs.
[[nodiscard]] std::optional<Error> check_not_input(const std::string& output, const std::string& input);

}  // namespace hantei
