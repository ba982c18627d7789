#pragma once

#include "client-sim/simulate.hpp"
#include "tests/client-sim/arena.hpp"
#include "tests/support/arena_toml.hpp"
#include "tests/support/catch.hpp"
#include "tools/assets/game_toml.hpp"

// Short virtual matches of the built-in game.

namespace hantei::test {

using sim::Impairment;
using sim::Options;
using sim::Report;

inline Options match(const Impairment& link, double seconds = 6) {
    Options options;
    options.is_virtual = true;
    options.players = 6;
    options.seconds = seconds;
    options.link = link;
    return options;
}

/// The built-in game with some lines of its text replaced.
inline std::vector<std::uint8_t> arena_with(const std::map<std::string, std::string>& changes) {
    std::string text = arena_toml();
    for (const auto& [from, to] : changes) {
        text.replace(text.find(from), from.size(), to);
    }
    const auto game = parse_game_toml(text);
    REQUIRE(game);
    return encode_game(*game);
}

inline Report play(const Options& options) {
    auto report = simulate(options);
    if (!report) FAIL(report.error().message);
    return std::move(*report);
}

inline double confirmed_share(const Report& report) {
    return static_cast<double>(report.seen_hits_confirmed) / static_cast<double>(report.seen_hits);
}

/// What holds on any link, with enough hits and misses for that to mean something.
inline Report play_soundly(const Options& options, double least_confirmed) {
    Report report = play(options);
    INFO(to_summary(report, options));
    CHECK(report.seen_hits >= 10);
    CHECK(report.seen_hits < report.attacks);
    CHECK(report.unconnected == 0);
    CHECK(report.lost == 0);
    CHECK(report.duplicated == 0);
    CHECK(report.mispredicted == 0);
    CHECK(report.differs_wrong == 0);
    CHECK(report.false_hits == 0);
    CHECK(report.launches_wrong == 0);
    CHECK(report.tags_wrong == 0);
    CHECK(confirmed_share(report) >= least_confirmed);
    return report;
}

}  // namespace hantei::test
