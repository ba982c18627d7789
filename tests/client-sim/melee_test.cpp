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

Options dodgers(double rtt_ms) {
    Options options = match({.rtt_ms = rtt_ms}, 30);
    options.npcs = 8;
    options.weapon = "shotgun";
    options.behaviours.dodge = true;
    return options;
}

}  // namespace

TEST_CASE("The greatsword is predicted exactly and confirmed, in every deployment") {
    Options options = greatswords({.rtt_ms = GENERATE(10.0, 150.0)});
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    if (options.mode == Mode::embedded) options.foreign = GENERATE(false, true);
    const Report report = play_soundly(options, 1);
    INFO(to_summary(report, options));
    CHECK(total(report.refused) + total(report.shots_not_made) == 0);
    CHECK(report.undisturbed_inexact == 0);
    CHECK(report.grazes * 10 < report.attacks);
}

TEST_CASE("A greatsword that the next swing cancels cuts nobody after that") {
    Options options = greatswords({.rtt_ms = 60});
    options.game_bytes = arena_with({{"cooldown_ms = 900", "cooldown_ms = 380"}});
    play_soundly(options, 1);
}

TEST_CASE("The oracle notices a judge that has one of a move's rules wrong", "[long]") {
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

TEST_CASE("A dodge that is in time on its player's screen is never hit, and one that is 50 ms late is") {
    Options options = dodgers(GENERATE(20.0, 200.0));
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded);
    const Report report = play(options);
    INFO(to_summary(report, options));
    CHECK(report.dodging.in_time >= 10);
    CHECK(report.dodging.lost == 0);
    CHECK(report.dodging.late >= 3);
    CHECK(report.dodging.late_hit == report.dodging.late);
    CHECK(report.lost + report.duplicated + report.false_hits + total(report.refused) == 0);
}

TEST_CASE("A claw that does not wait for its victim hits those who dodged in time") {
    Options options = dodgers(120);
    options.game_bytes = arena_with({{"defence_ms = 300", "defence_ms = 0"}});
    const Report report = play(options);
    CHECK(report.dodging.in_time >= 10);
    CHECK(report.dodging.lost * 2 > report.dodging.in_time);
}

TEST_CASE("A victim who fakes lag gains the rest of the claw's cap, and no more") {
    Options options = dodgers(40);
    options.players = 1;
    options.seconds = 120;
    options.cheat = Cheat::fake_lag;
    // The cap is 300 ms, its true lag is 90 ms, and the judge rounds up twice to a tick.
    const double gained_ms = play(options).dodging.cheater_forgiven_ms;
    CHECK(gained_ms > 150);
    CHECK(gained_ms < 300 - 90 + 32);
}

TEST_CASE("A swing that is spun or lunged gains nothing, unless the judge lets it") {
    Options options = greatswords({.rtt_ms = 40}, 30);
    options.cheat = Cheat::spin;
    Report report = play(options);
    CHECK(report.cheat_attacks >= 25);
    CHECK(report.cheat_refused["origin_too_far"] >= 5);
    CHECK(report.cheat_hits == 0);

    options.oracle_game_bytes = arena_with({});
    options.game_bytes = arena_with({{"turn_degrees_per_s = 180", "turn_degrees_per_s = 3600"}});
    CHECK(play(options).cheat_hits > 0);
    options.game_bytes = arena_with({{"origin_tolerance_m = 0.15", "origin_tolerance_m = 100"}});
    CHECK(play(options).cheat_hits > 0);
}
