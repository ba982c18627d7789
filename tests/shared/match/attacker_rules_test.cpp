#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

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
