#include "tests/client-sim/play.hpp"
#include "tests/support/test_data.hpp"

// Short matches. scripts/verify/matches.sh plays the long ones.

using namespace hantei;
using namespace hantei::sim;
using test::arena_with, test::confirmed_share, test::match, test::play, test::play_soundly;

namespace {

std::vector<std::uint8_t> arena_at_30_hz() {
    return arena_with({{"tick_hz = 64", "tick_hz = 30"},
                       {"interpolation_ms = 50", "interpolation_ms = 100"},
                       {"max_rewind_ms = 250", "max_rewind_ms = 350"}});
}

std::string error_of(const Options& options) {
    const auto report = simulate(options);
    return report ? "" : report.error().message;
}

constexpr Impairment lossy{.rtt_ms = 60, .jitter_ms = 10, .loss_percent = 5};

}  // namespace

TEST_CASE("On a clean link every seen hit is confirmed, at any round trip and tick rate") {
    Options options = match({.rtt_ms = GENERATE(20.0, 150.0)});
    if (GENERATE(false, true)) options.game_bytes = arena_at_30_hz();
    const Report report = play_soundly(options, 1);
    CHECK(report.clamped + total(report.refused) == 0);
    CHECK(report.inexact == 0);
}

TEST_CASE("With jitter and loss nearly every seen hit is confirmed, and without rewinding under half") {
    Options options = match({.rtt_ms = 80, .jitter_ms = 10, .loss_percent = 5}, 20);
    const Report report = play_soundly(options, 0.995);
    CHECK(report.seen_hits * 100 > report.attacks * 30);
    CHECK(report.seen_hits * 100 < report.attacks * 70);
    CHECK(report.grazes * 100 < report.attacks * 2);
    CHECK(report.target_speed_mps() >= 4);

    options.rewind = false;
    options.seconds = 8;
    CHECK(confirmed_share(play(options)) < 0.5);
}

TEST_CASE("Every weapon is predicted exactly and confirmed, in every deployment") {
    Options options = match({.rtt_ms = 80}, 10);
    options.weapon = GENERATE(as<std::string>{}, "shotgun", "rocket", "grenade", "sword", "fire");
    options.relevance = RelevanceRule::everyone;
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    const Report report = play_soundly(options, 1);
    CHECK(total(report.refused) + total(report.poses_refused) == 0);
    // No client can foresee that the host will teleport it in the middle of a swing.
    CHECK(report.inexact <= report.interrupted);
    CHECK((report.steers > 0) == (options.weapon == "sword"));
}

TEST_CASE("Bots that behave like players are never refused, at any round trip and frame rate", "[long]") {
    Options options = match({}, 12);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    options.players = 20;
    options.weapon = "all";
    options.behaviours = *parse_behaviours(GENERATE("all", "blink,swap,corners,spawn-fire"));
    options.game_bytes = arena_with({{"max_rewind_ms = 250", "max_rewind_ms = 450"}});
    Report sum;
    for (const auto& [rtt_ms, fps] : {std::pair(15, 30), std::pair(150, 144), std::pair(300, 31)}) {
        options.link.rtt_ms = rtt_ms;
        options.fps = fps;
        ++options.seed;
        sum.add(play(options));
    }
    INFO(to_summary(sum, options));
    CHECK(total(sum.refused) + total(sum.poses_refused) + total(sum.shots_not_made) == 0);
    CHECK(sum.lost + sum.duplicated + sum.mispredicted + sum.differs_wrong == 0);
    CHECK(confirmed_share(sum) >= 0.995);
    CHECK(sum.false_hits + sum.launches_wrong + sum.tags_wrong == 0);
}

TEST_CASE("Hits on zombies and crates are confirmed as their parts go, with or without the damage layer") {
    Options options = match({.rtt_ms = 80}, 5);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    if (GENERATE(false, true)) options.game_bytes = arena_with({{"enabled = false", "enabled = true"}});
    options.players = 20;
    options.npcs = 20;
    options.weapon = "all";
    options.behaviours = *parse_behaviours("sever");
    const Report report = play_soundly(options, 1);
    CHECK(report.parts_removed > 20);
    CHECK(report.props_broken > 0);
    CHECK(report.solid_hits > 10);
    CHECK(report.solid_hits_confirmed == report.solid_hits);
    CHECK(total(report.refused) + total(report.poses_refused) == 0);
}

