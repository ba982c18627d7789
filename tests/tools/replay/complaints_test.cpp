// The complaints that reach support: "my shot hit", "that was not a miss", "I was behind cover", "I dodged".

#include "tests/tools/replay/told.hpp"
#include "tools/replay/attack_query.hpp"
#include "tools/replay/export.hpp"
#include "tools/replay/finding.hpp"
#include "tools/replay/player_summary.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a headshot that a clamp turns into a miss is told as a hit on the attacker's screen") {
    Studio studio;
    studio.direct = crossing_at(690);
    studio.run_to(1000);
    SECTION("by the cap") {
        studio.rtt = Millis(260);
        studio.submit(studio.attack(690, 980));
        // In the 60 ms that are lost the head moves 300 mm, and its radius is 100 mm.
        const AttackRecord record = expect(
            studio,
            {"On the attacker's screen player 1's rifle hit player 2 in the head, but on the server it "
             "missed "
             "player 2 by 200 mm, because that screen was 310.0 ms behind the server, and the game makes up "
             "for 250.0 ms at most.\n",
             "nobody is allowed more than 250.0 ms (max_rewind_ms)"});
        CHECK_THAT(
            json_line(record, {studio.game, studio.game}),
            ContainsSubstring(R"("clamp_cause":"rewind_cap","screen_outcome":"hit","screen_victim":2)"));
    }
    SECTION("by the player's ping") {
        studio.submit(studio.attack(690, 980));
        expect(studio, {"missed player 2 by 700 mm", "ping accounts for only 150.0 ms",
                        "rewind of 310.0 ms, but this player is allowed 150.0 ms"});
    }
    SECTION("without lag compensation") {
        studio.match.apply(Instant{}, Join{.player = first_player, .entities = {{1, 1}}, .rewind = false});
        studio.submit(studio.attack(690, 980));
        expect(studio, {"hit player 2 in the head, but", "because lag compensation is off for this player"});
    }
    SECTION("a rocket, which is followed on the screen after its own verdict or before it") {
        // It needs 198 ms to reach the head's surface.
        studio.direct = crossing_at(1000);
        studio.run_to(1010);
        studio.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {ms <= 1020 ? 0.0 : 3.0, 0, 10});
        };
        studio.submit(studio.attack(810, 1000, rocket));
        studio.run_to(7000);
        expect(studio,
               {"On the attacker's screen player 1's rocket hit player 2 in the head, but on the server it",
                "Verdict: miss (clamped)"});
    }
}

TEST_CASE("a clamp for an old sample names that sample, and no limit that was kept") {
    Studio studio;
    studio.run_to(1000);
    Attack attack = studio.attack(900, 980);
    attack.view.overrides = {{EntityId{2}, {8, 0}}};
    studio.submit(attack);
    const AttackRecord record = expect(
        studio, {"a rewind of 100.0 ms, and that time was used",
                 "drew body 2 from a sample that was 180.0 ms old, and this player is allowed 150.0 ms",
                 "it hit on the attacker's screen too"});
    CHECK_THAT(told(record, studio.game), !ContainsSubstring("later than what"));
}

TEST_CASE("a refused attack is told with its result on the attacker's screen") {
    Studio studio;
    studio.run_to(2000);
    SECTION("a shot") {
        studio.submit(studio.attack(1900, 1950));
        studio.submit(studio.attack(1910, 1980));
        expect(studio, {"On the attacker's screen player 1's rifle hit player 2 in the head, but it was "
                        "refused because the "
                        "weapon was not ready again yet.\n"});
    }
    SECTION("a rocket that had yet to land") {
        Attack attack = studio.attack(1990, 2000, rocket);
        attack.attacker = EntityId{3};
        attack.aim = aim_of({0, head_height_m, 5}, {0, 0, 1});
        studio.submit(attack);
        studio.run_to(2500);
        expect(studio, {"refused: not_owner", "it reached the capsule \"head\" of body 2 after 98.0 ms"});
    }
    SECTION("a view that the history has lost") {
        studio.submit(studio.attack(100, 1980));
        expect(studio, {"Player 1's rifle was refused because it reached the server too late.\n",
                        "screen is not known"});
    }
}

TEST_CASE("a shot that passes its target and then meets a wall is a near miss") {
    const auto [wall_z, finding, words] = GENERATE(table<double, Finding, const char*>(
        {{25, Finding::near_miss, "Player 1's rifle missed player 2 by 61 mm"},
         {5, Finding::blocked, "was stopped by a wall before it reached player 2"}}));
    Studio studio(walled_game(wall_z));
    studio.direct = target_at({0.161, 0, 10});
    studio.run_to(1000);
    studio.submit(studio.attack(905, 980));
    const AttackRecord record = expect(studio, {words, "Verdict: blocked: wall"});
    CHECK(finding_of(record) == finding);
    CHECK_THAT(csv_row(record, {studio.game, studio.game}),
               ContainsSubstring('"' + std::string(name(finding)) + "\",2,2,"));
}

