#include "client-sim/simulate.hpp"
#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_data.hpp"

// Short matches. scripts/verify/cheats.sh and honest.sh play the long ones.

using namespace hantei;
using namespace hantei::sim;

namespace {

Options match_with(Cheat cheat, double seconds = 4) {
    Options options;
    options.is_virtual = true;
    options.players = 4;
    options.seconds = seconds;
    options.link.rtt_ms = 40;
    options.host_link.rtt_ms = 0;
    options.cheat = cheat;
    if (forges_poses(cheat)) options.mode = Mode::standalone;
    if (cheat == Cheat::false_charge) options.weapon = "bow";
    return options;
}

Report play(const Options& options) {
    auto report = simulate(options);
    if (!report) FAIL(report.error().message);
    CHECK(report->attacks > 0);
    CHECK(report->lost + report->duplicated + report->mispredicted == 0);
    return std::move(*report);
}

}  // namespace

TEST_CASE("Each cheat is stopped for a reason of its own, which the host can read") {
    const auto [cheat, reason] = GENERATE(table<Cheat, std::string>({{Cheat::backtrack, "view_below_floor"},
                                                                     {Cheat::rapid_fire, "cooldown"},
                                                                     {Cheat::forged_origin, "origin_too_far"},
                                                                     {Cheat::wall, "wall"},
                                                                     {Cheat::out_of_bounds, "out_of_bounds"},
                                                                     {Cheat::false_charge, "charge_not_held"},
                                                                     {Cheat::shrink, "pose_bone_length"},
                                                                     {Cheat::speed, "pose_speed"}}));
    INFO(name(cheat));
    Report report = play(match_with(cheat));
    CHECK(report.cheat_attacks >= 5);
    CHECK(report.cheat_hits == 0);
    CHECK(report.cheat_refused == Reasons{{reason, report.cheat_attacks}});
    CHECK(total(report.refused) + total(report.poses_refused) == 0);
    if (!forges_poses(cheat)) CHECK(report.host_tally[1][reason] >= report.cheat_attacks);
}

TEST_CASE("A forged origin gets the tolerance off its own path, and no more at any round trip") {
    Options options = match_with(Cheat::forged_origin, 8);
    options.mode = GENERATE(Mode::hosted, Mode::standalone);
    options.link.rtt_ms = GENERATE(15.0, 300.0);
    CHECK(play(options).cheat_origin_m == Approx(0.49).margin(0.02));
}

TEST_CASE("In a game with slack rules the same cheats pay") {
    const Cheat cheat = GENERATE(Cheat::backtrack, Cheat::rapid_fire, Cheat::forged_origin,
                                 Cheat::out_of_bounds, Cheat::shrink, Cheat::speed);
    Game game = test::arena();
    game.rules.time.packet_hz = 4;
    game.rules.origin_tolerance_m = 100;
    game.rigs[test::humanoid].limits = {.speed_mps = 500, .joint_speed_mps = 500, .min_bone_share = 0.1};
    Weapon& rifle = game.weapons[test::rifle];
    if (cheat == Cheat::rapid_fire) rifle.cooldown = {};
    if (cheat == Cheat::forged_origin) std::get<RayWeapon>(rifle.kind).range_m = 4;
    if (cheat == Cheat::out_of_bounds) rifle.bounds.emplace()[Varied::damage_scale] = Interval{1, 4};
    Options options = match_with(cheat, cheat == Cheat::rapid_fire ? 2 : 15);
    // Bots aim at a forged body as they draw it, so only now and then does a forgery make one miss.
    if (forges_poses(cheat)) {
        options.players = 2;
        options.seconds = 90;
    }
    options.game_bytes = encode_game(game);
    INFO(name(cheat));
    const auto report = simulate(options);
    if (!report) FAIL(report.error().message);
    CHECK(report->cheat_hits > 0);
}

TEST_CASE("A subtle cheater gains the margin with true pings, the cap without, and one bounded burst") {
    const Cheat cheat =
        GENERATE(Cheat::silence, Cheat::fake_loss, Cheat::overrides, Cheat::bank_time, Cheat::delay_pings);
    INFO(name(cheat));
    const Report report = play(match_with(cheat, 6));
    // An honest shot is rewound by 90 ms on this link.
    const double limit_ms = cheat == Cheat::delay_pings ? 250 - 90 : 60;
    CHECK(report.most_backtrack_ms > limit_ms - 15);
    CHECK(report.most_backtrack_ms < limit_ms + 0.01);
    CHECK(report.cheat_burst == Approx(cheat == Cheat::bank_time ? 6 : 1).margin(0.01));
}

TEST_CASE("Honest players on a bad link are refused for nothing but lateness") {
    Options options = match_with(Cheat::none, 10);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::standalone);
    options.link = {.rtt_ms = GENERATE(20.0, 150.0), .jitter_ms = 30, .loss_percent = 20, .burst = 4};
    options.hitch_ms = 200;
    options.drift_ppm = 500;
    Report report = play(options);
    report.refused.erase("view_too_old");
    report.poses_refused.erase("pose_in_past");
    CHECK(report.refused.empty());
    CHECK(report.poses_refused.empty());
}

TEST_CASE("An owner whose link comes back from an outage is not refused for its origin", "[data]") {
    const auto trace = test::data_file("net/south_n8_v10_05.txt");
    if (!trace) return;
    Options options = match_with(Cheat::none, 60);
    options.mode = Mode::standalone;
    options.players = 6;
    options.link = {};
    options.trace_file = *trace;
    Report report = play(options);
    report.refused.erase("view_too_old");
    CHECK(report.refused["no_pose"] * 200 < report.attacks);
    report.refused.erase("no_pose");
    CHECK(report.refused.empty());
}
