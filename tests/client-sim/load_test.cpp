#include "client-sim/ramp.hpp"
#include "client-sim/simulate.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

/// A server that answers in 2 ms up to `most` matches. `beyond` spoils the report of any more.
Ramp climb_to(std::uint32_t most, void (*beyond)(Report&), RampBounds bounds = {}) {
    const auto play = [&](const Options& options) -> Result<Report> {
        Report report;
        report.attacks = 1000;
        report.latency_ms.add(2);
        if (options.matches > most) beyond(report);
        return report;
    };
    return *climb(Options{}, bounds, play, [](const RampStep&) {});
}

void slow(Report& report) {
    report.latency_ms.add(80);
}

Report play_virtual(Options options) {
    options.is_virtual = true;
    options.players = 3;
    options.link.rtt_ms = 40;
    auto report = simulate(options);
    if (!report) FAIL(report.error().message);
    CHECK(report->seen_hits_confirmed > 0);
    CHECK(report->lost + report->duplicated + report->mispredicted + report->disconnects == 0);
    return std::move(*report);
}

}  // namespace

TEST_CASE("The ramp finds the capacity to an eighth, whichever bound breaks") {
    const std::uint32_t most = GENERATE(1U, 7U, 100U, 700U);
    using Spoil = void (*)(Report&);
    const Spoil beyond = GENERATE(
        as<Spoil>{}, slow, +[](Report& report) { report.lost = 1; },
        +[](Report& report) { report.disconnects = 1; });
    const Ramp ramp = climb_to(most, beyond);
    CHECK(ramp.capacity() <= most);
    CHECK(ramp.capacity() + ramp.capacity() / 8 >= most);
    CHECK(ramp.limit() == Ramp::Limit::server);
    CHECK(ramp.steps.size() <= 14);
}

TEST_CASE("The ramp says when its capacity is only a lower bound") {
    CHECK(to_conclusion(climb_to(100, slow, {.matches = 20})).starts_with("Capacity: at least 20 "));
    const Ramp ramp = climb_to(4, [](Report& report) {
        slow(report);
        report.lag_ms.add(30);
    });
    CHECK(ramp.limit() == Ramp::Limit::simulator);
    CHECK(to_html(ramp).find("The simulator, not the server, was the bottleneck") != std::string::npos);
}

TEST_CASE("A first step that breaks a bound gives no capacity") {
    CHECK(to_conclusion(climb_to(0, slow)).starts_with("Capacity: under 1 "));
}

TEST_CASE("Matches on several threads add up to those on one") {
    const Report one = play_virtual({.matches = 4, .seconds = 4});
    const Report two = play_virtual({.matches = 4, .seconds = 4, .threads = 2});
    CHECK(two.attacks == one.attacks);
    CHECK(two.verdict_hash == one.verdict_hash);
}

TEST_CASE("Matches and players come and go without losing a verdict") {
    const Mode mode = GENERATE(Mode::hosted, Mode::standalone);
    const Report report =
        play_virtual({.matches = 2, .seconds = 20, .match_seconds = 5, .rejoin_s = 3, .mode = mode});
    CHECK(report.servers.front().matches_begun >= 6);
    CHECK(report.rejoins >= 10);
}
