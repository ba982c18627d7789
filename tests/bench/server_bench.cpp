#include <cstdio>

#include "tests/bench/bench.hpp"
#include "tests/bench/load/trial.hpp"
#include "tests/bench/load/virtual_server.hpp"

namespace hantei::bench {
namespace {

constexpr Millis trial_length{1500};

int trials(const Run& run) {
    return run.quick ? 3 : 5;
}

double share(std::uint64_t part, std::uint64_t whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

/// A load that is refused or always misses would flatter the server.
void check_shots(Run& run, const LoadCounts& counts) {
    const double hits = share(counts.hits, counts.verdicts);
    if (hits < 0.3 || hits > 0.7 || share(counts.spoilt, counts.verdicts) > 0.05)
        run.failures.emplace_back("the load's shots are not a fair mix of hits and misses");
}

struct Capacity {
    /// The most matches that were really played in time, and the share of a core that they took.
    std::size_t held = 0;
    double cores = 0;

    [[nodiscard]] double per_core() const { return held == 0 ? 0 : static_cast<double>(held) / cores; }
};

/// One pause of the machine is forgiven.
Trial try_twice(const Workload& workload) {
    Trial first = try_server(workload, trial_length);
    if (first.is_held()) return first;
    return try_server(workload, trial_length);
}

/// Adds a quarter more matches each time, until the server or the load falls behind. If they do so from the
/// start, it takes a fifth away each time instead.
Capacity find_capacity(const Script& script, Deployment deployment, std::size_t first) {
    constexpr std::size_t max_sessions = 4096, max_matches = 1024;
    Capacity found;
    Workload workload{script, first, deployment};
    for (; workload.peers() <= max_sessions && workload.matches <= max_matches;
         workload.matches += workload.matches / 4) {
        const Trial trial = try_twice(workload);
        if (!trial.is_held()) break;
        found = {workload.matches, trial.cores};
    }
    while (found.held == 0 && workload.matches > first / 4) {
        workload.matches = workload.matches * 4 / 5;
        if (const Trial trial = try_twice(workload); trial.is_held()) found = {workload.matches, trial.cores};
    }
    return found;
}

/// 100, unless that nearly fills a core. A server that falls behind sends fewer datagrams than the floor,
/// which would flatter it.
std::size_t matches_that_fit(const Script& script) {
    constexpr double most_cores = 0.85;
    const Trial trial = try_server({script, 100}, trial_length);
    return trial.cores <= most_cores ? 100 : 70;
}

void compare_latency(Run& run, const Workload& workload) {
    const Transcript transcript = transcribe(workload, trial_length);
    std::vector<Trial> ours, echoes;
    for (int round = 0; round < trials(run); ++round) {
        ours.push_back(try_server(workload, trial_length));
        echoes.push_back(try_echo(transcript));
    }
    std::printf("From attack to verdict at half of that: %zu hosted matches, %.0f %% of a core\n",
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

void server_section(Run& run) {
    const Script script(10);
    const Workload workload{script, matches_that_fit(script)};
    const Transcript transcript = transcribe(workload, trial_length);
    std::vector<Trial> ours, floors;
    std::vector<double> ratios;
    for (int round = 0; round < trials(run); ++round) {
        ours.push_back(try_server(workload, trial_length));
        floors.push_back(try_floor(transcript));
        ratios.push_back(ours.back().cores / floors.back().cores);
    }
    const double datagrams = median(ours, &Trial::datagrams_per_s);
    const double floor_datagrams = median(floors, &Trial::datagrams_per_s);
    const double match_kb = median(ours, &Trial::added_kb) / static_cast<double>(workload.matches);
    const LoadCounts& counts = ours.back().counts;

    std::printf("The whole server: %zu hosted matches of 10 over loopback, %.0f %% of shots hit\n",
                workload.matches, 100 * share(counts.hits, counts.verdicts));
    std::printf("    hantei %5.1f %% of a core %6.2fx the floor   %.0f datagrams/s   %.0f KB a match\n",
                100 * median(ours, &Trial::cores), median(ratios), datagrams, match_kb);
    std::printf("    floor  %5.1f %% of a core                     %.0f datagrams/s\n",
                100 * median(floors, &Trial::cores), floor_datagrams);
    run.figures.push_back({{"server_cpu_over_floor"}, median(ratios)});
    run.figures.push_back({{"server_matches"}, static_cast<double>(workload.matches)});
    run.figures.push_back({{"server_cores", "hantei"}, median(ours, &Trial::cores)});
    run.figures.push_back({{"server_cores", "floor"}, median(floors, &Trial::cores)});
    run.figures.push_back({{"match_kb"}, match_kb});
    check_shots(run, counts);
    if (std::abs(datagrams / floor_datagrams - 1) > 0.05)
        run.failures.emplace_back(
            "the server and the floor did not carry the same datagrams; is the machine busy?");
}

void capacity_section(Run& run) {
    const Script ten(10), many(64);
    std::printf("Matches on one core\n");
    const auto report = [&](const char* name, const Capacity& found) {
        std::printf("    %-10s %4zu held on %3.0f %% of a core, which extrapolates to %.0f\n", name,
                    found.held, 100 * found.cores, found.per_core());
        run.figures.push_back({{"matches_per_core", name, "held"}, static_cast<double>(found.held)});
        run.figures.push_back({{"matches_per_core", name, "extrapolated"}, found.per_core()});
        if (found.held == 0) run.failures.push_back(std::string(name) + ": even the least load was not held");
    };
    const Capacity hosted = find_capacity(ten, Deployment::hosted, 104);
    report("hosted_10", hosted);
    report("hosted_64", find_capacity(many, Deployment::hosted, 11));
    report("sidecar_10", find_capacity(ten, Deployment::sidecar, 206));
    if (hosted.held > 0) compare_latency(run, {ten, static_cast<std::size_t>(hosted.per_core() / 2)});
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
        check_shots(run, servers[i]->take_counts());
    }
}

}  // namespace hantei::bench
