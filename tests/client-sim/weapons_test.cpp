#include "tests/client-sim/play.hpp"

// Short matches with the sniper, the frag and the bow. scripts/verify/weapons.sh plays the long ones.

using namespace hantei;
using namespace hantei::sim;
using test::arena_with, test::match, test::play, test::play_soundly;

namespace {

Options match_with(const std::string& weapon, double seconds = 15) {
    Options options = match({.rtt_ms = 80}, seconds);
    options.players = 8;
    options.weapon = weapon;
    options.relevance = RelevanceRule::everyone;
    return options;
}

}  // namespace

TEST_CASE("Sniper, frag and bow are predicted exactly and confirmed, in every deployment") {
    Options options = match_with(GENERATE(as<std::string>{}, "sniper", "frag", "bow"));
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    if (options.mode == Mode::sidecar || options.mode == Mode::embedded)
        options.foreign = GENERATE(false, true);
    const Report report = play_soundly(options, 1);
    INFO(to_summary(report, options));
    CHECK(report.inexact + report.clamped + total(report.refused) + total(report.shots_not_made) == 0);
    CHECK(report.launches + report.fired_dead == report.attacks);
    CHECK(report.grazes * 10 < report.attacks);
    CHECK((report.charges * 2 > report.attacks) == (options.weapon != "sniper"));
    CHECK((report.bounces > report.attacks && report.rests > 0) == (options.weapon == "frag"));
}

TEST_CASE("The oracle notices a judge that has one of a weapon's rules wrong", "[long]") {
    const auto [weapon, rule, wrong] = GENERATE(table<std::string, std::string, std::string>({
        {"sniper", "speed_mps = 850\ngravity_mps2 = 9.81", "speed_mps = 850\ngravity_mps2 = 100"},
        {"sniper", "drag_per_m = 0.001", "drag_per_m = 0.05"},
        {"sniper", "counts = \"best\"\npierce_bodies", "pierce_bodies"},
        {"sniper", "pierce_bodies = 1", "pierce_bodies = 0"},
        {"sniper", "pierce_bodies = 1", "pierce_bodies = 1\npierce_share = 0.6"},
        {"frag", "on_wall = \"bounce\"", "on_wall = \"bounce\"\nrestitution = 0.41"},
        {"frag", "on_wall = \"bounce\"", "on_wall = \"bounce\"\nfriction = 0.31"},
        {"frag", "on_body = \"bounce\"", "on_body = \"stop\""},
        {"frag", "cooks = true", "cooks = false"},
        {"bow", "speed_share = 0.3", "speed_share = 0.32"},
        {"bow", "damage_share = 0.2", "damage_share = 0.21"},
    }));
    INFO(weapon << ": " << wrong);
    Options options = match_with(weapon, weapon == "sniper" ? 20 : 6);
    options.mode = Mode::embedded;
    options.players = 24;
    options.game_bytes = arena_with({{rule, wrong}});
    options.oracle_game_bytes = arena_with({});
    const Report report = play(options);
    CHECK(report.false_hits + report.seen_hits - report.seen_hits_confirmed > 0);
    CHECK(report.mispredicted == 0);
}

TEST_CASE("Charges, launches and tags get through jitter and loss") {
    Options options = match_with(GENERATE(as<std::string>{}, "sniper", "frag", "bow"));
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::standalone);
    options.link = {.rtt_ms = 80, .jitter_ms = 10, .loss_percent = 5};
    options.relevance = RelevanceRule::sight;
    CHECK(total(play_soundly(options, 0.97).refused) == 0);
}