TEST_CASE("An owner's new weapon or life counts at once, however seldom its poses are sent") {
    Options options = match({.rtt_ms = 60}, 60);
    options.mode = Mode::standalone;
    options.players = 12;
    options.fps = 144;
    options.weapon = "shotgun";
    options.behaviours = *parse_behaviours("swap,spawn-fire");
    options.game_bytes = arena_with({{"enabled = false", "respawn_ms = 300"},
                                     {"interpolation_ms = 50", "snapshot_hz = 16\ninterpolation_ms = 70"}});
    CHECK(play(options).refused.empty());
}

TEST_CASE("Hits are confirmed, and weapons keep their rate, when the host runs slow or fast") {
    Options options = match({.rtt_ms = 60}, 8);
    options.mode = GENERATE(Mode::hosted, Mode::embedded);
    options.time_scale = GENERATE(0.5, 1.25);
    const Report report = play_soundly(options, 0.995);
    CHECK(total(report.refused) == 0);
    // Play begins while the library is still measuring the rate, which can cost each player a shot.
    const double shots_per_s = 10 * options.time_scale * options.players;
    CHECK(static_cast<double>(report.attacks) ==
          Approx(shots_per_s * options.seconds).margin(options.players));
}

TEST_CASE("Play goes on when a NAT changes the ports") {
    Options options = match({.rtt_ms = 60}, 8);
    options.mode = GENERATE(Mode::hosted, Mode::standalone);
    options.rebind_s = 2;
    const Report report = play_soundly(options, 0.995);
    CHECK(report.rebinds >= 2 * options.players);
    CHECK(report.disconnects + total(report.refused) == 0);
}

TEST_CASE("A swing whose steers are lost is flagged before it can hit what its player missed") {
    Options options = match({.rtt_ms = 150, .loss_percent = 20, .burst = 6}, 20);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    options.weapon = "sword";
    play_soundly(options, 0.5);
}

TEST_CASE("Every deployment bears jitter and loss") {
    Options options = match(lossy, 10);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar, Mode::embedded, Mode::standalone);
    const Report report = play_soundly(options, 0.99);
    CHECK(total(report.poses_refused) == 0);
    CHECK(report.player_bandwidth.down > report.player_bandwidth.up);
    CHECK((report.host_server_bandwidth.up > 0) ==
          (options.mode == Mode::hosted || options.mode == Mode::sidecar));
}

TEST_CASE("Bursts, duplicates, reordering, hitches and drift lose no verdict") {
    Options options = match({100, 20, 15, 4, 5, 5}, 10);
    options.mode = GENERATE(Mode::hosted, Mode::sidecar);
    options.host_link = {.rtt_ms = 4, .jitter_ms = 1, .loss_percent = 1};
    options.hitch_ms = 200;
    options.drift_ppm = 500;
    play_soundly(options, 0.8);
}

TEST_CASE("Clients with no Hantei code have their hits confirmed through a sidecar") {
    Options options = match({.rtt_ms = 60, .jitter_ms = 10}, 10);
    options.mode = Mode::sidecar;
    options.foreign = true;
    options.game_bytes = arena_at_30_hz();
    options.weapon = GENERATE(as<std::string>{}, "rifle", "shotgun", "sword");
    play_soundly(options, 0.99);
}

TEST_CASE("The same seed gives the same verdicts, and another seed others") {
    Options options = match(lossy, 2);
    options.matches = 2;
    options.npcs = 8;
    const std::string first = to_json(play(options), options);
    CHECK(to_json(play(options), options) == first);
    const std::uint64_t hash = play(options).verdict_hash;
    ++options.seed;
    CHECK(play(options).verdict_hash != hash);
}

