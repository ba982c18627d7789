#pragma once

#include <string>

namespace hantei {

/// For its lifetime, spdlog writes to standard error from a thread of its own. If that falls behind, the
/// oldest lines are lost, so a reader that stalls never stalls a match.
class Log {
public:
    /// `format` is "text" or "json".
    Log(const std::string& level, const std::string& format);
    /// Writes what is left.
    ~Log();
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;
};

}  // namespace hantei
