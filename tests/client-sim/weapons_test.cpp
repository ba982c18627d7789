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

/// With a weapon that has these keys.
Options match_with_own(const std::string& keys) {
    Options options = match_with("own", 8);
    options.game_bytes = arena_with(
        {{"[[weapons]]\n", "[[weapons]]\nname = 'own'\ncooldown_ms = 400\n" + keys + "\n[[weapons]]\n"}});
    return options;
}

}  // namespace

TEST_CASE("A game's own weapons are confirmed, with keys that no built-in weapon has") {
    const std::string keys = GENERATE(
        "kind = 'hazard'\nheld = true\ntargets = 'allies'\ndamage = -4\nradius_m = 0.1\nrange_m = 30\n"
        "duration_ms = 60000\nmax_stacks = 0",
        "kind = 'projectile'\nspeed_mps = 20\ngravity_mps2 = 10\nradius_m = 0.05\nlifetime_ms = 1500\n"
        "on_wall = 'bounce'\non_body = 'stick'\ntrigger = { radius_m = 1, arm_ms = 610 }\nexplosion.radius_m "
        "= 2",
        "kind = 'projectile'\nspeed_mps = 60\npellets = 3\nspread_degrees = 2\nrange_m = 15\npierce_bodies = "
        "1",
        "kind = 'ray'\nslot = 20\ntargets = 'all'");
    INFO(keys);
    Options options = match_with_own(keys);
    options.behaviours.swap = keys.find("slot") != std::string::npos;
    const Report report = play_soundly(options, 1);
    CHECK(total(report.refused) + total(report.shots_not_made) + total(report.unchecked) == 0);
    if (keys.find("held") != std::string::npos) CHECK(report.steers > 10 * report.attacks);
}

TEST_CASE("Attacks that the oracle cannot judge are reported as such, and count for neither side") {
    const Options options = match_with_own("kind = 'ray'\nspread_degrees = 2\nsecret_spread = true");
    const Report report = play(options);
    CHECK(report.unchecked == Reasons{{"secret_spread", report.attacks - report.fired_dead}});
    CHECK(report.seen_hits + report.false_hits + report.grazes == 0);
    CHECK(to_summary(report, options).find("not checked") != std::string::npos);

    const auto mines =
        simulate(match_with_own("kind = 'projectile'\nspeed_mps = 5\nlifetime_ms = 0\non_wall = 'stick'"));
    REQUIRE_FALSE(mines);
    CHECK(mines.error().message.find("lifetime_ms = 0") != std::string::npos);
}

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
