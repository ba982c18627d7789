#include "tests/support/dice.hpp"
#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// The target crosses x 0 at this time, at 5 m/s.
auto crossing_at(int crossing_ms) {
    return [=](int ms, std::vector<Pose>& poses) { place(poses[1], {(ms - crossing_ms) * 0.005, 0, 10}); };
}

Game walled_game(double wall_z) {
    Game game = armed_game();
    LevelShapes shapes;
    shapes.boxes.push_back({{{0, 2, wall_z + 0.01}, {}, {5, 2, 0.01}}, stone});
    game.level = *Level::from(shapes);
    return game;
}

Attack steer(Referee& referee, const Attack& swing, double view_ms, const Vec3& direction) {
    Attack update = referee.attack(view_ms, view_ms + 50, sword);
    update.steers = swing.number;
    update.view.placement = {.absent = true};
    update.aim = aim_of({0, head_height_m, 0}, direction);
    return update;
}

}  // namespace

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

TEST_CASE("an attack whose tick has not closed waits for it, in order, and then gets no_pose") {
    Referee in_order;
    in_order.direct = crossing_at(1005);
    in_order.run_to(1010);
    const Verdict expected = in_order.rule(in_order.attack(1005, 1005));

    Referee referee;
    referee.direct = crossing_at(1005);
    referee.run_to(1002);
    referee.submit(referee.attack(1005, 1005));
    referee.submit(referee.attack(1005, 1005, rocket));
    CHECK(referee.verdicts.empty());

    SECTION("the tick lands 8 ms later") {
        referee.run_to(1010);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(referee.verdicts[0] == expected);
    }
    SECTION("it never lands") {
        CHECK(referee.match.next_deadline() == Referee::instant(1052));
        referee.match.wait(Referee::instant(1051.9));
        CHECK(referee.verdicts.empty());
        referee.match.wait(Referee::instant(1052));
        REQUIRE(referee.verdicts.size() == 2);
        CHECK(Referee::word(referee.verdicts[0]) == "no_pose");
        CHECK(referee.verdicts[0].head.number == 1);
        CHECK(Referee::word(referee.verdicts[1]) == "no_pose");
    }
    SECTION("past 32 waiting, the next is refused") {
        for (int i = 0; i < 30; ++i) {
            referee.submit(referee.attack(1005, 1005, rocket));
        }
        CHECK(referee.word_on(referee.attack(1005, 1005, rocket)) == "too_many_parked");
    }
    SECTION("its player leaves") {
        referee.match.apply(Referee::instant(1003), Leave{first_player});
        CHECK(referee.verdicts.size() == 2);
        referee.run_to(1100);
        CHECK(referee.verdicts.size() == 2);
    }
}

TEST_CASE("a view from before the player's commitments is refused") {
    Referee referee;
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(905, 980)) == "hit");
    referee.run_to(1200);
    referee.commit(1100, 1170);
    referee.commit(1000, 1180);  // Below the floor, so it is ignored.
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

TEST_CASE("cooldowns go by fire time and by group, and a resend counts once") {
    Referee referee;
    referee.rtt = Millis(200);
    referee.run_to(1000);
    const Attack first = referee.attack(780, 800);
    CHECK(referee.word_on(first) == "hit");
    CHECK(referee.word_on(referee.attack(880, 900)) == "hit");
    CHECK(referee.word_on(referee.attack(980, 1000)) == "hit");
    CHECK(referee.word_on(referee.attack(990, 1010)) == "cooldown");
    CHECK(referee.word_on(referee.attack(990, 1010, pistol)) == "cooldown");
    referee.submit(referee.attack(990, 1010, rocket));
    referee.submit(first);
    CHECK(referee.verdicts.size() == 5);
}

TEST_CASE("however a player dates its shots, a window T holds at most 1 + (T + 550 ms) / cooldown") {
    Dice dice(GENERATE(range(1, 6)));
    Referee referee;
    std::vector<double> accepted_at;
    double fire_ms = 0;
    for (double ms = 1000; ms < 20'000; ms += dice.between(0, 1) < 0.02 ? 700 : dice.between(0, 30)) {
        referee.run_to(ms);
        // The greediest dating: each shot as early as the rules let it be.
        for (int burst = 0; burst < 10; ++burst) {
            const double wanted_ms = std::max(fire_ms + 100, std::ceil(ms) - 500);
            referee.submit(referee.attack(std::min(wanted_ms, std::floor(ms / 10) * 10), wanted_ms));
            if (referee.verdicts.back().head.outcome == Outcome::refused) break;
            fire_ms = wanted_ms;
            accepted_at.push_back(ms);
        }
    }
    double most_excess = 0;
    for (std::size_t first = 0; first < accepted_at.size(); ++first) {
        for (std::size_t last = first; last < accepted_at.size(); ++last) {
            most_excess = std::max(most_excess, static_cast<double>(last - first) * 100 -
                                                    (accepted_at[last] - accepted_at[first]));
        }
    }
    CHECK(most_excess <= 550);
    CHECK(most_excess >= 500);
}

