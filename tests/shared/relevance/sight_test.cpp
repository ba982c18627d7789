#include "tests/shared/relevance/stage.hpp"
#include "tests/shared/world/sample_levels.hpp"

namespace hantei::test::stage {
namespace {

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

}  // namespace
}  // namespace hantei::test::stage
