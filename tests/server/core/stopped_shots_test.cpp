#include "server/core/stopped_shots.hpp"

#include "tests/support/match_network.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a shot that ends in a wall is a near miss, a miss or blocked, by where its target was") {
    // The head's radius is 0.1 m, and the wall is at z 12.
    const auto [root, team, expected] =
        GENERATE(table<Vec3, int, std::string>({{{0.161, 0, 10}, 0, "near_miss"},
                                                {{0.59, 0, 10}, 0, "near_miss"},
                                                {{0.61, 0, 10}, 0, "miss"},
                                                {{0.161, 0, 10}, 1, "miss"},
                                                {{0, 0, 14}, 0, "blocked"},
                                                {{0.3, 0, 14}, 0, "blocked"},
                                                {{2, 0, 14}, 0, "miss"},
                                                {{0, 0, 10}, 0, "not stopped"}}));
    Referee referee(walled_game(12));
    referee.direct = [root = root, team = team](int, std::vector<Pose>& poses) {
        place(poses[1], root);
        poses[0].head.team = poses[1].head.team = static_cast<std::uint8_t>(team);
    };
    referee.run_to(1000);
    const Attack attack = referee.attack(905, 980);
    Verdict verdict = referee.rule(attack);
    verdict.launch = attack.aim;
    const auto shot = StoppedShots().take(verdict, referee.game, referee.match.history());
    CHECK((shot ? name(*shot) : "not stopped") == expected);
}

TEST_CASE("a shard counts the shots that walls stop") {
    Network network(walled_game(15));
    network.join(network.claims(Role::host));
    Peer& player = network.join(network.claims(Role::player, 1));
    network.run(1500);
    network.shoot(player, 2);
    network.run(300);
    CHECK(network.shard->counts().stopped_shots == std::array<std::uint64_t, stopped_shot_count>{0, 0, 1});
}