TEST_CASE("an origin far from the eye, or behind a wall, is refused with its own reason") {
    Referee referee(walled_game(0.3));
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    const auto [z, word] = GENERATE(
        table<double, std::string>({{9, "origin_too_far"}, {0.4, "origin_behind_wall"}, {0.2, "wall"}}));
    attack.aim = aim_of({0, head_height_m, z}, {0, 0, 1});
    CHECK(referee.word_on(attack) == word);
}

TEST_CASE("the origin's tolerance grows with the sample's age, the round trip and a vehicle's speed") {
    Game game = armed_game();
    game.rigs[door_rig].limits.speed_mps = 20;
    const bool rides = GENERATE(false, true);
    Referee referee(game);
    referee.direct = [&](int, std::vector<Pose>& poses) {
        poses.push_back(pose_of(referee.game, 3, door_rig, {{0, -5, 0}}));
        if (rides) poses[0].head.parent = EntityId{3};
    };
    referee.run_to(1000);
    const double tolerance_m = 0.5 + (rides ? 30 : 10) * (0.030 + 0.020);
    Attack attack = referee.attack(910, 1030);
    attack.aim = aim_of({tolerance_m + 0.01, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.word_on(attack) == "origin_too_far");
    attack.number = 2;
    attack.aim = aim_of({tolerance_m - 0.01, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.word_on(attack) == "miss");
}

TEST_CASE("a shut door hides an origin, unless the attacker saw it open or stands on it") {
    const auto [shut_from_ms, parent, word] = GENERATE(table<int, std::uint32_t, std::string>(
        {{0, 0, "origin_behind_wall"}, {950, 0, "hit"}, {0, 3, "hit"}}));
    Referee referee;
    referee.direct = [&referee, from = shut_from_ms, rides = parent](int ms, std::vector<Pose>& poses) {
        poses.push_back(pose_of(referee.game, 3, door_rig, {{ms >= from ? 0 : 5, 0, 0.2}}));
        poses[0].head.parent = EntityId{rides};
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.aim = aim_of({0, head_height_m, 0.4}, {0, 0, 1});
    CHECK(referee.word_on(attack) == word);
}

TEST_CASE("an attacker that the host has just teleported still attacks from where it drew itself") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms < 950) return;
        place(poses[0], {30, 0, 0});
        poses[0].head.discontinuity = 1;
    };
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(910, 980)) == "hit");
    referee.run_to(1100);
    CHECK(referee.word_on(referee.attack(1010, 1080)) == "origin_too_far");
}

TEST_CASE("a player attacks only as a body that it owns, that is there and that holds the weapon") {
    Referee referee;
    referee.match.apply(Instant{}, Join{first_player, {{1, 1}, {7, 1}}});
    referee.direct = [](int, std::vector<Pose>& poses) { poses[0].head.weapons = 1 << sword; };
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(910, 980), second_player) == "not_owner");
    CHECK(referee.word_on(referee.attack(910, 980), PlayerId{9}) == "not_owner");
    CHECK(referee.word_on(referee.attack(910, 980)) == "weapon_not_held");
    Attack ghost = referee.attack(910, 980);
    ghost.attacker = EntityId{7};
    CHECK(referee.word_on(ghost) == "no_attacker");
    CHECK(referee.word_on(referee.attack(500, 500), PlayerId::host) == "hit");
}

