#pragma once

#include <functional>

#include "client-sim/options.hpp"
#include "client-sim/report/report.hpp"

namespace hantei::sim {

struct Score {
    double played_s = 0;
    std::uint64_t attacks = 0, seen_hits = 0, seen_hits_confirmed = 0;
};

/// Told the score so far, many times a second, by one thread at a time.
using Progress = std::function<void(const Score&)>;

/// Connects the peers, plays for `options.seconds`, waits for the last verdicts and scores them.
///
/// It fails on a bad option or file, when a match cannot begin, and when the library or the server does.
/// Players that never connected to a match that did begin are counted in `Report::unconnected`.
[[nodiscard]] Result<Report> simulate(const Options& options, const Progress& progress = {});

}  // namespace hantei::sim
