#pragma once

#include <chrono>

namespace hantei {

using Nanos = std::chrono::nanoseconds;
using Millis = std::chrono::milliseconds;

/// The caller's monotonic clock, real or virtual. It has no `now`: the core is always told the time.
struct CallerClock {
    using duration = Nanos;
};

using Instant = std::chrono::time_point<CallerClock>;

}  // namespace hantei
