#include "shared/relevance/relevance.hpp"

#include <map>

#include "tests/shared/world/sample_levels.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

using Value = RelevanceOverride::Value;

constexpr std::uint32_t me = 1, enemy = 2, other = 3, gate = 4;
constexpr PlayerId my_player{7};
constexpr std::int64_t hz = 32;
constexpr std::uint8_t crate_rig = 3;
constexpr Vec3 my_place{0, 0, -10}, behind_wall{0, 0, 10}, in_the_open{10, 0, -20};

/// A wall 0.2 m thick across z = 0, between two values of x.
LevelBox wall(double from_m, double to_m, double low_m = 0, double high_m = 10,
              MaterialIndex material = stone) {
    return {{{(from_m + to_m) / 2, (low_m + high_m) / 2, 0},
             {},
             {(to_m - from_m) / 2, (high_m - low_m) / 2, 0.1}},
            material};
}

Game game_with(std::vector<LevelBox> boxes = {wall(-500, 500)}) {
    Game game = small_game(hz);
    game.rigs.push_back(door());
    game.rigs[crate_rig].is_prop = true;
    game.level = *Level::from({.planes = {{{{0, 0, 0}, {0, 1, 0}}, stone}}, .boxes = std::move(boxes)});
    return game;
}

/// A wall with a doorway that a door at the origin fills.
Game game_with_doorway() {
    return game_with({wall(-500, -1), wall(1, 500), wall(-1, 1, 2.5)});
}

Game game_with_rule(RelevanceRule rule, std::optional<double> distance_m = std::nullopt) {
    Game game = game_with();
    game.rules.snapshots.relevance = rule;
    game.rules.snapshots.distance_m = distance_m;
    return game;
}

/// One player, who starts with the body `me` on one side of the wall and `enemy` on the other.
struct Stage {
    explicit Stage(Game given = game_with()) : game(std::move(given)) {
        relevance.reserve();
        put(me, my_place);
        put(enemy, behind_wall);
    }

    /// Adds a body or moves it.
    PoseHead& put(std::uint32_t entity, const Vec3& root, std::uint8_t rig = humanoid_rig) {
        const Pose pose = pose_of(game, entity, rig, {root});
        PoseHead& head = bodies.try_emplace(entity, pose).first->second.head;
        head.position = pose.head.position;
        return head;
    }
    PoseHead& head(std::uint32_t entity) { return bodies.at(entity).head; }

    Stage& run(std::int64_t snapshots = 1) {
        for (; snapshots > 0; --snapshots) {
            tick = tick + 1;
            for (const auto& [entity, pose] : bodies) {
                store(history, tick.number, pose);
            }
            history.close(tick);
            relevance.begin_snapshot(history, tick);
            relevance.decide(viewer, player, rtt, RingSet(words));
        }
        return *this;
    }
    bool sends(std::uint32_t entity) { return RingSet(words).has(history.ring_of(EntityId{entity}).value()); }
    [[nodiscard]] float rank(std::uint32_t entity) const {
        return relevance.rank(viewer, player, history.ring_of(EntityId{entity}).value());
    }
    void set(PlayerId whose, std::uint32_t entity, Value value) {
        REQUIRE(relevance.set({whose, EntityId{entity}, value}));
    }

    Game game;
    History history = history_of(game);
    Relevance relevance{game};
    Viewer viewer{game};
    Join player{.player = my_player, .entities = {{me, 1}}};
    Nanos rtt = Millis{80};
    std::map<std::uint32_t, Pose> bodies;
    Tick tick{-1};
    std::vector<std::uint64_t> words = std::vector<std::uint64_t>(RingSet::words_for(game.rules.max_bodies));
};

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

TEST_CASE("A material hides bodies unless a weapon can pierce it, or it says otherwise") {
    const auto hides = [](MaterialIndex material, double pierce_walls_m, std::optional<bool> blocks_sight) {
        Game game = game_with({wall(-500, 500, 0, 10, material)});
        std::get<RayWeapon>(game.weapons[rifle].kind).pierce_walls_m = pierce_walls_m;
        game.materials[material].blocks_sight = blocks_sight;
        return !Stage(game).run().sends(enemy);
    };
    CHECK(hides(stone, 1, {}));
    CHECK(hides(wood, 0, {}));
    CHECK_FALSE(hides(wood, 0.01, {}));
    CHECK(hides(wood, 1, true));
    CHECK_FALSE(hides(stone, 0, false));
}

TEST_CASE("A pane of glass in a mesh is a hole in it") {
    Game game = game_with();
    game.materials[wood].blocks_sight = false;
    const MaterialIndex pane = GENERATE(stone, wood);
    LevelShapes shapes;
    add_triangle(shapes, {{1, -50, 0}, {1, 50, 0}, {-50, 0, 0}}, stone);
    add_triangle(shapes, {{1, 50, 0}, {1, -50, 0}, {50, 0, 0}}, pane);
    game.level = *Level::from(shapes);
    CHECK(Stage(game).run().sends(enemy) == (pane == wood));
}

