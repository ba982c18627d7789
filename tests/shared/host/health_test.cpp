#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Every hit of the rifle does `damage`.
Game game_with_damage(double damage = 25) {
    Game game = default_rate_game();
    game.rules.damage.enabled = true;
    game.groups[head_group].multiplier = 1;
    game.weapons[rifle].damage = damage;
    return game;
}

/// The host shoots entity 2, as it was this many seconds ago.
RuledContact shoot(ListenServer& match, double ago = 0) {
    match.contacts.clear();
    const Relay relay{.delay = std::chrono::duration_cast<Nanos>(std::chrono::duration<double>(ago))};
    REQUIRE(match.host.attack({EntityId{1}, rifle, aim_of({0, head_height_m, 0}, {0, 0, 1})}, relay,
                              match.host_now()));
    match.run_to(match.now + 0.02);
    REQUIRE(match.contacts.size() == 1);
    return match.contacts[0];
}

}  // namespace

TEST_CASE("health that is set in the tick that spawns a body is that life's") {
    const std::string when = GENERATE("first spawn", "respawn", "before the pose");
    ListenServer match(game_with_damage());
    const auto set_at_spawn = [&](double time) {
        if (time == 2) CHECK(match.host.set_health(EntityId{2}, 300));
    };
    match.direct = [&](double time, std::vector<Pose>& poses) {
        poses[1].head.life = time >= 2 ? 1 : 0;
        if (when == "first spawn" && time < 2) poses.pop_back();
        if (when == "before the pose") set_at_spawn(time);
    };
    if (when != "before the pose") match.posed = set_at_spawn;
    match.run_to(1);
    if (when != "first spawn") REQUIRE(match.host.set_health(EntityId{2}, 0));
    match.run_to(3);
    CHECK(shoot(match).health == 275);
}

TEST_CASE("a kill just before a respawn does not reach the new life") {
    ListenServer match(game_with_damage());
    match.run_to(1);
    REQUIRE(match.host.set_health(EntityId{2}, 0));
    match.direct = [](double, std::vector<Pose>& poses) { poses[1].head.life = 1; };
    match.run_to(2);
    CHECK(shoot(match).health == 75);
}

TEST_CASE("setting the health of a body that is not there is an error") {
    ListenServer match(game_with_damage());
    CHECK(match.host.set_health(EntityId{2}, 50).error().code == Failure::Code::not_found);
    match.run_to(1);
    CHECK(match.host.set_health(EntityId{7}, 50).error().code == Failure::Code::not_found);
}

TEST_CASE("a body that is revived takes damage and attacks again") {
    ListenServer match(game_with_damage());
    match.run_to(2);
    for (const EntityId entity : {EntityId{1}, EntityId{2}}) {
        REQUIRE(match.host.set_health(entity, 0));
    }
    match.run_to(3);
    CHECK(shoot(match).dealt == 0);
    for (const EntityId entity : {EntityId{1}, EntityId{2}}) {
        REQUIRE(match.host.set_health(entity, 60));
    }
    match.play(3.05, [&] { match.fire(); });
    CHECK(match.contacts.back().health == 35);
}

TEST_CASE("damage that divides the health kills in exactly that many hits") {
    const double health = GENERATE(1, 100, 120, 144, 1e9);
    const int hits = GENERATE(3, 6, 7, 10, 50);
    ListenServer match(game_with_damage(health / hits));
    match.run_to(0.1);
    REQUIRE(match.host.set_health(EntityId{2}, health));
    for (int hit = 1; hit < hits; ++hit) {
        REQUIRE(shoot(match).health > 0);
    }
    CHECK(shoot(match).health == 0);
}

TEST_CASE("a small hit on a huge health takes exactly its damage") {
    ListenServer match(game_with_damage());
    match.run_to(0.1);
    REQUIRE(match.host.set_health(EntityId{2}, 999'999'999));
    CHECK(shoot(match).health == 999'999'974);
    CHECK(shoot(match).health == 999'999'949);
}

TEST_CASE("an id that is used again is a new body, which a shot at the old one does not hurt") {
    const double gap = GENERATE(0.02, 0.5, 1.5);
    ListenServer match(game_with_damage());
    match.direct = [&](double time, std::vector<Pose>& poses) {
        if (time > 1.2 && time < 1.2 + gap) poses.pop_back();
    };
    match.run_to(1);
    REQUIRE(match.host.set_health(EntityId{2}, GENERATE(0, 10)));
    match.run_to(1.25 + gap);
    if (gap < 1) CHECK(shoot(match, gap + 0.1).dealt == 0);
    CHECK(shoot(match).health == 75);
}
