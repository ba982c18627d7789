#pragma once

#include <cstdint>

#include "base/core/instant.hpp"

// The real clocks. Code without I/O never reads them, and is passed the time instead.

namespace hantei {

[[nodiscard]] inline Instant steady_now() {
    return Instant(std::chrono::steady_clock::now().time_since_epoch());
}

[[nodiscard]] inline std::uint64_t unix_now_s() {
    return static_cast<std::uint64_t>(std::chrono::system_clock::now().time_since_epoch() / Millis(1000));
}

}  // namespace hantei