TEST_CASE("while the host is stalled the clock stops, and afterwards a new epoch resets the floors") {
    Referee referee;
    referee.run_to(1000);
    referee.commit(990, 1000);
    CHECK(referee.match.clock().now(Referee::instant(1700)) == referee.time(1100));
    referee.now_ms = 1300;
    const Attack during = referee.attack(1000, 1280);
    CHECK(referee.word_on(during) == "no_pose");

    const Attack from_before = referee.attack(1000, 1010);
    referee.epoch = Epoch{2};
    referee.next_tick_ms = GENERATE(1010, 0);
    referee.run_to(1050);
    CHECK(referee.word_on(from_before) == "old_epoch");
    CHECK(referee.word_on(referee.attack(960, 990)) == "hit");
}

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
        referee.match.wait(Referee::instant(20'000));
        referee.epoch = Epoch{2};
        referee.run_to(1200);
    }
    SECTION("a map change") {
        referee.epoch = Epoch{2};
        referee.close_tick(0, 1010);
        expected = "old_epoch";
    }
    SECTION("no host") {
        referee.match.wait(referee.match.next_deadline());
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
        Attack update = steer(referee, swing, 945, {0, 0, 1});
        update.aim = aim_of({0, head_height_m, -2}, {0, 0, 1});
        referee.submit(update);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(referee.verdicts[0].head.number == swing.number);
        CHECK(Referee::word(referee.verdicts[0]) == "origin_too_far");
    }
    SECTION("so does one out of a stale pose's reach") {
        referee.direct = [](int, std::vector<Pose>& poses) { poses[0].head.flags = pose_flags::stale; };
        referee.run_to(1080);
        Attack update = steer(referee, swing, 1015, {0, 0, 1});
        update.aim = aim_of({0, head_height_m, -20}, {0, 0, 1});
        referee.submit(update);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(Referee::word(referee.verdicts[0]) == "no_pose");
    }
    SECTION("silence holds it back for the cap and no longer") {
        referee.run_to(1350);
        CHECK(referee.verdicts.empty());
        referee.run_to(1360);
        REQUIRE(referee.verdicts.size() == 1);
        CHECK(referee.verdicts[0].head.inexact);
    }
    SECTION("a steer held back for hindsight is clamped") {
        referee.run_to(1190);
        referee.submit(steer(referee, swing, 945, {0.1, 0, -1}));
        referee.commit(1120, 1190);
        REQUIRE_FALSE(referee.verdicts.empty());
        CHECK(referee.verdicts.back().head.clamped);
    }
}

TEST_CASE("a claim is disputed when it is wrong, and changes nothing else") {
    const auto [victim, group, disputed] =
        GENERATE(table<std::uint32_t, std::uint8_t, bool>({{2, no_index, false},
                                                           {2, head_group, false},
                                                           {2, torso_group, true},
                                                           {3, no_index, true},
                                                           {0, no_index, true}}));
    Referee referee;
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.claim = Claim{EntityId{victim}, group};
    const Verdict verdict = referee.rule(attack);
    CHECK(verdict.head.outcome == Outcome::hit);
    CHECK(verdict.head.disputed == disputed);
}

TEST_CASE("a ruling with many contacts is split, and only its last part is final") {
    Game game = armed_game();
    std::get<RayWeapon>(game.weapons[rifle].kind).pellets = 30;
    Referee referee(game);
    referee.run_to(1000);
    referee.submit(referee.attack(910, 980));
    REQUIRE(referee.verdicts.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(referee.verdicts[i].contacts.size() == (i < 2 ? 12 : 6));
        CHECK(referee.verdicts[i].contacts[0].contact.pellet == 12 * i);
        CHECK(referee.verdicts[i].head.continued == (i < 2));
        CHECK(referee.verdicts[i].head.is_final() == (i == 2));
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

TEST_CASE("a relayed attack that arrived long after the last tick is not judged on that tick") {
    Referee referee;
    referee.run_to(1000);
    referee.match.apply(Referee::instant(1000),
                        Submit{first_player, referee.attack(2700, 2980), referee.time(3000), Millis(40)});
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == "no_pose");
}

TEST_CASE("a player whose pose is stale may attack from as far as it could have run, and is never blamed") {
    Referee referee;
    referee.match.apply(Instant{},
                        Join{.player = first_player, .entities = {{1, 1}}, .pose_delay = Millis(40)});
    const auto [stale_after_ms, origin_x, word] =
        GENERATE(table<int, double, std::string>({{1000, 3, "origin_too_far"},
                                                  {700, 3, "miss"},
                                                  {700, 5, "no_pose"},
                                                  {0, 5, "miss"},
                                                  {0, 7, "no_pose"}}));
    referee.direct = [after = stale_after_ms](int ms, std::vector<Pose>& poses) {
        if (ms > after) poses[0].head.flags = pose_flags::stale;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 1000);
    attack.aim = aim_of({origin_x, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.word_on(attack) == word);
}

TEST_CASE("a stale body that keeps moving earns no allowance for its origin") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        place(poses[0], {0.001 * (ms - 1000), 0, 0});
        poses[0].head.flags = pose_flags::stale;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 1000);
    attack.aim = aim_of({3, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.word_on(attack) == "no_pose");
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
