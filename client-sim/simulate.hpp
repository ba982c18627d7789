#pragma once

#include <functional>

#include "client-sim/options.hpp"
#include "client-sim/report/report.hpp"

namespace hantei::sim {

/// Told, many times a second, how long the bots have played and what has been scored so far.
using Progress = std::function<void(double played_s, const Report& report)>;

/// Connects the peers, plays for `options.seconds`, waits for the last verdicts and scores them.
///
/// It fails on a bad option or file, when a match cannot begin, and when the library or the server does.
/// Players that never connected to a match that did begin are counted in `Report::unconnected`.
[[nodiscard]] Result<Report> simulate(const Options& options, const Progress& progress = {});

}  // namespace hantei::sim
