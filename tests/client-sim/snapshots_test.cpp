#include "tests/client-sim/play.hpp"
#include "tests/support/test_data.hpp"

// Short matches. scripts/verify/snapshots.sh plays the long ones.

using namespace hantei;
using namespace hantei::sim;
using test::arena_with, test::match, test::play, test::play_soundly;

namespace {

Options with_everyone(double loss_percent, double seconds) {
    Options options = match({.rtt_ms = 80, .jitter_ms = 10, .loss_percent = loss_percent}, seconds);
    options.players = 10;
    options.relevance = RelevanceRule::everyone;
    return options;
}

}  // namespace

TEST_CASE("With everyone relevant, all that a player receives and the host sends is within its bound") {
    // What the host of version 0.1 sent the server.
    constexpr double plain_kb_per_s = 231, most_kb_per_s = 30;
    const Options options = with_everyone(1, 3);
    const Report report = play_soundly(options, 0.995);
    CHECK(report.player_bandwidth.down <= 1000 * most_kb_per_s);
    CHECK(report.host_server_bandwidth.up <= 1000 * plain_kb_per_s / 3);
    CHECK(report.sight.hidden + report.sight.pop_ins == 0);
    CHECK(report.sight.reveals > 0);
}

TEST_CASE("Ends stay within the game's precision of its own pose") {
    const double precision_mm = GENERATE(10.0, 40.0);
    Options options = with_everyone(0, 2);
    options.game_bytes =
        arena_with({{"[snapshots]", "[snapshots]\nprecision_m = " + std::to_string(precision_mm / 1000)}});
    const double error_mm = 1000 * play_soundly(options, 1).pose_error_m;
    CHECK(error_mm <= precision_mm);
    CHECK(error_mm > precision_mm / 4);
}

TEST_CASE("A host that broadcasts hides nothing, and its packets count in a player's bytes") {
    Options options = with_everyone(0, 3);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded);
    const double own_bytes_per_s = play(options).player_bandwidth.down;
    options.relevance.reset();
    options.broadcast = true;
    const Report report = play_soundly(options, 1);
    CHECK(report.player_bandwidth.down > own_bytes_per_s);
    CHECK(report.sight.enemies > 0);
    CHECK(report.sight.hidden == 0);
}

TEST_CASE("At 5 % loss few rockets are inexact, and hardly any are clamped") {
    Options options = with_everyone(5, 30);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    options.weapon = "rocket";
    const Report report = play_soundly(options, 0.99);
    CHECK(report.inexact * 100 < report.attacks * 15);
    CHECK(report.clamped * 100 < report.attacks);
}

TEST_CASE("Bodies freeze on a link that loses bursts, and not on a clean one") {
    Options options = with_everyone(0, 4);
    CHECK(play(options).sight.frozen_share() < 0.001);
    options.link = {.rtt_ms = 80, .loss_percent = 40, .burst = 20};
    CHECK(play(options).sight.frozen_share() > 0.01);
}

TEST_CASE("A rule that withholds visible enemies shows as pop-ins") {
    Options options = with_everyone(0, 10);
    options.relevance = RelevanceRule::distance;
    options.game_bytes = arena_with({{"[snapshots]", "[snapshots]\ndistance_m = 8"}});
    const Report report = play(options);
    CHECK(report.sight.hidden_share() > 0.3);
    CHECK(report.sight.pop_ins * 4 > report.sight.reveals);
}

TEST_CASE("In the dungeon many enemies are hidden, and each is there before it comes into sight", "[data]") {
    const auto level = test::data_file("levels/dungeon.obj");
    if (!level) return;
    Options options = match({.rtt_ms = 80, .jitter_ms = 10}, 10);
    options.mode = GENERATE(Mode::hosted, Mode::standalone);
    options.players = 32;
    options.level_file = *level;
    const Report report = play_soundly(options, 0.999);
    CHECK(report.target_speed_mps() > 4.5);
    CHECK(report.sight.hidden_share() > report.sight.occluded_share() * 0.8);
    CHECK(report.sight.reveals > 300);
    CHECK(report.sight.pop_ins * 1000 <= report.sight.reveals);
}

TEST_CASE("A player that takes the enemies over goes on from where the hidden ones were", "[data]") {
    const auto level = test::data_file("levels/dungeon.obj");
    if (!level) return;
    Options options = match({.rtt_ms = 60}, 5);
    options.mode = Mode::standalone;
    options.players = 4;
    options.npcs = 30;
    options.cut_owner_s = 2;
    options.level_file = *level;
    const Report report = play(options);
    CHECK(report.sight.hidden > 0);
    CHECK(report.handover_ms.value() < 2000);
    CHECK(total(report.poses_refused) == 0);
}
