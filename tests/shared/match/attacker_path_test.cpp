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
    CHECK(referee.final_word_on(attack) == word);
}

TEST_CASE("the tolerance around the attacker's path depends on neither its round trip nor its vehicle") {
    Game game = armed_game();
    game.rigs[door_rig].limits.speed_mps = 20;
    const bool rides = GENERATE(false, true);
    Referee referee(game);
    referee.rtt = Millis(GENERATE(0, 40, 5000));
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        place(poses[0], {0, 0, 0.005 * (ms - 1000)});
        poses.push_back(pose_of(referee.game, 3, door_rig, {{0, -5, 0}}));
        if (rides) poses[0].head.parent = EntityId{3};
    };
    referee.run_to(1000);
    // The path runs from z -0.45 at the view time to z 0.25, 50 ms after the arrival.
    const auto [x, z, word] = GENERATE(table<double, double, std::string>({{0.49, -0.2, "miss"},
                                                                           {0.51, -0.2, "origin_too_far"},
                                                                           {0, -0.94, "hit"},
                                                                           {0, -0.96, "origin_too_far"},
                                                                           {0, 0.74, "hit"},
                                                                           {0, 0.76, "origin_too_far"}}));
    Attack attack = referee.attack(910, 980);
    attack.aim = aim_of({x, head_height_m, z}, {0, 0, 1});
    CHECK(referee.final_word_on(attack) == word);
}

TEST_CASE("the path does not join the two ends of a teleport") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        place(poses[0], {ms < 950 ? -10 : 10, 0, 0});
        poses[0].head.discontinuity = ms < 950 ? 0 : 1;
    };
    referee.run_to(1000);
    CHECK(referee.final_word_on(referee.attack(910, 980)) == "origin_too_far");
}

TEST_CASE("a player who has not heard of its teleport or its death runs on, even round a corner") {
    // The wall ends at x 5. The last sample at the old place is 250 ms before the end of the path: a run
    // of 2.5 m.
    Referee referee(walled_game(0.3));
    referee.rtt = Millis(200);
    const int fate = GENERATE(0, 1, 2);
    referee.direct = [fate](int ms, std::vector<Pose>& poses) {
        place(poses[0], {ms > 800 && fate != 1 ? -30 : 4.7, 0, 0});
        if (ms > 800 && fate == 0) poses[0].head.discontinuity = 1;
        if (ms > 800 && fate == 1) poses[0].head.flags = pose_flags::dead;
        if (ms > 800 && fate == 2) poses[0].head.life = 1;
    };
    referee.run_to(1000);
    const auto [x, z, word] = GENERATE(table<double, double, std::string>({{4.7, -2.9, "miss"},
                                                                           {4.7, -3.1, "origin_too_far"},
                                                                           {4.7, 0.7, "miss"},
                                                                           {3, 0.7, "origin_behind_wall"}}));
    Attack attack = referee.attack(760, 800);
    attack.aim = aim_of({x, head_height_m, z}, {0, 1, 0});
    const std::string said = referee.final_word_on(attack);
    // The new life is tried first, and its reason is the one given.
    CHECK(said == (fate == 2 && word != "miss" ? "origin_too_far" : word));
}

TEST_CASE("a player can have run on after its teleport for its round trip and 110 ms, however old its view") {
    Referee referee;
    referee.rtt = Millis(GENERATE(20, 100));
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        if (ms <= 600) return;
        place(poses[0], {-30, 0, 0});
        poses[0].head.discontinuity = 1;
    };
    referee.run_to(1000);
    const double bound_m = 0.5 + 10 * (std::chrono::duration<double>(referee.rtt).count() + 0.11);
    const auto word_from = [&](double x) {
        Attack attack = referee.attack(590, 1000);
        attack.aim = aim_of({x, head_height_m, 0}, {0, 1, 0});
        return referee.final_word_on(attack);
    };
    const auto [beyond_m, word] =
        GENERATE(table<double, std::string>({{-0.02, "miss"}, {0.02, "no_pose"}, {5, "origin_too_far"}}));
    CHECK(word_from(bound_m + beyond_m) == word);
}

TEST_CASE("an origin that a wall hides from the nearest point of the path may be seen from another") {
    // The wall ends at x 5. The path comes from beside that end, or from behind the wall.
    Referee referee(walled_game(0.1));
    const auto [last_x, word] =
        GENERATE(table<double, std::string>({{5.25, "miss"}, {4.95, "origin_behind_wall"}}));
    referee.direct = [x = last_x](int ms, std::vector<Pose>& poses) {
        place(poses[0], {ms < 950 ? x : 4.9, 0, 0.05});
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 980);
    attack.aim = aim_of({4.9, head_height_m, 0.35}, {0, 1, 0});
    CHECK(referee.final_word_on(attack) == word);
}

TEST_CASE(
    "a passenger who has not heard that it was put off its vehicle attacks from the seat that it draws") {
    Referee referee;
    referee.rtt = Millis(200);
    referee.direct = [&](int ms, std::vector<Pose>& poses) {
        const Vec3 car{0.03 * (ms - 800), 0, 0};
        poses.push_back(pose_of(referee.game, 3, door_rig, {car - Vec3(0, 5, 0)}));
        place(poses[0], ms < 990 ? car : Vec3(-30, 0, 0));
        poses[0].head.parent = ms < 990 ? EntityId{3} : EntityId::none;
        poses[0].head.discontinuity = ms < 990 ? 0 : 1;
        // It was seated after its view time, so its path in the world never passes its origin.
        if (ms < 850) poses.erase(poses.begin());
    };
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(800, 900)) == "hit");
}

