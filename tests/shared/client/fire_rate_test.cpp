#include "tests/support/dice.hpp"
#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

Game game_with_cooldown(int ms) {
    Game game = default_rate_game();
    game.weapons[rifle].cooldown = Millis(ms);
    return game;
}

/// A shot of a player whose client has no Hantei code arrives now.
void relay(ListenServer& match, Relay relay = {first_player}) {
    relay.rtt = Millis(60);
    REQUIRE(match.host.attack({EntityId{1}, rifle, aim_of({0, head_height_m, 0}, {0, 0, 1})}, relay,
                              match.host_now()));
}

}  // namespace

TEST_CASE("a held trigger fires at the weapon's rate, whatever the frame rate") {
    const int cooldown_ms = GENERATE(20, 100);
    ListenServer match(game_with_cooldown(cooldown_ms));
    match.fps = GENERATE(20, 30, 31, 45, 60, 144);
    match.run_to(2);
    match.play(7, [&] {
        while (match.fire() != nullptr) {
        }
    });
    CHECK(match.words.size() == 1);
    CHECK(match.words["hit"] == Approx(5000.0 / cooldown_ms).margin(1).epsilon(0.012));
}

TEST_CASE("two held triggers keep both their rates") {
    Game game = game_with_cooldown(70);
    game.weapons[pistol].cooldown_group = 1;
    ListenServer match(game);
    match.fps = 30;
    match.run_to(2);
    match.play(9, [&] {
        match.fire(rifle);
        match.fire(pistol);
    });
    CHECK(match.words.size() == 1);
    CHECK(match.words["hit"] == Approx(100 + 70).margin(2));
}

TEST_CASE("after a rest a trigger gives one shot, and no burst") {
    ListenServer match(game_with_cooldown(20));
    match.run_to(2);
    CHECK(match.fire() != nullptr);
    match.run_to(3);
    CHECK(match.fire() != nullptr);
    CHECK(match.fire() == nullptr);
}

TEST_CASE("a cooldown outlasts a hitch, a pause and a slow host") {
    ListenServer match(game_with_cooldown(30'000));
    match.frame = [&] { match.fire(); };
    match.run_to(2);
    match.next_tick_at += GENERATE(0.0, 0.15, 40.0);
    match.pace = GENERATE(1.0, 0.9);
    match.run_to(match.next_tick_at + 3);
    CHECK(match.words == WordCounts{{"hit", 1}});
}

TEST_CASE("a respawn gives a fresh cooldown only to a weapon that asks") {
    Game game = game_with_cooldown(15'000);
    const bool resets = game.weapons[rifle].respawn_resets_cooldown = GENERATE(false, true);
    ListenServer match(game);
    match.direct = [](double time, std::vector<Pose>& poses) { poses[0].head.life = time > 3 ? 1 : 0; };
    match.play(5, [&] { match.fire(); });
    CHECK(match.words == WordCounts{{"hit", resets ? 2 : 1}});
}

TEST_CASE("a shot of a new life that no snapshot has shown yet starts that life's cooldown") {
    Game game = game_with_cooldown(15'000);
    game.weapons[rifle].respawn_resets_cooldown = true;
    ListenServer match(game, 0.12);
    match.direct = [](double time, std::vector<Pose>& poses) {
        if (time < 3) return;
        poses[0].head.life = 1;
        place(poses[0], {5, 0, 0});
    };
    match.run_to(3.01);
    match.play(5, [&] { match.fire({5, head_height_m, 0}, match.drawn_eye(2).value()); });
    CHECK(match.words == WordCounts{{"hit", 1}});
}

TEST_CASE("a new body under an old id does not inherit its cooldown") {
    ListenServer match(game_with_cooldown(15'000));
    match.direct = [](double time, std::vector<Pose>& poses) {
        if (time > 3 && time < 3.5) poses.erase(poses.begin());
    };
    match.play(5, [&] { match.drawn_eye(1) && match.fire(); });
    CHECK(match.words == WordCounts{{"hit", 2}});
}

TEST_CASE("a body that attacks before its client has drawn it keeps its cooldown") {
    Game game = game_with_cooldown(15'000);
    // Without a body, the player would have no sight of its target.
    game.rules.snapshots.relevance = RelevanceRule::everyone;
    ListenServer match(game, 0.12);
    match.direct = [](double time, std::vector<Pose>& poses) {
        if (time < 3) poses.erase(poses.begin());
    };
    match.run_to(2.95);
    match.play(5, [&] { match.fire({0, head_height_m, 0}, match.drawn_eye(2).value()); });
    CHECK(match.words == WordCounts{{"hit", 1}});
}

TEST_CASE("a client with no Hantei code loses no shot to jitter or to stamping on ticks") {
    Game game = default_rate_game();
    ListenServer match(game);
    REQUIRE(match.host.add_player(second_player, {{1, 1}}));
    const bool stamps = GENERATE(false, true);
    Dice dice(1);
    for (int shot = 0; shot < 50; ++shot) {
        const double fired = 1 + 0.1 * shot;
        const Tick next_tick{static_cast<std::int64_t>(std::ceil(fired * 64))};
        match.run_to(fired + 0.03 + dice.between(0, 0.03));
        relay(match, {second_player, stamps ? std::optional(MatchTime::at(next_tick)) : std::nullopt});
    }
    match.run_to(7);
    CHECK(match.words == WordCounts{{"hit", 50}});
}

TEST_CASE("that slack gives no higher rate of fire") {
    ListenServer match;
    REQUIRE(match.host.add_player(second_player, {{1, 1}}));
    for (int shot = 0; shot < 500; ++shot) {
        match.run_to(1 + 0.01 * shot);
        relay(match, {second_player});
    }
    match.run_to(7);
    CHECK(match.words == WordCounts{{"hit", 51}, {"cooldown", 449}});
}