TEST_CASE("the target is the player who was aimed at, not what lay between") {
    Studio studio;
    const bool is_door = GENERATE(true, false);
    studio.direct = [&](int, std::vector<Pose>& poses) {
        place(poses[1], {is_door ? 0 : 0.15, 0, 10});
        poses.push_back(pose_of(studio.game, 3, is_door ? door_rig : head_rig, {{0, 0, 5}}));
        poses[0].head.team = 1;
        poses[2].head.team = is_door ? 0 : 1;
        // This one is nearer to the muzzle than the target is to the door.
        poses.push_back(head_at(studio.game, 4, {0.9, 0, 1}));
    };
    studio.run_to(1000);
    studio.submit(studio.attack(905, 980));
    const AttackRecord record =
        expect(studio, {is_door ? "was stopped by body 3 (door) before it reached player 2"
                                : "went through body 3 (head), a team-mate, and missed player 2 by 50 mm",
                        "body 2 has the rig \"head\" and belongs to player 2"});
    CHECK(target_of(record) == EntityId{2});
}

TEST_CASE("a shot into the floor says so") {
    Game game = armed_game();
    LevelShapes shapes;
    shapes.boxes.push_back({{{0, -1, 0}, {}, {20, 1, 20}}, stone});
    game.level = *Level::from(shapes);
    Studio studio(game);
    studio.run_to(1000);
    Attack attack = studio.attack(905, 980);
    attack.aim = aim_of({0, head_height_m, 0}, {0, -1, -1});
    studio.submit(attack);
    CHECK(finding_of(expect(studio, {"Player 1's rifle hit nobody", "stopped by the floor (stone)"})) ==
          Finding::miss);
}

TEST_CASE("a victim is told whether it had taken cover, dodged or blocked, and since when") {
    Game game = armed_game();
    // Seen from the origin, it hides all that lies beyond x 0.2 at z 10.
    LevelShapes shapes;
    shapes.boxes.push_back({{{2.1, 2, 5}, {}, {2, 2, 0.001}}, stone});
    game.level = *Level::from(shapes);
    game.weapons[sword].kind =
        MeleeWeapon{.tip_m = 10.5, .from_degrees = -1, .to_degrees = 0.4, .duration = Millis(20)};
    Studio studio(game);
    const auto play = [&](std::uint8_t weapon = rifle) {
        studio.run_to(1000);
        studio.submit(studio.attack(900, 980, weapon));
        studio.run_to(1500);
    };
    const auto flagged_from = [](int from_ms, std::uint16_t flag) {
        return [=](int ms, std::vector<Pose>& poses) { poses[1].head.flags = ms >= from_ms ? flag : 0; };
    };
    SECTION("none of them") {
        play();
        expect(studio,
               {"counts at 0.900 s, the moment that the attacker saw. By 1.000 s, when the server ruled",
                "Cover: no.", "Dodge: no. Player 2 was not invulnerable, and had not moved", "Block: no."});
    }
    SECTION("cover") {
        // The head's near edge passes x 0.2 between 960 and 970 ms.
        studio.direct = crossing_at(905);
        play();
        expect(studio, {"Cover: too late. Player 2 had been out of sight of where the attack came from since "
                        "0.970 s, 70.0 ms after",
                        "had moved 500 mm", "; player 2 reached cover too late, 70.0 ms after the hit.\n"});
    }
    SECTION("cover for its middle, but not its edge") {
        studio.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {ms > 900 ? 0.25 : 0, 0, 10});
        };
        play();
        expect(studio, {"Cover: no."});
    }
    SECTION("a roll") {
        studio.direct = flagged_from(940, pose_flags::invulnerable);
        play();
        expect(studio, {"Dodge: too late. Player 2 had been invulnerable since 0.940 s, 40.0 ms after",
                        "; player 2 dodged too late, 40.0 ms after the hit.\n"});
    }
    SECTION("a roll after the ruling, which its own screen showed before the hit came") {
        studio.direct = flagged_from(1100, pose_flags::invulnerable);
        play();
        expect(studio, {"Dodge: too late. Player 2 was not yet invulnerable, and was so only from 1.100 s, "
                        "200.0 ms after"});
    }
    SECTION("a roll long after") {
        studio.direct = flagged_from(1260, pose_flags::invulnerable);
        play();
        expect(studio, {"Dodge: no."});
    }
    SECTION("cover after the ruling") {
        studio.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {ms >= 1050 ? 0.5 : 0, 0, 10});
        };
        play();
        expect(studio,
               {"; player 2 reached cover too late, 150.0 ms after the hit.\n", "was so only from 1.050 s"});
    }
    SECTION("a teleport, which is no run for cover") {
        studio.direct = [](int ms, std::vector<Pose>& poses) {
            place(poses[1], {ms >= 950 ? 3.0 : 0, 0, 10});
            poses[1].head.discontinuity = ms >= 950 ? 1 : 0;
        };
        play();
        expect(studio, {"as the attacker saw it.\n", "had teleported 3.00 m"});
    }
    SECTION("a guard against a bullet") {
        studio.direct = flagged_from(500, pose_flags::blocking);
        play();
        expect(studio, {"had been guarding since 0.500 s, but a guard stops only swings"});
    }
    SECTION("a late guard") {
        studio.direct = flagged_from(960, pose_flags::blocking);
        play(sword);
        expect(studio, {"Block: too late. Player 2 had been guarding since 0.960 s"});
    }
    SECTION("a guard that faces away") {
        studio.direct = flagged_from(500, pose_flags::blocking);
        play(sword);
        expect(studio, {"Block: it did not help.", "more than 70 degrees aside"});
    }
}