// The bow is left out: the clients' clocks differ by under a microsecond between the two, and so do its
// charges.
TEST_CASE("The same inputs give the same verdicts embedded and as a sidecar") {
    Options options = match({.rtt_ms = 60}, 4);
    options.weapon = GENERATE(as<std::string>{}, "rifle", "shotgun", "rocket", "grenade", "sword", "fire",
                              "sniper", "frag");
    options.mode = Mode::embedded;
    const Report embedded = play(options);
    options.mode = Mode::sidecar;
    CHECK(embedded.attacks > 0);
    CHECK(play(options).verdict_hash == embedded.verdict_hash);
}

TEST_CASE("When the enemies' owner is cut off, another has them within 2 s and nobody else loses a verdict") {
    Options options = match({.rtt_ms = 60}, 8);
    options.mode = Mode::standalone;
    options.players = 4;
    options.npcs = 60;
    options.weapon = "sword";
    options.cut_owner_s = 3;
    const Report report = play_soundly(options, 0.99);
    REQUIRE(report.handover_ms);
    CHECK(*report.handover_ms < 2000);
    CHECK(total(report.poses_refused) == 0);
}

TEST_CASE("With the damage layer bodies die and come back, and only the dead are refused") {
    Options options = match({.rtt_ms = 60}, 12);
    options.mode = GENERATE(Mode::hosted, Mode::standalone);
    options.game_bytes = arena_with({{"enabled = false", "enabled = true"}});
    const Report report = play_soundly(options, 0.995);
    CHECK(report.deaths > options.players);
    CHECK(report.fired_dead > 0);
    CHECK(total(report.refused) + total(report.poses_refused) == 0);
}

TEST_CASE("A match is played over real UDP against a server process") {
    Options options = match({.rtt_ms = 40, .loss_percent = 2}, 2);
    options.is_virtual = false;
    options.server_program = HANTEI_SERVER_PROGRAM;
    options.rebind_s = 1;
    options.listen = GENERATE(as<std::string>{}, "127.0.0.1:0", "[::1]:0");
    const Report report = play(options);
    INFO(to_summary(report, options));
    // A busy machine may get attacks clamped or refused, but never lost or misjudged.
    CHECK(report.seen_hits_confirmed > 0);
    CHECK(report.lost + report.duplicated + report.mispredicted + report.false_hits == 0);
    CHECK(report.latency_ms.quantile(0.5) >= 39);
    CHECK(report.rebinds > 0);
    REQUIRE(report.server);
    CHECK(report.server->rss_mb > 1);
}

TEST_CASE("A run that cannot be played says why") {
    Options options = match({});
    SECTION("a dead link") {
        options.link.loss_percent = 100;
        CHECK_THAT(error_of(options), ContainsSubstring("6 peers could not join"));
    }
    SECTION("no server program") {
        options.is_virtual = false;
        options.server_program = "/nonexistent/hantei-server";
        CHECK_THAT(error_of(options), ContainsSubstring("/nonexistent/hantei-server: No such file"));
    }
    SECTION("nothing to sever") {
        const std::string rig = GENERATE("zombie", "crate");
        options.npcs = 1;
        options.behaviours = *parse_behaviours("sever");
        options.game_bytes = arena_with({{"name = \"" + rig + '"', "name = \"other\""}});
        CHECK_THAT(error_of(options), ContainsSubstring("needs a rig named \"" + rig + '"'));
    }
    SECTION("too many players") {
        options.players = 81;
        CHECK_THAT(error_of(options), ContainsSubstring("room for 80"));
    }
}

TEST_CASE("Captured motion on a measured network is confirmed", "[data]") {
    const auto motion = test::data_file("mocap/02_07.bvh"),
               trace = test::data_file("net/urban_n8_v0_run02.txt");
    if (!motion || !trace) return;
    Options options = match({}, 15);
    options.mode = GENERATE(Mode::hosted, Mode::standalone);
    options.motion_file = *motion;
    options.trace_file = *trace;
    CHECK(total(play_soundly(options, 0.995).poses_refused) == 0);
}
