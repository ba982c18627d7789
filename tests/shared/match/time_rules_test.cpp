#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("an attack is judged where its target was drawn, after 30 days as at the start") {
    const std::int64_t first_tick =
        GENERATE(std::int64_t{0}, std::int64_t{30} * 86'400 * 100, (std::int64_t{1} << 32) - 100);
    Referee referee(armed_game(), first_tick);
    referee.direct = crossing_at(1005);
    referee.run_to(1100);
    const Verdict verdict = referee.rule(referee.attack(1005, 1080));
    CHECK(verdict.head.outcome == Outcome::hit);
    CHECK(verdict.head.used == referee.time(1005));
    CHECK_FALSE(verdict.head.clamped);
    CHECK(verdict.contacts[0].contact.distance_m == Approx(9.9).margin(1e-3));
    referee.run_to(1200);
    CHECK(referee.word_on(referee.attack(1105, 1180)) == "miss");
}

TEST_CASE("a view from before the player's commitments is refused") {
    Referee referee;
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(905, 980)) == "hit");
    referee.run_to(1200);
    referee.commit(1100, 1170);
    referee.commit(1000, 1170);  // Its view is below the floor, which stays.
    CHECK(referee.word_on(referee.attack(1010, 1180)) == "view_below_floor");
    CHECK(referee.word_on(referee.attack(1110, 1160)) == "fire_below_floor");
    CHECK(referee.word_on(referee.attack(1100, 1170)) == "hit");
}

TEST_CASE("each time rule refuses just past its limit and not at it") {
    Referee referee;
    referee.run_to(2000);
    SECTION("the future") {
        CHECK(referee.word_on(referee.attack(1950, 2050.1)) == "fire_in_future");
        CHECK(referee.word_on(referee.attack(1950, 2050)) == "hit");
    }
    SECTION("view after fire") {
        CHECK(referee.word_on(referee.attack(1950.1, 1950)) == "view_after_fire");
        CHECK(referee.word_on(referee.attack(1950, 1950)) == "hit");
    }
    SECTION("age") {
        CHECK(referee.word_on(referee.attack(1499.9, 1950)) == "view_too_old");
        CHECK(referee.word_on(referee.attack(1500, 1950)) == "hit");
    }
    SECTION("a pair and a hold") {
        Attack attack = referee.attack(1900, 1950);
        attack.view.overrides = {{EntityId{2}, {8, 8}}};
        CHECK(referee.word_on(attack) == "bad_view");
        attack = referee.attack(1990, 1990);
        attack.view.placement = {11, 0};
        CHECK(referee.word_on(attack) == "bad_view");
        attack = referee.attack(1990, 1990);
        attack.view.placement = {10, 0};
        attack.view.overrides = {{EntityId{2}, {14, 1}}};
        CHECK(referee.word_on(attack) == "hit");
    }
}

TEST_CASE("a rewind is clamped to the round trip's allowance, and never passes the cap") {
    const auto [rtt_ms, limit_ms] =
        GENERATE(table<int, int>({{40, 150}, {100, 210}, {340, 250}, {5000, 250}}));
    Referee referee;
    referee.rtt = Millis(rtt_ms);
    referee.direct = crossing_at(1000 - limit_ms);
    referee.run_to(1000);
    const Verdict verdict = referee.rule(referee.attack(600, 990));
    CHECK(verdict.head.clamped);
    CHECK(verdict.head.asked == referee.time(600));
    CHECK(referee.ms_of(verdict.head.used) == Approx(1000 - limit_ms));
    CHECK(verdict.head.outcome == Outcome::hit);
}

TEST_CASE("a player without rewind is judged at its arrival") {
    Referee referee;
    referee.match.apply(Instant{}, Join{.player = first_player, .entities = {{1, 1}}, .rewind = false});
    referee.direct = crossing_at(900);
    referee.run_to(1004);
    const Verdict verdict = referee.rule(referee.attack(900, 980));
    CHECK(verdict.head.outcome == Outcome::miss);
    CHECK(verdict.head.used == referee.time(1000));
}

