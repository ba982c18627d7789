#pragma once

#include "server/settings.hpp"

namespace hantei {

/// Gives a shard its socket and its clocks, and runs it until SIGINT or SIGTERM.
[[nodiscard]] std::optional<Error> serve(ServerSettings settings);

}  // namespace hantei
