#pragma once

#include <cstddef>
#include <string>

namespace hantei {

/// While a `Log` exists, spdlog writes to standard error from its own thread. If that falls behind, the
/// oldest lines are dropped, so a blocked pipe never stalls a match.
class Log {
public:
    /// `format` is "text" or "json".
    Log(const std::string& level, const std::string& format);
    /// Flushes the queued lines, which waits for as long as standard error is blocked.
    ~Log();
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;

    /// How many lines have been dropped. A `Log` must exist.
    [[nodiscard]] static std::size_t dropped_lines();
};

}  // namespace hantei
