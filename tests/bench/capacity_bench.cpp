#include <cstdio>

#include "tests/bench/load/checks.hpp"
#include "tests/bench/load/virtual_server.hpp"

namespace hantei::bench {
namespace {

constexpr Millis holding_time{4000};

struct Capacity {
    /// The most matches that were really played in time, and the share of a core that they took.
    std::size_t held = 0;
    double cores = 0;
    /// The fewest that were not. Zero if the server's limits on sessions or matches came first.
    std::size_t failed = 0;

    [[nodiscard]] double per_core() const { return held == 0 ? 0 : static_cast<double>(held) / cores; }
};

/// One pause of the machine is forgiven.
Trial try_twice(const Workload& workload) {
    Trial first = try_server(workload, holding_time);
    if (first.is_held()) return first;
    return try_server(workload, holding_time);
}

/// Starts where a light load extrapolates to, and goes up or down by half until it has both a load that is
/// held and one that is not. Then it bisects until they are 4 % apart.
Capacity find_capacity(const Script& script, Deployment deployment) {
    constexpr std::size_t max_sessions = 4096, max_matches = 1024, light_players = 400;
    Workload workload{script, light_players / script.players(), deployment};
    const std::size_t most = std::min(max_matches, max_sessions / workload.peers_per_match());
    auto next = static_cast<std::size_t>(static_cast<double>(workload.matches) /
                                         try_server(workload, trial_length).cores);
    Capacity found;
    do {
        workload.matches = std::clamp(next, found.held + 1, most);
        if (const Trial trial = try_twice(workload); trial.is_held()) {
            found = {workload.matches, trial.cores, found.failed};
        } else {
            found.failed = workload.matches;
        }
        next = found.held == 0 ? found.failed * 2 / 3 : (found.held + found.failed) / 2;
        if (found.failed == 0) next = found.held * 3 / 2;
    } while (found.held < most && (found.failed == 0 || found.failed > found.held + 1 + found.held / 25));
    return found;
}

void compare_latency(Run& run, const Workload& workload) {
    const Transcript transcript = transcribe(workload, trial_length);
    std::vector<Trial> ours, echoes;
    for (int round = 0; round < trials(run); ++round) {
        ours.push_back(try_server(workload, trial_length));
        echoes.push_back(try_echo(transcript));
    }
    std::printf("From a hit to its verdict at half of that: %zu hosted matches, %.0f %% of a core\n",
                workload.matches, 100 * median(ours, &Trial::cores));
    for (const auto& [name, quantile] : {std::pair{"p50", 0.5}, std::pair{"p99", 0.99}}) {
        const auto latency = [at = quantile](const Trial& trial) { return trial.latency_us(at); };
        const double server_us = median(ours, latency), echo_us = median(echoes, latency);
        std::printf("    %s %8.0f us %6.2fx an Asio echo of the same datagrams (%.0f us)\n", name, server_us,
                    server_us / echo_us, echo_us);
        run.figures.push_back({{"latency_us", name, "hantei"}, server_us});
        run.figures.push_back({{"latency_us", name, "echo"}, echo_us});
    }
}

}  // namespace

void capacity_section(Run& run) {
    const Script ten(10), many(64);
    std::printf("Matches on one core\n");
    const auto report = [&](const char* name, const Capacity& found) {
        std::printf("    %-10s %4zu held on %3.0f %% of a core, which extrapolates to %.0f\n", name,
                    found.held, 100 * found.cores, found.per_core());
        run.figures.push_back({{"matches_per_core", name, "held"}, static_cast<double>(found.held)});
        run.figures.push_back({{"matches_per_core", name, "extrapolated"}, found.per_core()});
        if (found.held == 0) fail_unless_busy(run, std::string(name) + ": even one match was not held");
    };
    const Capacity hosted = find_capacity(ten, Deployment::hosted);
    report("hosted_10", hosted);
    report("hosted_64", find_capacity(many, Deployment::hosted));
    report("sidecar_10", find_capacity(ten, Deployment::sidecar));
    if (hosted.held > 1) compare_latency(run, {ten, hosted.held / 2});
}

void match_growth_section(Run& run) {
    constexpr Millis slice{100};
    const Script script(10);
    const std::array<std::size_t, 2> sizes{100, 1000};
    std::array<std::vector<double>, 2> us_per_s;
    std::array<std::unique_ptr<VirtualServer>, 2> servers;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        servers[i] = std::make_unique<VirtualServer>(Workload{script, sizes[i]});
        servers[i]->run(warm_up);
        static_cast<void>(servers[i]->take_counts());
    }
    for (int round = 0; round < 2 * trials(run) + 1; ++round) {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            // The other has just emptied the caches.
            servers[i]->run(slice);
            const double cores = servers[i]->run(slice) / std::chrono::duration<double>(slice);
            us_per_s[i].push_back(1e6 * cores / static_cast<double>(sizes[i]));
        }
    }
    std::printf("The shard alone, with no kernel under it: CPU per hosted match of 10\n");
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        std::printf("    %4zu matches %6.0f us/s %6.2fx\n", sizes[i], median(us_per_s[i]),
                    median(us_per_s[i]) / median(us_per_s[0]));
        run.figures.push_back({{"shard_us_per_match_second", std::to_string(sizes[i])}, median(us_per_s[i])});
        check_attacks(run, servers[i]->take_counts());
    }
}

}  // namespace hantei::bench
