#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

Steer steer(Referee& referee, const Attack& swing, double view_ms, const Vec3& direction) {
    Attack update = referee.attack(view_ms, view_ms + 50, sword);
    update.view.placement = {.absent = true};
    update.aim = aim_of({0, head_height_m, 0}, direction);
    return {swing.number, update};
}

}  // namespace

TEST_CASE("a projectile outlives its player, sits out a pause, and ends at a map change or without a host") {
    Referee referee;
    referee.run_to(1000);
    referee.submit(referee.attack(910, 980, rocket));
    referee.match.apply(Referee::instant(1000), Leave{first_player});
    CHECK(referee.verdicts.empty());
    std::string expected = "hit";
    SECTION("on time") {
        referee.run_to(1200);
    }
    SECTION("a pause") {
        referee.match.wait_until(Referee::instant(200'000));
        referee.epoch = Epoch{2};
        referee.run_to(1200);
    }
    SECTION("a map change") {
        referee.epoch = Epoch{2};
        referee.close_tick(0, 1010);
        expected = "old_epoch";
    }
    SECTION("no host") {
        referee.match.apply(Referee::instant(40'000), Leave{PlayerId::host});
        expected = "no_pose";
    }
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == expected);
    CHECK(referee.match.next_deadline() == Instant::max());
}

TEST_CASE("live attacks beyond the game's limit, or one player's half of it, are refused by name") {
    Game game = armed_game();
    game.rules.max_live_attacks = 2;
    game.rules.time.reconnect = {};
    Referee referee(game);
    referee.run_to(1000);
    referee.submit(referee.attack(910, 980, rocket));
    CHECK(referee.word_on(referee.attack(910, 980, rocket)) == "too_many_live");
    referee.submit(referee.attack(910, 980, rocket), PlayerId::host);
    CHECK(referee.word_on(referee.attack(910, 980, rocket), PlayerId::host) == "too_many_live");
    referee.run_to(1005);
    CHECK(referee.verdicts.size() == 2);
}

TEST_CASE("a swing waits for its player's commitments, so a steer that is on its way still counts") {
    Referee referee;
    referee.direct = [](int, std::vector<Pose>& poses) { place(poses[1], {0, 0, -1}); };
    referee.run_to(1000);
    referee.commit(900, 970);
    const Attack swing = referee.attack(910, 980, sword);
    referee.submit(swing);
    referee.run_to(1050);

    SECTION("unsteered, it misses what is behind") {
        referee.commit(960, 1030);
        referee.run_to(1200);
        CHECK(referee.verdicts.empty());
        referee.commit(1110, 1180);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(Referee::word(referee.verdicts[0]) == "miss");
        CHECK_FALSE(referee.verdicts[0].head.inexact);
    }
    SECTION("steered round, it hits") {
        referee.submit(steer(referee, swing, 945, {0.1, 0, -1}));
        referee.commit(960, 1030);
        referee.run_to(1200);
        referee.commit(1110, 1180);
        REQUIRE(referee.verdicts.size() == 2);
        CHECK(referee.verdicts[0].head.outcome == Outcome::pending);
        CHECK(referee.verdicts[0].contacts[0].contact.entity == EntityId{2});
        CHECK(Referee::word(referee.verdicts[1]) == "hit");
        CHECK_FALSE(referee.verdicts[1].head.inexact);
    }
    SECTION("a steer out of reach ends it") {
        Steer turn = steer(referee, swing, 945, {0, 0, 1});
        turn.update.aim = aim_of({0, head_height_m, -2}, {0, 0, 1});
        CHECK(referee.final_word_on(turn) == "origin_too_far");
        CHECK(referee.verdicts[0].head.number == swing.number);
    }
    SECTION("so does one out of a stale pose's reach") {
        referee.direct = [](int, std::vector<Pose>& poses) { poses[0].head.flags = pose_flags::stale; };
        referee.run_to(1080);
        Steer turn = steer(referee, swing, 1015, {0, 0, 1});
        turn.update.aim = aim_of({0, head_height_m, -20}, {0, 0, 1});
        CHECK(referee.final_word_on(turn) == "no_pose");
    }
    SECTION("silence holds it back for the cap and no longer") {
        referee.run_to(1350);
        CHECK(referee.verdicts.empty());
        referee.run_to(1360);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(referee.verdicts[0].head.inexact);
        // Its steers may have been lost, and then it is not the swing that its player saw.
        CHECK(referee.verdicts[0].head.clamped);
    }
    SECTION("a steer held back for hindsight is clamped") {
        referee.run_to(1190);
        referee.submit(steer(referee, swing, 945, {0.1, 0, -1}));
        referee.commit(1120, 1190);
        REQUIRE_FALSE(referee.verdicts.empty());
        CHECK(referee.verdicts.back().head.clamped);
    }
}

TEST_CASE("a steer that is clamped past the end of its swing, within one tick, flags the swing") {
    Referee referee;
    referee.run_to(1000);
    referee.commit(900, 970);
    const Attack swing = referee.attack(914, 980, sword);
    referee.submit(swing);
    // The swing ends at 1114, and the rewind reaches back to 1116.
    referee.run_to(1266);
    referee.submit(steer(referee, swing, 1112, {0.1, 0, -1}));
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(referee.verdicts[0].head.clamped);
}

TEST_CASE("a projectile fired after the host was lost is refused, until a tick closes again") {
    Referee referee;
    referee.run_to(1000);
    referee.match.apply(Referee::instant(1000), Leave{PlayerId::host});
    CHECK(referee.rule(referee.attack(950, 990, rocket)).head.outcome == Outcome::refused);
    referee.run_to(1010);
    CHECK(referee.final_word_on(referee.attack(960, 1000, rocket)) == "hit");
}
