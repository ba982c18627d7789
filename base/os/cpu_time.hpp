#pragma once

#include <ctime>

#include "base/core/instant.hpp"

namespace hantei {

/// User and system time so far, by default of the calling thread. POSIX only.
[[nodiscard]] inline Nanos cpu_time(clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
    timespec used{};
    clock_gettime(clock, &used);
    return std::chrono::seconds(used.tv_sec) + Nanos(used.tv_nsec);
}

}  // namespace hantei
