#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <fstream>

#include "tests/bench/bench.hpp"

namespace hantei::bench {
namespace {

struct Section {
    const char* name;
    void (*measure)(Run&);
    /// `--quick` leaves it out, unless it is named.
    bool is_slow = false;
};

constexpr Section sections[] = {
    {"rewind", rewind_section},
    {"cold", cold_rewind_section},
    {"store", store_section},
    {"props", props_section},
    {"level", level_section},
    {"sight", sight_section},
    {"swing", swing_section},
    {"bullets", bullet_section},
    {"pair", pair_section},
    {"bodies", body_growth_section},
    {"frame", frame_section},
    {"server", server_section},
    {"mixed", mixed_section, true},
    {"sight-cost", sight_cost_section, true},
    {"capacity", capacity_section, true},
    {"matches", match_growth_section, true},
};

bool write_report(const Run& run, const std::string& path) {
    nlohmann::ordered_json report = nlohmann::ordered_json::object();
    for (const Figure& figure : run.figures) {
        nlohmann::ordered_json* node = &report;
        for (const std::string& key : figure.path) {
            node = &(*node)[key];
        }
        *node = figure.value;
    }
    std::ofstream file(path);
    file << report.dump(2) << '\n';
    return file.flush().good();
}

}  // namespace
}  // namespace hantei::bench

int main(int argc, char** argv) {
    using namespace hantei::bench;
    Run run;
    std::string report;
    std::vector<std::string> only, names;
    for (const Section& section : sections) {
        names.emplace_back(section.name);
    }
    CLI::App app("Measures Hantei against its peers, interleaved in one run.", "hantei-bench");
    app.add_flag("--quick", run.quick, "Take fewer rounds, and leave out the slow sections");
    app.add_option("--report", report, "Write the figures to this file as JSON")->type_name("FILE");
    app.add_option("--only", only, "Run only these sections")->check(CLI::IsMember(names));
    CLI11_PARSE(app, argc, argv);

    for (const Section& section : sections) {
        const bool is_named = std::find(only.begin(), only.end(), section.name) != only.end();
        if (only.empty() ? run.quick && section.is_slow : !is_named) continue;
        run.is_busy = run.is_busy || is_machine_busy();
        try {
            section.measure(run);
        } catch (const std::runtime_error& error) {
            run.failures.push_back(std::string(section.name) + ": " + error.what());
        }
        std::printf("\n");
        std::fflush(stdout);
    }
    if (run.is_busy)
        std::printf("The machine was busy, so these figures are rough, and the servers' most of all.\n");
    run.figures.push_back({{"machine_busy"}, run.is_busy ? 1.0 : 0.0});
    if (!report.empty() && !write_report(run, report)) run.failures.push_back("cannot write " + report);
    for (const std::string& failure : run.failures) {
        std::fprintf(stderr, "hantei-bench: %s\n", failure.c_str());
    }
    return run.failures.empty() ? 0 : 1;
}
