#include "tests/shared/relevance/stage.hpp"

namespace hantei::test::stage {
namespace {

TEST_CASE("Sight hides an enemy behind a wall, and sends the player's own body and one in the open") {
    Stage stage;
    stage.put(other, in_the_open);
    stage.run();
    CHECK(stage.relevance.can_hide());
    CHECK((stage.sends(me) && stage.sends(other)));
    CHECK_FALSE(stage.sends(enemy));
}

TEST_CASE("The rule everyone hides only what the host bans") {
    Stage stage(game_with_rule(RelevanceRule::everyone));
    CHECK(stage.run().sends(enemy));
    CHECK(stage.relevance.is_relevant(stage.viewer, behind_wall));
    CHECK_FALSE(stage.relevance.can_hide());
    stage.set(PlayerId::host, enemy, Value::never);
    CHECK(stage.relevance.can_hide());
    CHECK_FALSE(stage.run().sends(enemy));
}

TEST_CASE("A player's override beats the one for everybody, and neither hides its own body") {
    Stage stage;
    stage.set(PlayerId::host, enemy, Value::always);
    stage.set(PlayerId{8}, enemy, Value::never);
    stage.set(my_player, me, Value::never);
    CHECK((stage.run().sends(enemy) && stage.sends(me)));
    stage.set(my_player, enemy, Value::never);
    CHECK_FALSE(stage.run().sends(enemy));
    CHECK_FALSE(stage.relevance.note_attacker(stage.viewer, my_player, EntityId{enemy}));
    stage.relevance.forget_overrides(my_player);
    CHECK(stage.run().sends(enemy));
    stage.set(PlayerId::host, enemy, Value::never);
    stage.set(my_player, enemy, Value::always);
    CHECK(stage.run().sends(enemy));
    stage.set(my_player, enemy, Value::by_rules);
    CHECK_FALSE(stage.run().sends(enemy));
    CHECK(stage.relevance.overrides().size() == 2);
}

TEST_CASE("A full table of overrides refuses a new one, but still takes changes") {
    Stage stage;
    std::uint32_t count = 0;
    while (count < 100'000 && stage.relevance.set({my_player, EntityId{count + 1}, Value::always})) {
        ++count;
    }
    CHECK(count == 16 * stage.game.rules.max_players + stage.game.rules.max_bodies);
    stage.set(my_player, 1, Value::never);
    stage.set(my_player, 2, Value::by_rules);
    stage.set(my_player, count + 1, Value::never);
}

TEST_CASE("A body comes into range at the distance, and leaves a tenth beyond it") {
    Stage stage(game_with_rule(GENERATE(RelevanceRule::distance, RelevanceRule::sight), 50));
    for (const auto& [distance_m, is_sent] :
         {std::pair{51, false}, {49, true}, {54, true}, {56, false}, {54, false}}) {
        stage.put(enemy, my_place - Vec3{0, 0, distance_m});
        CHECK(stage.run().sends(enemy) == is_sent);
    }
    CHECK(stage.relevance.is_relevant(stage.viewer, my_place + Vec3{49, 1, 0}));
    CHECK_FALSE(stage.relevance.is_relevant(stage.viewer, my_place + Vec3{51, 1, 0}));
}

TEST_CASE("Distance counts from any of the player's bodies, however many, and ignores walls") {
    Stage stage(game_with_rule(RelevanceRule::distance));
    const std::uint32_t count = GENERATE(1, 40);
    stage.player.entities.push_back({10, 1'000'000});
    for (std::uint32_t i = 1; i <= count; ++i) {
        stage.put(10 + i, {-300.0 * i, 0, 0});
    }
    stage.put(other, {-300.0 * count, 0, 99});
    stage.put(gate, {-150, 0, 0});
    CHECK((stage.run().sends(enemy) && stage.sends(other)));
    CHECK_FALSE(stage.sends(gate));
}

TEST_CASE("Team-mates are sent from anywhere, but having no team makes nobody a mate") {
    Stage stage(game_with_rule(RelevanceRule::sight, 50));
    stage.put(other, {0, 0, 300});
    CHECK_FALSE(stage.run().sends(other));
    stage.head(me).team = stage.head(other).team = 1;
    stage.head(enemy).team = 2;
    CHECK(stage.run().sends(other));
    CHECK_FALSE(stage.sends(enemy));
}

TEST_CASE("A body within earshot is sent through a wall, and stays a moment after it has left") {
    Stage stage;
    stage.put(me, {0, 0, -2});
    stage.put(enemy, {0, 0, 3.1});
    CHECK_FALSE(stage.run().sends(enemy));
    stage.put(enemy, {0, 0, 2.9});
    CHECK(stage.run().sends(enemy));
    stage.put(enemy, {0, 0, 3.1});
    CHECK(stage.run(hz / 8).sends(enemy));
    CHECK_FALSE(stage.run(hz / 4).sends(enemy));
}

TEST_CASE("An attacker is sent for two seconds") {
    Stage stage;
    stage.run();
    CHECK(stage.relevance.note_attacker(stage.viewer, my_player, EntityId{enemy}));
    CHECK(stage.run(2 * hz).sends(enemy));
    CHECK_FALSE(stage.run().sends(enemy));
}

TEST_CASE("A teleport or a respawn at once hides a body that was seen or had attacked") {
    Stage stage;
    stage.put(enemy, in_the_open);
    REQUIRE(stage.run().sends(enemy));
    stage.relevance.note_attacker(stage.viewer, my_player, EntityId{enemy});
    stage.run(GENERATE(0, 1));
    PoseHead& head = stage.put(enemy, behind_wall);
    if (GENERATE(true, false)) {
        ++head.life;
    } else {
        ++head.discontinuity;
    }
    CHECK_FALSE(stage.run().sends(enemy));
}

TEST_CASE("A short teleport through a wall, by either party, reveals the enemy at once") {
    Game game = game_with();
    game.rules.snapshots.earshot_m = 0;
    Stage stage(game);
    const bool is_mine = GENERATE(true, false);
    stage.put(is_mine ? me : enemy, {0, 0, is_mine ? -0.5 : 0.5});
    REQUIRE_FALSE(stage.run(3).sends(enemy));
    ++stage.put(is_mine ? me : enemy, {0, 0, is_mine ? 0.5 : -0.5}).discontinuity;
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("What the player rides or carries is sent, and so is what a relevant body rides") {
    Stage stage;
    stage.put(other, {5, 0, 10}, door_rig).parent = EntityId{me};
    stage.put(gate, {9, 0, 10}, door_rig);
    stage.head(me).parent = EntityId{gate};
    stage.put(5, {-5, 0, 10}, door_rig);
    stage.head(enemy).parent = EntityId{5};
    CHECK((stage.run().sends(other) && stage.sends(gate)));
    CHECK_FALSE(stage.sends(5));
    stage.put(enemy, in_the_open);
    CHECK(stage.run().sends(5));
    stage.set(my_player, enemy, Value::never);
    CHECK_FALSE(stage.run().sends(5));
}

TEST_CASE("A loop of parents is sent whole or not at all") {
    Stage stage;
    stage.put(other, {5, 0, 10}, door_rig).parent = EntityId{gate};
    stage.put(gate, {9, 0, 10}, door_rig).parent = EntityId{other};
    CHECK_FALSE((stage.run().sends(other) || stage.sends(gate)));
    stage.player.entities.push_back({other, 1});
    CHECK(stage.run().sends(gate));
}

TEST_CASE("Scenery is always sent, but not a hidden enemy's shield or vehicle") {
    Stage stage;
    for (const std::uint32_t entity : {other, gate, 5U, 6U}) {
        stage.put(entity, {0, 0, 12}, door_rig);
    }
    stage.head(other).parent = EntityId{enemy};
    stage.head(enemy).parent = stage.head(6).parent = EntityId{5};
    CHECK(stage.run().sends(gate));
    CHECK_FALSE((stage.sends(other) || stage.sends(5) || stage.sends(6)));
}

TEST_CASE("A player without a body sees from its last place, and one that never had one sees only scenery") {
    Stage stage;
    stage.put(other, in_the_open);
    stage.put(gate, {0, 0, 30}, door_rig);
    stage.head(me).team = stage.put(5, {5, 0, 10}).team = 1;
    stage.run();
    stage.bodies.erase(me);
    CHECK((stage.run(2 * hz).sends(other) && stage.sends(5)));
    CHECK_FALSE(stage.sends(enemy));
    stage.viewer.clear();
    CHECK(stage.run().sends(gate));
    CHECK_FALSE(
        (stage.sends(other) || stage.sends(5) || stage.relevance.is_relevant(stage.viewer, in_the_open)));
}

TEST_CASE("A player sees from each of its bodies but not from its doors, and with a crowd it sees all") {
    Stage stage;
    stage.player.entities.push_back({10, 100});
    for (std::uint32_t i = 0; i < 20; ++i) {
        stage.put(10 + i, {3.0 * i, 0, 20}, door_rig);
    }
    CHECK_FALSE(stage.run().sends(enemy));
    const bool is_crowd = GENERATE(true, false);
    for (std::uint32_t i = 0; i < (is_crowd ? 4 : 1); ++i) {
        stage.put(50 + i, {0, 0, is_crowd ? -30 : 18});
    }
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("A squad of up to 64 bodies learns only what one of them may see") {
    Game game = game_with();
    game.rules.max_bodies = 100;
    Stage stage(game);
    stage.player.entities.push_back({10, 100});
    stage.viewer.reserve_eyes(count_of(stage.player.entities));
    for (std::uint32_t i = 0; i < 62; ++i) {
        stage.put(10 + i, {2.0 * i, 0, -30});
    }
    CHECK_FALSE(stage.run().sends(enemy));
    const bool is_beyond_wall = GENERATE(false, true);
    stage.put(90, {0, 0, is_beyond_wall ? 30 : -40});
    CHECK(stage.run().sends(enemy) == is_beyond_wall);
}

TEST_CASE("An event is relevant where it can be seen or heard") {
    Stage stage;
    stage.run();
    CHECK(stage.relevance.is_relevant(stage.viewer, in_the_open));
    CHECK(stage.relevance.is_relevant(stage.viewer, {20, 1, -0.099}));
    CHECK_FALSE(stage.relevance.is_relevant(stage.viewer, {20, 1, 0.1}));
    CHECK_FALSE(stage.relevance.is_relevant(stage.viewer, {0, 1, 2}));
    stage.put(me, {0, 0, -2});
    CHECK(stage.run().relevance.is_relevant(stage.viewer, {0, 1, 2}));
}

TEST_CASE("Own bodies rank first, then attackers, then the rest by distance") {
    Stage stage;
    stage.put(other, my_place + Vec3{3, 0, 0});
    stage.put(gate, in_the_open);
    stage.relevance.note_attacker(stage.viewer, my_player, EntityId{enemy});
    stage.run();
    CHECK(stage.rank(me) == 0);
    CHECK(stage.rank(me) < stage.rank(enemy));
    CHECK(stage.rank(enemy) < stage.rank(other));
    CHECK(stage.rank(other) < stage.rank(gate));
}

TEST_CASE("When the ticks start over, nothing is kept from before") {
    Stage stage;
    stage.put(enemy, in_the_open);
    REQUIRE(stage.run(100).sends(enemy));
    stage.relevance.note_attacker(stage.viewer, my_player, EntityId{enemy});
    stage.history.clear();
    stage.viewer.clear();
    stage.tick = Tick{-1};
    stage.put(enemy, behind_wall);
    CHECK_FALSE(stage.run().sends(enemy));
}

}  // namespace
}  // namespace hantei::test::stage
