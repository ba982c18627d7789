#include <cstdio>
#include <cstdlib>

#include "tests/bench/load/checks.hpp"
#include "tests/shared/world/sample_levels.hpp"

namespace hantei::bench {
namespace {

/// `wanted`, unless that nearly fills a core. A server that falls behind sends fewer datagrams, which would
/// flatter it.
std::size_t matches_that_fit(const Script& script, std::size_t wanted) {
    constexpr double most_cores = 0.85;
    return try_server({script, wanted}, trial_length).cores <= most_cores ? wanted : wanted * 7 / 10;
}

/// Its figures' keys begin with `name`.
void compare_with_floor(Run& run, const std::string& name, const Workload& workload, double least_hits) {
    const Transcript transcript = transcribe(workload, trial_length);
    std::vector<Trial> ours, floors;
    std::vector<double> ratios, moderated_ratios;
    for (int round = 0; round < trials(run); ++round) {
        ours.push_back(try_server(workload, trial_length));
        floors.push_back(try_floor(transcript, false));
        ratios.push_back(ours.back().cores / floors.back().cores);
        moderated_ratios.push_back(ours.back().cores / try_floor(transcript, true).cores);
    }
    const double datagrams = median(ours, &Trial::datagrams_per_s);
    const double floor_datagrams = median(floors, &Trial::datagrams_per_s);
    const double match_kb = median(ours, &Trial::added_kb) / static_cast<double>(workload.matches);
    const LoadCounts& counts = ours.back().counts;

    std::printf("  %zu hosted matches of 10 over loopback, %.0f %% of attacks hit\n", workload.matches,
                100 * share(counts.hits, counts.verdicts));
    std::printf("    hantei %5.1f %% of a core %6.2fx the floor   %.0f datagrams/s   %.0f KB a match\n",
                100 * median(ours, &Trial::cores), median(ratios), datagrams, match_kb);
    std::printf("    floor  %5.1f %% of a core                     %.0f datagrams/s\n",
                100 * median(floors, &Trial::cores), floor_datagrams);
    std::printf("    hantei is %.2fx a floor that pauses between reads as it does\n",
                median(moderated_ratios));
    run.figures.push_back({{name + "_cpu_over_floor"}, median(ratios)});
    run.figures.push_back({{name + "_cpu_over_moderated_floor"}, median(moderated_ratios)});
    run.figures.push_back({{name + "_matches"}, static_cast<double>(workload.matches)});
    run.figures.push_back({{name + "_cores", "hantei"}, median(ours, &Trial::cores)});
    run.figures.push_back({{name + "_cores", "floor"}, median(floors, &Trial::cores)});
    run.figures.push_back({{name + "_match_kb"}, match_kb});
    check_attacks(run, counts, least_hits);
    if (std::abs(datagrams / floor_datagrams - 1) > 0.05)
        fail_unless_busy(run, "the server and the floor did not carry the same datagrams");
}

void compare_relevance(Run& run, const char* name, const std::optional<LevelShapes>& level,
                       std::size_t players, std::size_t wanted) {
    const Script everyone(players, Script::Scene::skirmish,
                          builtin_game_with(RelevanceRule::everyone, level));
    const Script sight(players, Script::Scene::skirmish, builtin_game_with(RelevanceRule::sight, level));
    const std::size_t matches = matches_that_fit(sight, wanted);
    std::vector<double> ratios;
    for (int round = 0; round < trials(run); ++round) {
        const Trial without = try_server({everyone, matches}, trial_length);
        const Trial with = try_server({sight, matches}, trial_length);
        ratios.push_back(with.cores / without.cores);
        if (round == 0) check_attacks(run, with.counts, 0.01);
    }
    std::printf("    %-7s %3zu matches of %2zu %6.2fx\n", name, matches, players, median(ratios));
    run.figures.push_back({{"sight_cpu_over_everyone", name}, median(ratios)});
}

}  // namespace

void server_section(Run& run) {
    std::printf("The whole server, with rifles\n");
    const Script script(10);
    compare_with_floor(run, "server", {script, matches_that_fit(script, 100)}, 0.3);
}

void mixed_section(Run& run) {
    std::printf("The whole server, with all weapons, 100 AI bodies and 200 crates in each match\n");
    const Script script(10, Script::Scene::mixed);
    compare_with_floor(run, "mixed", {script, matches_that_fit(script, 15)}, 0.1);
}

void sight_cost_section(Run& run) {
    std::printf("The server's CPU with sight, over its CPU with every body relevant\n");
    compare_relevance(run, "arena", std::nullopt, 10, 100);
    const char* data = std::getenv("HANTEI_TEST_DATA");
    if (data == nullptr || *data == 0) return;
    const LevelShapes dungeon = test::read_obj(std::string(data) + "/levels/dungeon.obj");
    if (dungeon.triangles.empty()) throw std::runtime_error("cannot read the dungeon");
    compare_relevance(run, "dungeon", dungeon, 64, 5);
}

}  // namespace hantei::bench
