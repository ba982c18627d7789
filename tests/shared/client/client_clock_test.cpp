#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// The target weaves at up to 3 m/s, so a view that is 40 ms out misses its head.
void weave(double time, std::vector<Pose>& poses) {
    place(poses[1], {3 * std::sin(time), 0, 10});
}

}  // namespace

TEST_CASE("match time follows the host's real tick rate, however it changes") {
    const double pace = GENERATE(0.1, 0.5, 0.75, 0.9, 0.97, 66.67 / 64, 1.25, 2.0);
    const double rtt = GENERATE(0.015, 0.09);
    CAPTURE(pace, rtt);
    ListenServer match(default_rate_game(), rtt);
    match.direct = weave;
    match.run_to(2);
    match.pace = pace;
    // Only while the new pace is being measured may a shot be clamped, and none may be refused.
    match.play(3, [&] { match.fire(); });
    CHECK(match.words["hit"] + match.words["miss"] > 0);
    CHECK(match.words.size() == 2);

    match.words.clear();
    match.play(8.7, [&] { match.fire(); });
    CHECK(match.words.size() == 1);
    CHECK(match.words["hit"] == Approx(50 * pace).margin(2).epsilon(0.03));
    CHECK(match.mispredicted == 0);
}

TEST_CASE("through a hitch or a pause the enemy stays on screen, and no shot is refused") {
    const double hitch = GENERATE(0.06, 0.13, 0.3, 5.0);
    const bool is_made_up = hitch < 1 && GENERATE(true, false);
    const double rtt = GENERATE(0.015, 0.12);
    CAPTURE(hitch, is_made_up, rtt);
    ListenServer match(default_rate_game(), rtt);
    match.run_to(2);
    MatchTime last_view, last_clock;
    match.frame = [&] {
        const Client::Frame& frame = match.client.frame().value();
        REQUIRE(frame.drawn.view.time >= std::exchange(last_view, frame.drawn.view.time));
        REQUIRE(frame.clock >= std::exchange(last_clock, frame.clock.value()));
        match.fire();
    };
    match.run_to(3);
    const int before = match.words["hit"];
    match.next_tick_at += hitch;
    match.run_to(match.next_tick_at);
    if (is_made_up) match.next_tick_at -= hitch;

    match.play(match.now + 2, match.frame);
    CHECK(match.words.size() == 1);
    // Ten shots for each second of match time, some of them fired while the host stood still.
    CHECK(match.words["hit"] - before >= 10 * (is_made_up ? 2 + hitch : 2) - 1);
    CHECK(match.clock_jumps == 0);
}

TEST_CASE("a clock that jumps is reported, and play has recovered within a second") {
    const double jump = GENERATE(0.3, 1.0, 60.0, -0.5, -60.0);
    const bool is_hosts = jump < 0 && GENERATE(false, true);
    CAPTURE(jump, is_hosts);
    ListenServer match;
    match.direct = weave;
    match.frame = [&] { match.fire(); };
    match.run_to(3);
    (is_hosts ? match.host_skew : match.client_skew) += jump;
    match.run_to(4);
    CHECK(match.clock_jumps == 1);
    match.words.erase("miss");
    CHECK(match.words.size() == 1);

    match.words.clear();
    match.run_to(6);
    CHECK(match.words.size() == 1);
    CHECK(match.words["hit"] == Approx(20).margin(1));
}

TEST_CASE("a client's own hitch is not taken for a jump of its clock") {
    ListenServer match;
    match.direct = weave;
    match.run_to(3);
    match.fps = 2;
    match.run_to(3.02);
    match.fps = 60;
    match.play(5, [&] { match.fire(); });
    CHECK(match.clock_jumps == 0);
    CHECK(match.words == WordCounts{{"hit", 15}});
}

TEST_CASE("a client joins and hits at any round trip that the rewind cap covers") {
    Game game = default_rate_game();
    game.rules.time.max_rewind = Millis(700);
    game.rules.time.max_view_age = Millis(900);
    game.rules.time.history = Millis(1500);
    ListenServer match(game, 0.52);
    match.direct = weave;
    match.run_to(3);
    match.play(3.95, [&] { match.fire(); });
    CHECK(match.words == WordCounts{{"hit", 10}});
}

TEST_CASE("a rocket sits out a pause of any length") {
    ListenServer match;
    match.run_to(2);
    REQUIRE(match.fire(rocket) != nullptr);
    match.run_to(2.05);
    match.next_tick_at += 90;
    match.fps = 1;
    match.run_to(90);
    match.host.update(match.host_now());
    CHECK(match.words.empty());
    match.run_to(93);
    CHECK(match.words == WordCounts{{"hit", 1}});
}

TEST_CASE("poses are never dated too early for the match, though every recent exchange was queued") {
    const TimeRules rules;
    ClientClocks clocks(rules, Instant{});
    const auto time = [&](int ms) { return MatchTime{} + rules.tick_rate.duration(Millis(ms)); };
    // From 1 s on, the way up takes 2 s longer. The way down takes 10 ms throughout.
    for (int ms = 100; ms < 100'000; ms += 50) {
        const Millis rtt(ms < 1000 ? 20 : 2020);
        clocks.add_stamp(time(ms - 10), rtt, Instant(Millis(ms)));
        if (const auto date = clocks.date_poses(rtt, Instant(Millis(ms))))
            REQUIRE(*date < time(ms + 10 + 500));
    }
    CHECK(clocks.date_poses(Millis(2020), Instant(Millis(100'000))) > time(100'400));
}

TEST_CASE("poses' dates keep pace with the client's clock while a long queue comes and goes") {
    const TimeRules rules;
    ClientClocks clocks(rules, Instant{});
    const auto time = [&](int ms) { return MatchTime{} + rules.tick_rate.duration(Millis(ms)); };
    std::optional<MatchTime> last;
    // The round trip is 2 s throughout. From 10 s on, 200 ms more of it are on the way down.
    for (int ms = 1000; ms < 20'000; ms += 50) {
        const Millis rtt(2000);
        clocks.add_stamp(time(ms - (ms < 10'000 ? 10 : 210)), rtt, Instant(Millis(ms)));
        const auto date = clocks.date_poses(rtt, Instant(Millis(ms)));
        if (last) REQUIRE(date >= *last + rules.tick_rate.duration(Millis(47)));
        last = date;
    }
    CHECK(last < time(19'950 + 300));
}
