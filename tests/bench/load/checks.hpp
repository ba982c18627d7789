#pragma once

#include "tests/bench/bench.hpp"
#include "tests/bench/load/trial.hpp"

// What the sections that load a server have in common.

namespace hantei::bench {

inline constexpr Millis trial_length{1500};

[[nodiscard]] inline int trials(const Run& run) {
    return run.quick ? 3 : 5;
}

[[nodiscard]] inline double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

/// A load that is refused or always misses would flatter the server.
inline void check_attacks(Run& run, const LoadCounts& counts, double least_hits = 0.3) {
    const double hits = share(counts.hits, counts.verdicts);
    if (hits < least_hits || hits > 0.7 || share(counts.spoilt, counts.verdicts) > 0.05)
        fail_unless_busy(run, "the load's attacks are not a fair mix of hits and misses");
}

}  // namespace hantei::bench