TEST_CASE("holding a target buys no rewind beyond the allowance") {
    Referee referee;
    const int held_ms = GENERATE(850, 840);
    referee.direct = crossing_at(held_ms);
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.view.overrides = {{EntityId{2}, {static_cast<std::uint8_t>((910 - held_ms) / 10), 0}}};
    const Verdict verdict = referee.rule(attack);
    CHECK(verdict.head.clamped == (held_ms == 840));
    CHECK(verdict.head.outcome == (held_ms == 840 ? Outcome::miss : Outcome::hit));
}

TEST_CASE("a pair stretched back over a teleport counts as a hold") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms <= 800) return;
        place(poses[1], {50, 0, 10});
        poses[1].head.discontinuity = 1;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    if (GENERATE(true, false)) {
        attack.view.placement = {11, 1};
    } else {
        attack.view.overrides = {{EntityId{2}, {11, 1}}};
    }
    CHECK(referee.word_on(attack) == "miss");
}

TEST_CASE("a pair stretched back to before a body became invulnerable, or a door appeared, is clamped") {
    const bool has_door = GENERATE(false, true);
    Referee referee;
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        if (ms <= 800) return;
        if (has_door) poses.push_back(pose_of(referee.game, 3, door_rig, {{0, 0, 5}}));
        if (!has_door) poses[1].head.flags = pose_flags::invulnerable;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    if (GENERATE(true, false)) {
        attack.view.placement = {11, 1};
    } else {
        attack.view.overrides = {{EntityId{has_door ? 3U : 2U}, {11, 1}}};
    }
    CHECK(referee.word_on(attack) == (has_door ? "blocker" : "invulnerable"));
}

TEST_CASE("while the match is behind, an attack that is dated past its clock waits and is never blamed") {
    Referee referee;
    referee.run_to(1000);
    CHECK(referee.match.clock().now(Referee::instant(1700)) == referee.time(1100));
    referee.now_ms = 1300;
    referee.submit(referee.attack(1000, 1280));
    CHECK(referee.verdicts.empty());

    const bool catches_up = GENERATE(true, false);
    for (int ms = 1010; catches_up && ms <= 1310; ms += 10) {
        referee.close_tick(ms, 1310);
    }
    referee.match.wait_until(Referee::instant(1800));
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == (catches_up ? "hit" : "no_pose"));
}

TEST_CASE("an attack from before a stall is judged, and one from before a map change is not") {
    Referee referee;
    referee.run_to(1000);
    referee.commit(990, 1000);
    const Attack from_before = referee.attack(1000, 1010);
    referee.epoch = Epoch{2};
    const bool starts_over = GENERATE(false, true);
    if (starts_over) referee.next_tick_ms = 0;
    referee.run_to(1050);
    CHECK(referee.word_on(from_before) == (starts_over ? "old_epoch" : "hit"));
    // Either way the floors are reset, for a client that sets its clock back.
    referee.submit(referee.attack(1000, 1000, rocket));
    referee.run_to(1400);
    CHECK(Referee::word(referee.verdicts.back()) == "hit");
}

TEST_CASE("a stall is the reason for a refusal only if the attacker's clock ran on through it") {
    Referee referee;
    referee.run_to(1000);
    const Attack late = referee.attack(500, 1010), reversed = referee.attack(1020, 1010);
    const Attack ahead = referee.attack(1000, 2000);
    referee.epoch = Epoch{2};
    referee.run_to(1050);
    CHECK(referee.word_on(late) == "view_too_old");
    CHECK(referee.word_on(reversed) == "view_after_fire");
    CHECK(referee.word_on(ahead) == "old_epoch");
    CHECK(referee.word_on(referee.attack(1000, 2000)) == "fire_in_future");
}

TEST_CASE("a relayed attack that arrived long after the last tick is not judged on that tick") {
    Referee referee;
    referee.run_to(1000);
    referee.match.apply(Referee::instant(1000), Submit{FromPlayer{first_player, Millis(40)},
                                                       referee.attack(2700, 2980), referee.time(3000)});
    referee.match.wait_until(referee.match.next_deadline());
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == "no_pose");
}

TEST_CASE("a pair stretched back to before a body went stale is not clamped") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms > 800) poses[1].head.flags = pose_flags::stale;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.view.placement = {11, 1};
    CHECK(referee.word_on(attack) == "hit");
    CHECK_FALSE(referee.verdicts.back().head.clamped);
}
