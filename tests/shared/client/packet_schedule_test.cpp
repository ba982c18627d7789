#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a client that the match is not waiting for sends one packet in each rewind margin") {
    ListenServer match;
    match.fps = GENERATE(60, 144);
    match.run_to(3);
    match.packets_up = 0;
    match.run_to(13);
    CHECK(match.packets_up >= 145);
    CHECK(match.packets_up <= 167);
}

TEST_CASE("an attack is repeated at packet_hz until it is acknowledged") {
    ListenServer match(default_rate_game(), 0.15);
    match.run_to(3);
    match.packets_up = 0;
    REQUIRE(match.fire() != nullptr);
    match.run_to(3.15);
    CHECK(match.packets_up >= 5);
    CHECK(match.packets_up <= 6);
}

TEST_CASE("a steer leaves in its own tick, so a ping that a shot's rewind allows is enough for a swing") {
    ListenServer match(default_rate_game(), 0.16);
    match.fps = GENERATE(60, 144, 500);
    match.run_to(3);
    match.packets_up = 0;
    std::optional<AttackNumber> swing;
    match.play(8, [&] {
        const Vec3 eye = match.drawn_eye(1).value();
        if (const Prediction* begun = match.fire(eye, eye + Vec3{0, 0, 1}, sword)) swing = begun->head.number;
        if (swing && !match.client.steer(*swing, aim_of(eye, {0, 0, 1}))) swing.reset();
    });
    CHECK(match.words.size() == 1);
    CHECK(match.words["miss"] >= 5);
    CHECK(match.clamped == 0);
    // At most one for each tick, besides those at packet_hz.
    CHECK(match.packets_up < 5.7 * (64 + 30));
}