TEST_CASE("a head that an animation puts into a wall does not put the camera behind it") {
    Referee referee(walled_game(-0.32));
    referee.direct = [&](int, std::vector<Pose>& poses) {
        const Vec3 leaning{0, head_height_m, -0.34};
        poses[0] = pose_of(referee.game, 1, poses[0].head.rig, {}, {{{leaning, leaning}}});
    };
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(910, 980)) == "hit");
}

TEST_CASE("an attacker that appeared after its view time has its team") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        poses[0].head.team = poses[1].head.team = 1;
        if (ms < 950) poses.erase(poses.begin());
    };
    referee.run_to(1000);
    const PlayerId sender = GENERATE(values({first_player, PlayerId::host}));
    CHECK(referee.word_on(referee.attack(910, 980), sender) == "miss");
}

TEST_CASE("the host's attack for a body that has left still spares its team") {
    Referee referee;
    referee.direct = [](int ms, std::vector<Pose>& poses) {
        poses[0].head.team = poses[1].head.team = 1;
        if (ms > 500) poses.erase(poses.begin());
    };
    const int now_ms = GENERATE(600, 20'000);
    referee.run_to(now_ms);
    CHECK(referee.word_on(referee.attack(now_ms, now_ms), PlayerId::host) == "miss");
    Attack by_nobody = referee.attack(now_ms, now_ms);
    by_nobody.attacker = EntityId{77};
    CHECK(referee.word_on(by_nobody, PlayerId::host) == "hit");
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
    CHECK(referee.final_word_on(attack) == word);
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
    CHECK(referee.final_word_on(referee.attack(1010, 1080)) == "origin_too_far");
}

TEST_CASE("a player attacks only as a body that it owns, that is there and that holds the weapon") {
    Referee referee;
    referee.match.apply(Instant{}, Join{first_player, {{1, 1}, {7, 1}}});
    referee.direct = [](int, std::vector<Pose>& poses) { poses[0].head.weapons = 1 << sword; };
    referee.run_to(1000);
    CHECK(referee.word_on(referee.attack(910, 980), second_player) == "not_owner");
    CHECK(referee.word_on(referee.attack(910, 980), PlayerId{9}) == "not_owner");
    CHECK(referee.final_word_on(referee.attack(910, 980)) == "weapon_not_held");
    Attack ghost = referee.attack(910, 980);
    ghost.attacker = EntityId{7};
    CHECK(referee.final_word_on(ghost) == "no_attacker");
    CHECK(referee.word_on(referee.attack(500, 500), PlayerId::host) == "hit");
}

TEST_CASE("a weapon that a player drew before it heard of its respawn counts in the life that it fired in") {
    Referee referee;
    referee.rtt = Millis(200);
    // The old life ends at 800 ms, and the player can be unaware of that for 310 ms.
    const auto [has_died, drawn_ms, is_judged] =
        GENERATE(table<bool, int, bool>({{false, 900, true}, {true, 900, false}, {false, 9000, false}}));
    referee.direct = [died = has_died, drawn = drawn_ms](int ms, std::vector<Pose>& poses) {
        if (ms < drawn) poses[0].head.weapons = 1 << sword;
        if (died && ms > 780 && ms <= 800) poses[0].head.flags = pose_flags::dead;
        if (ms <= 800) return;
        place(poses[0], {-30, 0, 0});
        poses[0].head.life = 1;
    };
    referee.run_to(950);
    CHECK((referee.final_word_on(referee.attack(740, 770)) == "hit") == is_judged);
}

TEST_CASE("a player whose pose is stale may attack from as far as it could have run, and is never blamed") {
    Referee referee;
    referee.match.apply(Instant{},
                        Join{.player = first_player, .entities = {{1, 1}}, .pose_delay = Millis(40)});
    const auto [stale_after_ms, origin_x, word] =
        GENERATE(table<int, double, std::string>({{2000, 3, "origin_too_far"},
                                                  {700, 3, "miss"},
                                                  {700, 5.5, "no_pose"},
                                                  {0, 5, "miss"},
                                                  {0, 7, "no_pose"}}));
    referee.direct = [after = stale_after_ms](int ms, std::vector<Pose>& poses) {
        if (ms > after) poses[0].head.flags = pose_flags::stale;
    };
    referee.run_to(1000);
    Attack attack = referee.attack(910, 1000);
    attack.aim = aim_of({origin_x, head_height_m, 0}, {0, 0, 1});
    CHECK(referee.final_word_on(attack) == word);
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
    CHECK(referee.final_word_on(attack) == "no_pose");
}

TEST_CASE("an owner's attack waits for the new life whose first poses were lost, but not for ever") {
    Referee referee;
    referee.match.apply(Instant{},
                        Join{.player = first_player, .entities = {{1, 1}}, .pose_delay = Millis(40)});
    const auto [shown_ms, word] = GENERATE(table<int, std::string>({{1200, "hit"}, {9000, "dead"}}));
    referee.direct = [shown = shown_ms](int ms, std::vector<Pose>& poses) {
        if (ms < shown) poses[0].head.flags = pose_flags::dead | pose_flags::stale;
        if (ms >= shown) poses[0].head.life = 1;
    };
    referee.run_to(1000);
    referee.submit(referee.attack(910, 1000));
    referee.run_to(1600);
    REQUIRE(referee.verdicts.size() == 1);
    CHECK(Referee::word(referee.verdicts[0]) == word);
}