TEST_CASE("A narrow slit, upright or level, can be seen through, but a seam cannot") {
    CHECK(Stage(game_with({wall(-500, 0.5), wall(0.51, 500)})).run().sends(enemy));
    CHECK(Stage(game_with({wall(-500, 500, 0, 0.9), wall(-500, 500, 0.94)})).run().sends(enemy));
    CHECK_FALSE(
        Stage(game_with({wall(-500, 0.5), wall(0.5, 500, 0, 0.9), wall(0.5, 500, 0.9)})).run().sends(enemy));
}

TEST_CASE(
    "A seam between two pieces of a mesh is closed, and a line through it counts as crossing the mesh") {
    // An upright sheet in two halves, of which the second stands `gap_m` to the side.
    const auto sheets = [](const Vec3& seam, double gap_m, const Vec3& left_end, const Vec3& right_end) {
        const Vec3 up{0, 100, 0}, beside = seam + Vec3{gap_m, 0, 0};
        LevelShapes shapes;
        add_triangle(shapes, {seam - up, seam + up, left_end});
        add_triangle(shapes, {beside - up, beside + up, right_end});
        Game game = game_with();
        game.level = *Level::from(shapes);
        return game;
    };
    CHECK_FALSE(Stage(sheets({0.5, 0, 0}, 0.02, {-100, 0, 0}, {100, 0, 0})).run().sends(enemy));
    CHECK(Stage(sheets({0.5, 0, 0}, 0.03, {-100, 0, 0}, {100, 0, 0})).run().sends(enemy));
    // The tip of a wedge lies across the line, which enters by a face and leaves by the seam.
    LevelShapes wedge;
    const Vec3 up{0, 100, 0}, near_edge{0.01, 0, -0.01}, far_edge{-0.01, 0, 0.01};
    add_triangle(wedge, {near_edge - up, near_edge + up, {-100, 0, -1}});
    add_triangle(wedge, {far_edge - up, far_edge + up, {-100, 0, 1}});
    Game game = game_with();
    game.level = *Level::from(wedge);
    Stage stage(game);
    stage.put(enemy, behind_wall, head_rig);
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("A hand that sticks through a thin wall gives its body away") {
    Game game = game_with({{{{0, 5, 0}, {}, {0.005, 5, 500}}, stone}});
    Stage stage(game);
    stage.put(me, {-10, 0, 0});
    stage.put(enemy, {0.6, 0, 0});
    CHECK_FALSE(stage.run().sends(enemy));
    stage.put(enemy, {0.25, 0, 0});
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("A hand through a mesh gives its body away, unless another wall stands well before it") {
    const bool has_second_wall = GENERATE(false, true);
    Game game = game_with();
    LevelShapes shapes;
    for (const double x : {0.0, has_second_wall ? -10.0 : -30.0}) {
        add_triangle(shapes, {{x, -50, -200}, {x, -50, 200}, {x, 200, 0}}, stone);
    }
    game.level = *Level::from(shapes);
    Stage stage(game);
    stage.put(me, {-20, 0, 0});
    stage.put(enemy, {0.6, 0, 0});
    // Long enough for the proof to have its widest margin.
    CHECK_FALSE(stage.run(3 * hz + 3).sends(enemy));
    stage.put(enemy, {0.25, 0, 0});
    CHECK(stage.run().sends(enemy) == !has_second_wall);
}

TEST_CASE("A door hides only while it has stood still") {
    Stage stage(game_with_doorway());
    stage.put(gate, {0, 0, 0}, door_rig);
    CHECK(stage.run(hz / 4).sends(enemy));
    REQUIRE_FALSE(stage.run(hz).sends(enemy));
    SECTION("It starts to move") {
        stage.put(gate, {0, 0, 0.01}, door_rig);
    }
    SECTION("It is removed") {
        stage.bodies.erase(gate);
    }
    SECTION("Its leaf is switched off") {
        PartBits off;
        off.add(box_part(0));
        set_parts_off(stage.bodies.at(gate), stage.game.rigs[door_rig], off);
    }
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("A prop hides what is behind it until it is removed") {
    Stage stage(game_with_doorway());
    Props source(stage.game.rigs, history_shape(stage.game.rules));
    const auto publish = [&] {
        source.for_each_change(stage.history.props().cursor().serial, [&](const PropChange& change) {
            const PropStamp stamp{.tick_low = static_cast<std::uint32_t>(change.tick.number),
                                  .id = change.id,
                                  .is_removal = change.is_removal};
            stage.history.store(PropChanges{stage.history.props().cursor(),
                                            change.serial + 1,
                                            {&stamp, 1},
                                            {{&change.pose.head, 1}, change.pose.ends}});
            return true;
        });
    };
    REQUIRE(source.set(Tick{0}, pose_of(stage.game, gate, crate_rig, {}).view()));
    publish();
    CHECK(stage.run(hz / 4).sends(enemy));
    REQUIRE_FALSE(stage.run(hz).sends(enemy));
    REQUIRE(source.remove(stage.tick + 1, EntityId{gate}));
    publish();
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("Lag, pose delay, look-ahead, speed and a camera each let a player see further round a corner") {
    // To see the enemy, the eye must move about 5 m to the side.
    Game game = game_with({wall(-500, 3.2)});
    Nanos rtt{0};
    Millis pose_delay{0};
    bool is_sent = true;
    SECTION("None of them") {
        is_sent = false;
    }
    SECTION("Lag") {
        game.rules.time.max_rewind = Millis{500};
        rtt = Millis{500};
    }
    SECTION("Lag counts only up to max_rewind") {
        game.rules.time.max_rewind = Millis{100};
        rtt = Millis{500};
        is_sent = false;
    }
    SECTION("Pose delay") {
        pose_delay = Millis{500};
    }
    SECTION("Look-ahead") {
        game.rules.snapshots.look_ahead = Millis{500};
    }
    SECTION("Speed") {
        game.rigs[humanoid_rig].limits.speed_mps = 60;
    }
    SECTION("A camera") {
        game.rules.snapshots.camera_m = 5;
    }
    Stage stage(game);
    stage.rtt = rtt;
    stage.player.pose_delay = pose_delay;
    CHECK(stage.run().sends(enemy) == is_sent);
}

TEST_CASE("A lossy link lets a player see further round a corner") {
    Game game = game_with({wall(-500, 3.2)});
    game.rigs[humanoid_rig].limits.speed_mps = 25;
    Stage stage(game);
    stage.rtt = Nanos{0};
    REQUIRE_FALSE(stage.run().sends(enemy));
    stage.viewer.set_lossy(true);
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("A body that outruns its rig's speed limit looks ahead by its own speed") {
    Game game = game_with({wall(-500, 3.2)});
    game.rigs[humanoid_rig].limits.speed_mps = 6;
    Stage stage(game);
    REQUIRE_FALSE(stage.run().sends(enemy));
    stage.put(me, my_place + Vec3{0, 0, 40.0 / hz});
    CHECK(stage.run().sends(enemy));
}

TEST_CASE("The look-ahead is for the speed limit, until bodies have shown how fast they move") {
    // At the limit the eye could get round the corner, and at 0.4 of it not.
    Game game = game_with({wall(-500, 3.2)});
    game.rigs[humanoid_rig].limits.speed_mps = 40;
    Stage stage(game);
    Vec3 runner{-100, 0, 50};
    const auto run_about = [&](double speed_mps, std::int64_t snapshots) {
        for (; snapshots > 0; --snapshots) {
            runner.z += speed_mps / hz;
            stage.put(other, runner);
            stage.run();
        }
        return stage.sends(enemy);
    };
    CHECK(run_about(0, 60 * hz));
    CHECK(run_about(3, 29 * hz));
    REQUIRE_FALSE(run_about(3, 2 * hz));
    SECTION("One dash by anybody is remembered for ten to twenty minutes of movement") {
        CHECK(run_about(40, hz / 2));
        CHECK(run_about(3, 600 * hz));
        CHECK_FALSE(run_about(3, 600 * hz));
    }
    SECTION("A body's own dash counts at once") {
        stage.put(me, my_place + Vec3{0, 0, 40.0 / hz});
        CHECK(stage.run().sends(enemy));
    }
    SECTION("A teleport is no dash") {
        runner.z += 100;
        ++stage.head(other).discontinuity;
        CHECK_FALSE(run_about(3, hz));
    }
    SECTION("A rider may go at the limit") {
        stage.put(gate, my_place, door_rig);
        stage.head(me).parent = EntityId{gate};
        CHECK(stage.run().sends(enemy));
    }
}

TEST_CASE("A body that teleports into sight is a sudden reveal, and one that walks into sight is not") {
    Stage stage(game_with({wall(-500, 3.2)}));
    REQUIRE_FALSE(stage.run().sends(enemy));
    const bool teleports = GENERATE(true, false);
    int sudden = 0;
    for (int step = 1; step <= 3 * hz; ++step) {
        PoseHead& head = stage.put(enemy, behind_wall + Vec3{teleports ? 18 : 6.0 * step / hz, 0, 0});
        head.discontinuity = teleports ? 1 : 0;
        sudden += stage.run().viewer.has_sudden_reveal() ? 1 : 0;
    }
    CHECK(stage.sends(enemy));
    CHECK(sudden == (teleports ? 1 : 0));
}

TEST_CASE("Neither look-ahead nor a camera reaches through a wall, but both reach over a low one") {
    const double height_m = GENERATE(4.5, 20.0);
    Game game = game_with({wall(-500, 500, 0, height_m)});
    game.rules.snapshots.camera_m = 4;
    Stage stage(game);
    stage.put(me, {0, 0, -0.5});
    CHECK(stage.run().sends(enemy) == (height_m < 5));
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
}  // namespace hantei::test
