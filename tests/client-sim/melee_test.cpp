#include "tests/client-sim/play.hpp"

// Short matches with the greatsword and the claw. scripts/verify/melee.sh plays the long ones.

using namespace hantei;
using namespace hantei::sim;
using test::arena_with, test::match, test::play, test::play_soundly;

namespace {

Options greatswords(const Impairment& link, double seconds = 10) {
    Options options = match(link, seconds);
    options.players = 8;
    options.weapon = "greatsword";
    options.relevance = RelevanceRule::everyone;
    return options;
}

}  // namespace

TEST_CASE("The greatsword is predicted exactly and confirmed, in every deployment") {
    Options options = greatswords({.rtt_ms = GENERATE(10.0, 150.0)});
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    if (options.mode == Mode::embedded) options.foreign = GENERATE(false, true);
    const Report report = play_soundly(options, 1);
    INFO(to_summary(report, options));
    CHECK(report.clamped + total(report.refused) + total(report.shots_not_made) == 0);
    CHECK(report.inexact <= report.interrupted);
    CHECK(report.grazes * 10 < report.attacks);
}

TEST_CASE("A greatsword that the next swing cancels cuts nobody after that") {
    Options options = greatswords({.rtt_ms = 60});
    options.game_bytes = arena_with({{"cooldown_ms = 900", "cooldown_ms = 380"}});
    play_soundly(options, 1);
}

TEST_CASE("The oracle notices a judge that has one of a move's rules wrong") {
    const auto [rule, wrong] = GENERATE(table<std::string, std::string>({
        {"turn_degrees_per_s = 180", "turn_degrees_per_s = 90"},
        {"hit_stop_ms = 50", "hit_stop_ms = 0"},
        {"hit_stop_ms = 50", "hit_stop_ms = 50\non_wall = \"stop\""},
        {"hit_stop_ms = 50", "hit_stop_ms = 50\non_guard = \"pass\""},
        {"radius_m = 0.04\nfrom_ms = 250", "radius_m = 0.1\nfrom_ms = 250"},
        {"from_ms = 250", "from_ms = 280"},
    }));
    INFO(wrong);
    Options options = greatswords({.rtt_ms = 40});
    options.mode = Mode::embedded;
    options.players = 24;
    options.game_bytes = arena_with({{rule, wrong}});
    options.oracle_game_bytes = arena_with({});
    const Report report = play(options);
    CHECK(report.false_hits + report.seen_hits - report.seen_hits_confirmed > 0);
    CHECK(report.mispredicted == 0);
}
