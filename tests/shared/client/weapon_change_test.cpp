#include "tests/support/listen_server.hpp"

// The game tells a player what the host has changed half a round trip later, and the host what the player
// has.

namespace hantei::test {
namespace {

constexpr EntityId shooter{1};

Game game_with_bounds() {
    Game game = default_rate_game();
    game.weapons[rifle].cooldown = game.weapons[pistol].cooldown = Millis{20};
    game.weapons[rifle].bounds.emplace()[Varied::damage_scale] = {0.5, 2};
    return game;
}

/// Which of two states holds at a time. It changes every 0.7 s.
bool is_odd(double seconds) {
    return static_cast<int>(seconds / 0.7) % 2 == 1;
}

void expect_no_refusal(const ListenServer& server, int fired) {
    CHECK(fired > 150);
    for (const auto& [word, count] : server.words) {
        CHECK(word + " " + std::to_string(count) == "hit " + std::to_string(fired));
    }
    CHECK(server.words.size() == 1);
    CHECK(server.mispredicted == 0);
}

}  // namespace

TEST_CASE("an honest change of bounds is never refused") {
    const double rtt = GENERATE(0.015, 0.08, 0.15, 0.3);
    const bool is_players_choice = GENERATE(false, true);
    CAPTURE(rtt, is_players_choice);
    ListenServer server(game_with_bounds(), rtt);
    const double host_lag = is_players_choice ? rtt / 2 : 0, player_lag = rtt / 2 - host_lag;
    server.posed = [&](double) {
        const double scale = is_odd(server.now - host_lag) ? 2 : 0.5;
        ValueBounds bounds;
        bounds[Varied::damage_scale] = {scale, scale};
        REQUIRE(server.host.set_weapon({shooter, rifle, bounds}));
    };
    server.run_to(2);
    int fired = 0;
    server.play(8, [&] {
        Intent intent{shooter, rifle, aim_of(server.drawn_eye(1).value(), {0, 0, 1})};
        // The news takes up to a tick to leave, and a frame to be read.
        intent.values[Varied::damage_scale] =
            is_odd(server.now - player_lag - (is_players_choice ? 0 : 0.03)) ? 2 : 0.5;
        fired += server.client.attack(intent) ? 1 : 0;
    });
    expect_no_refusal(server, fired);
}

TEST_CASE("an honest change of weapon is never refused") {
    const double rtt = GENERATE(0.015, 0.08, 0.15, 0.3);
    const bool is_players_choice = GENERATE(false, true);
    CAPTURE(rtt, is_players_choice);
    ListenServer server(game_with_bounds(), rtt);
    const double host_lag = is_players_choice ? rtt / 2 : 0,
                 player_lag = is_players_choice ? 0 : rtt / 2 + 0.03;
    server.direct = [&](double, std::vector<Pose>& poses) {
        poses[0].head.weapons = 1U << (is_odd(server.now - host_lag) ? rifle : pistol);
    };
    server.run_to(2);
    int fired = 0;
    server.play(8, [&] {
        fired += server.fire(is_odd(server.now - player_lag) ? rifle : pistol) != nullptr ? 1 : 0;
    });
    expect_no_refusal(server, fired);
}

TEST_CASE("a reload and a reset of a cooldown that the player predicts are never refused") {
    const double rtt = GENERATE(0.015, 0.08, 0.3);
    Game game = default_rate_game();
    game.weapons[rifle].cooldown = Millis{60'000};
    ListenServer server(game, rtt);
    std::deque<double> inputs;
    server.posed = [&](double) {
        for (; !inputs.empty() && inputs.front() + rtt / 2 <= server.now; inputs.pop_front()) {
            REQUIRE(server.host.set_weapon({shooter, rifle, SetAmmo{1}}));
            REQUIRE(server.host.set_weapon({shooter, rifle, ResetCooldown{}}));
        }
    };
    server.run_to(2);
    int fired = 0, frames = 0;
    server.play(8, [&] {
        if (++frames % 19 != 0) return;
        inputs.push_back(server.now);
        REQUIRE(server.client.reset_cooldown(shooter, rifle));
        fired += server.fire() != nullptr ? 1 : 0;
    });
    CHECK(fired == frames / 19);
    CHECK(server.words == WordCounts{{"hit", fired}});
}

}  // namespace hantei::test
