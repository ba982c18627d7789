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

/// What the players were sent and drew, against what was in their sight.
struct SightFigures {
    /// Of (player, living enemy, snapshot that arrived): all, and those not in the snapshot.
    std::uint64_t enemies = 0, hidden = 0;
    std::uint64_t reveals = 0, pop_ins = 0, late_after_jumps = 0;
    /// Of (frame, living enemy): all, and those with no point in sight.
    std::uint64_t watched = 0, occluded = 0;
    /// Of (frame, drawn body): all, and those held for want of a newer sample.
    std::uint64_t drawn = 0, frozen = 0;

    [[nodiscard]] double hidden_share() const { return share_of(hidden, enemies); }
    [[nodiscard]] double occluded_share() const { return share_of(occluded, watched); }
    [[nodiscard]] double frozen_share() const { return share_of(frozen, drawn); }

private:
    [[nodiscard]] static double share_of(std::uint64_t part, std::uint64_t whole) {
        return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
    }
};

/// The host's claws, against the players' rolls.
struct DodgeFigures {
    std::uint64_t claws = 0;
    /// Of (claw, body that it reached): rolls that were in time on that body's screen, and those hit anyway.
    std::uint64_t in_time = 0, lost = 0;
    /// Rolls that were in time, but reached the host only after it had respawned the body. They are in
    /// neither.
    std::uint64_t overtaken = 0;
    /// Rolls that were 50 to 150 ms late, and those that were hit.
    std::uint64_t late = 0, late_hit = 0;
    /// The latest roll that was not hit, of an honest player and of a cheater.
    double forgiven_ms = 0, cheater_forgiven_ms = 0;
};

struct ServerFigures {
    std::string address;
    /// Of the attacks made while their match was there.
    std::uint64_t attacks = 0, lost = 0;
    /// Matches whose host, or witness, first connected there; came there later; and was cut off there.
    std::uint64_t matches_begun = 0, matches_resumed = 0, matches_lost = 0;
};

/// What a run measured, over all its matches. docs/simulator.md defines each figure.
struct Report {
    std::string weapon, relevance;

    std::uint64_t attacks = 0, lost = 0, duplicated = 0, abandoned = 0;
    std::uint64_t clamped = 0, inexact = 0, grazes = 0;
    Reasons refused, poses_refused;
    std::uint64_t fired_dead = 0;
    std::uint64_t shots_due = 0;
    /// By the library's status.
    Reasons shots_not_made;
    std::uint64_t seen_hits = 0, seen_hits_confirmed = 0, false_hits = 0;
    /// Attacks that the oracle cannot judge, by cause. They are neither seen hits nor grazes.
    Reasons unchecked;
    std::uint64_t solid_hits = 0, solid_hits_confirmed = 0;
    std::uint64_t mispredicted = 0, differs_wrong = 0;
    std::uint64_t launches = 0, launches_wrong = 0, tags_wrong = 0;
    std::uint64_t cheat_attacks = 0, cheat_hits = 0;
    Reasons cheat_refused;
    /// Of a cheater's accepted attacks.
    Histogram cheat_backtrack_ms;
    double most_backtrack_ms = 0, cheat_burst = 0, cheat_origin_m = 0;
    /// By player.
    std::map<std::uint32_t, Reasons> host_tally;
    std::uint64_t verdict_hash = 0;

    std::uint64_t steers = 0, deaths = 0, parts_removed = 0, props_broken = 0;
    std::uint64_t charges = 0, interrupted = 0, bounces = 0, rests = 0, piercings = 0;
    std::uint64_t undisturbed_inexact = 0;
    std::uint64_t disconnects = 0, unconnected = 0, rejoins = 0, rebinds = 0;
    /// Of connections, and of attempts at one.
    Reasons endings;
    std::vector<ServerFigures> servers = std::vector<ServerFigures>(1);
    /// Why one of the unconnected is so.
    std::string unconnected_why;
    std::optional<double> handover_ms;

    SightFigures sight;
    DodgeFigures dodging;
    /// With a host: the furthest that a capsule's end in a snapshot lay from where the game had it.
    double pose_error_m = 0;

    /// Summed over the living bodies.
    double target_metres = 0, target_seconds = 0;
    /// The mean of one player, of one host, and of the host's connection to the server alone.
    Bandwidth player_bandwidth, host_bandwidth, host_server_bandwidth;

    Histogram latency_ms;
    /// How late the simulator drew its frames, and the share of play that its busiest thread had work for.
    Histogram lag_ms;
    double busy = 0;
    std::optional<ServerUsage> server;

    /// Adds another thread's. Its bandwidths must be its share of the mean.
    void add(const Report& other);
    /// Whether the simulator's own lateness is what the latency shows.
    [[nodiscard]] bool is_simulator_bound(const Options& options) const;

    void add_backtrack(double ms) {
        cheat_backtrack_ms.add(ms);
        most_backtrack_ms = std::max(most_backtrack_ms, ms);
    }
    [[nodiscard]] double median_backtrack_ms() const {
        return std::min(cheat_backtrack_ms.quantile(0.5), most_backtrack_ms);
    }
    [[nodiscard]] double lost_percent() const {
        return attacks > 0 ? 100.0 * static_cast<double>(lost) / static_cast<double>(attacks) : 0;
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
