#pragma once

#include "tests/bench/load/load.hpp"
#include "tests/bench/load/transcript.hpp"

namespace hantei::bench {

/// By then every match has joined, and its history has gone round once.
inline constexpr Millis warm_up{1700};

/// One server under one load, over loopback. The load has one core and the server another.
struct Trial {
    /// The server's CPU time over the time that passed.
    double cores = 0;
    /// Both ways.
    double datagrams_per_s = 0;
    /// How far behind its schedule the load ended.
    Nanos late{};
    LoadCounts counts;
    /// What the matches added to the server's resident memory.
    double added_kb = 0;

    /// Whether the load kept its pace, and the server gave all but a thousandth of its shots a full verdict.
    [[nodiscard]] bool is_held() const;
    [[nodiscard]] double latency_us(double quantile) const;
};

// Each throws if the system refuses it something.

/// A `hantei-server` process with one shard.
[[nodiscard]] Trial try_server(const Workload& workload, Nanos span);
[[nodiscard]] Trial try_floor(const Transcript& transcript, bool is_moderated);
[[nodiscard]] Trial try_echo(const Transcript& transcript);

/// What passes between the load and a server once they are warm.
[[nodiscard]] Transcript transcribe(const Workload& workload, Nanos span);

}  // namespace hantei::bench