TEST_CASE("attacks are found by player, victim, weapon, time and kind") {
    // 2026-03-01 23:59:58 UTC.
    constexpr std::uint64_t began = 1'772'409'598;
    Studio studio(armed_game(), {.began_unix_s = began});
    studio.run_to(1000);
    studio.submit(studio.attack(900, 980));
    studio.submit(studio.attack(910, 990, pistol));
    studio.run_to(3500);
    studio.answer(3100, 3480);
    const std::vector<AttackRecord> records = records_of(studio.finish());
    const auto found = [&](const AttackQuery& query) {
        std::string indexes;
        for (const AttackRecord& record : records) {
            if (query.matches(record, studio.game)) indexes += std::to_string(record.index);
        }
        return indexes;
    };
    CHECK(found({}) == "123");
    CHECK(found({.player = "2"}) == "3");
    CHECK(found({.victim = "2"}) == "12");
    CHECK(found({.victim = "2", .traits = {"hit"}}) == "1");
    CHECK(found({.victim_body = EntityId{1}}) == "3");
    CHECK(found({.weapon = pistol}) == "2");
    CHECK(found({.traits = {"refused"}}) == "2");
    CHECK(found({.traits = {"clamped", "hit"}}) == "3");
    CHECK(found({.from = *parse_time("1.5", began)}) == "3");
    CHECK(found({.to = *parse_time("23:59:59", began)}) == "12");
    CHECK(found({.from = *parse_time("00:00", began)}) == "3");
    CHECK(found({.from = *parse_time("2026-03-02T00:00:02Z", began)}).empty());
    expect(records[2], studio.game, {"at 3.500 s (2026-03-02 00:00:01 UTC)"});

    for (const char* text :
         {"", "soon", "-1", "24:00", "1:30", "12:60", "2026-02-30T10:00", "2026-03-01", "nan"}) {
        CHECK_FALSE(parse_time(text, began));
    }
    CHECK_THAT(parse_time("18:04", 0).error().message, ContainsSubstring("has no date"));
}

TEST_CASE("a player's summary tells a bad link from a cheat") {
    Studio studio;
    studio.run_to(1000);
    studio.submit(studio.attack(905, 980));
    studio.run_to(6000);
    studio.rtt = Millis(200);
    studio.submit(studio.attack(5000, 5500));
    Attack lossy = studio.attack(5705, 5980);
    lossy.view.placement = {2, 1};
    studio.submit(lossy);
    studio.rtt = Millis(40);
    studio.answer(5900, 5980);
    studio.answer(5910, 5990);
    PlayerSummary summary(studio.game);
    for (const AttackRecord& record : records_of(studio.finish())) {
        summary.add(record);
    }
    const std::vector<PlayerReport> reports = summary.reports();
    REQUIRE(reports.size() == 2);
    CHECK(reports[0].periods ==
          TextRows{{"0 to 5 s", "1", "1", "40", "40", "40", "0", "0", "0", "0", "0"},
                   {"5 to 10 s", "2", "1", "200", "200", "200", "1", "1", "1", "0", "0"}});
    CHECK(reports[0].notes ==
          std::vector<std::string>{"Clamped: 1 rewind_cap.",
                                   "Refused, as a slow or lossy link can cause: 1 view_too_old."});
    CHECK(reports[1].total ==
          std::vector<std::string>{"Player 2", "2", "1", "40", "40", "40", "0", "0", "1", "0", "0"});
    CHECK_THAT(reports[1].notes.at(0), ContainsSubstring("to a cheat more than to the link: 1 cooldown."));
}
