#pragma once

#include <map>
#include <optional>
#include <string>

#include "client-sim/net/server_process.hpp"
#include "client-sim/options.hpp"
#include "client-sim/report/histogram.hpp"

namespace hantei::sim {

/// By reason.
using Reasons = std::map<std::string, std::uint64_t>;

[[nodiscard]] std::uint64_t total(const Reasons& reasons);

/// Payload bytes a second.
struct Bandwidth {
    double up = 0, down = 0;
};

/// What a run measured, over all its matches. docs/simulator.md defines each figure.
struct Report {
    std::string weapon;

    std::uint64_t attacks = 0, lost = 0, duplicated = 0, abandoned = 0;
    std::uint64_t clamped = 0, inexact = 0, grazes = 0;
    Reasons refused, poses_refused;
    std::uint64_t seen_hits = 0, seen_hits_confirmed = 0, false_hits = 0;
    std::uint64_t mispredicted = 0, differs_wrong = 0;
    std::uint64_t cheat_attacks = 0, cheat_hits = 0;
    Reasons cheat_refused;
    /// Of a cheater's accepted attacks.
    Histogram cheat_backtrack_ms;
    double most_backtrack_ms = 0, cheat_burst = 0;
    /// By player.
    std::map<std::uint32_t, Reasons> host_tally;
    std::uint64_t verdict_hash = 0;

    std::uint64_t steers = 0, deaths = 0;
    std::uint64_t disconnects = 0, unconnected = 0;
    /// Why one of the unconnected is so.
    std::string unconnected_why;
    std::optional<double> handover_ms;

    /// Summed over the living bodies.
    double target_metres = 0, target_seconds = 0;
    /// The mean of one player, of one host, and of the host's connection to the server alone.
    Bandwidth player_bandwidth, host_bandwidth, host_server_bandwidth;

    Histogram latency_ms;
    std::optional<ServerUsage> server;

    void add_backtrack(double ms) {
        cheat_backtrack_ms.add(ms);
        most_backtrack_ms = std::max(most_backtrack_ms, ms);
    }
    [[nodiscard]] double median_backtrack_ms() const {
        return std::min(cheat_backtrack_ms.quantile(0.5), most_backtrack_ms);
    }
    [[nodiscard]] double target_speed_mps() const {
        return target_seconds > 0 ? target_metres / target_seconds : 0;
    }
};

/// One object, ending in a newline.
[[nodiscard]] std::string to_json(const Report& report, const Options& options);

/// For a person to read.
[[nodiscard]] std::string to_summary(const Report& report, const Options& options);

}  // namespace hantei::sim
