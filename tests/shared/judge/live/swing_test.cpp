#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

/// From -60 to 60 degrees in 120 ms: one degree a millisecond.
MeleeWeapon sword() {
    return {.duration = Millis{120}};
}

MeleeWeapon stopped_by_walls(MeleeWeapon weapon) {
    weapon.on_wall = StopOrPass::stop;
    return weapon;
}

/// Level with the eye.
Vec3 at_bearing(double degrees, double distance_m = 1) {
    const SinCos angle = sin_cos_degrees(degrees);
    return eye + Vec3(angle.sin, 0, angle.cos) * distance_m;
}

/// A head 1 m out is first touched this many degrees before the blade points at it: asin(0.12).
constexpr double lead_degrees = 6.892;

/// A head 1 m ahead, turned this far from facing the attacker.
Pose defender(const Stage& stage, double degrees, std::uint16_t flags) {
    Pose pose = pose_of(stage.game, 1, head_rig, {forward, yaw(180 + degrees)});
    pose.head.flags = flags;
    return pose;
}

}  // namespace

TEST_CASE("a blade that turns 90 degrees between two samples hits what lies on its arc") {
    Stage stage(
        MeleeWeapon{.hilt_m = 0, .tip_m = 1, .from_degrees = 0, .to_degrees = 90, .duration = Millis{10}});
    stage.stand(10, {stage.head(1, at_bearing(45, 0.95))});
    const Story story = stage.run();
    REQUIRE(story.summary() == "hit 1");
    CHECK(story.outcome == Outcome::hit);
    CHECK(stage.delay_ms(story.contacts[0]) / 10 == Approx(0.4194).margin(0.0002));
}

TEST_CASE("a swing cuts each victim once, in order of contact") {
    MeleeWeapon weapon = sword();
    weapon.duration = Millis{GENERATE(10, 120)};
    Stage stage(weapon);
    stage.stand(200,
                {stage.head(1, at_bearing(40)), stage.head(2, at_bearing(-30)), stage.head(3, at_bearing(5)),
                 stage.head(4, at_bearing(0, 1.63)), stage.head(5, at_bearing(68)),
                 stage.head(6, at_bearing(0, 0.17)), stage.head(attacker_id, at_bearing(20))});
    const Story story = stage.run();
    REQUIRE(story.summary() == "hit 6, hit 2, hit 3, hit 1");
    CHECK(story.inexact == Inexact::exact);
    CHECK(story.contacts[0].damage == 40);
}

TEST_CASE("a swing meets a target that runs into it, and misses one that has run off") {
    Stage stage(sword());
    stage.play(200, [&](double ms) {
        return Poses{stage.head(1, at_bearing(0, std::max(1.0, 2 - ms * 0.025))),
                     stage.head(2, at_bearing(10, 1 + ms * 0.02))};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "hit 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(60 - lead_degrees).margin(0.02));
}

TEST_CASE("a roll of 90 degrees cuts upward") {
    MeleeWeapon weapon = sword();
    weapon.roll_degrees = 90;
    Stage stage(weapon);
    stage.stand(200, {stage.head(1, eye + Vec3(0.8, 0.6, 0)), stage.head(2, eye + Vec3(0.8, -0.6, 0)),
                      stage.head(3, eye + Vec3(0.8, 0, 0.6))});
    CHECK(stage.run(eye, {1, 0, 0}).summary() == "hit 2, hit 1");
}

TEST_CASE("a swing aimed straight down or straight behind keeps its arc") {
    Stage stage(sword());
    const Vec3 aim = GENERATE(Vec3(0, -1, 0), Vec3(0, 1, 0), Vec3(0, 0, -1));
    stage.stand(200, {stage.head(1, eye + aim)});
    const Story story = stage.run(eye, aim);
    REQUIRE(story.summary() == "hit 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(60 - lead_degrees).margin(0.02));
}

TEST_CASE("steering sweeps the blade to its new grip over the next step") {
    Stage stage(MeleeWeapon{
        .from_degrees = 0, .to_degrees = 0, .duration = Millis{50}, .turn_degrees_per_s = 100'000});
    stage.stand(100, {stage.head(1, at_bearing(90)), stage.head(2, eye + Vec3(0, 0.5, 1))});
    LiveAttack swing = stage.launch();
    REQUIRE(swing.step(stage.game, stage.history()).contacts.empty());
    REQUIRE(swing.can_steer());

    SECTION("an aim that all but flips") {
        swing.steer(aim_of(eye, {0.001, 0, -1}));
        const Story story = stage.finish(swing);
        REQUIRE(story.summary() == "hit 1");
        CHECK(stage.delay_ms(story.contacts[0]) == Approx(14.7).margin(0.01));
    }
    SECTION("an origin that rises") {
        swing.steer(aim_of(eye + Vec3(0, 1, 0), forward));
        const Story story = stage.finish(swing);
        REQUIRE(story.summary() == "hit 2");
        CHECK(stage.delay_ms(story.contacts[0]) == Approx(13.8).margin(0.005));
    }
    CHECK_FALSE(swing.can_steer());
}

TEST_CASE("a wall or a door ends a swing that asks for it, and what it cut before stands") {
    Stage stage(stopped_by_walls(sword()));
    Poses poses{stage.head(1, at_bearing(40))};
    const bool is_wall = GENERATE(false, true);
    if (is_wall) {
        stage.add_wall(1, 4, 0, 0.2F);
    } else {
        stage.game.rigs[door_rig].boxes[0].shape = {{0.1, 1.25, 0}, {}, {0.1, 1.25, 0}};
        poses.push_back(pose_of(stage.game, 9, door_rig, {forward}));
    }

    SECTION("nobody before it") {
        stage.stand(200, poses);
        const Story story = stage.run();
        REQUIRE(story.summary() == (is_wall ? "stopped 0" : "stopped 9"));
        CHECK(story.outcome == Outcome::blocked);
        CHECK(story.reason == (is_wall ? Reason::wall : Reason::blocker));
        CHECK(story.contacts[0].material == (is_wall ? stone : wood));
        CHECK(stage.delay_ms(story.contacts[0]) == Approx(60 - 1.146).margin(0.01));
    }
    SECTION("somebody just before it, in the same step") {
        poses.push_back(stage.head(2, at_bearing(3, 0.8)));
        stage.stand(200, poses);
        const Story story = stage.run();
        CHECK(story.summary() == (is_wall ? "hit 2, stopped 0" : "hit 2, stopped 9"));
        CHECK(story.outcome == Outcome::hit);
    }
}

TEST_CASE("a swing that a wall stops is inexact if an interruption has shortened that step") {
    Stage stage(stopped_by_walls(sword()));
    stage.add_wall(1, 4, 0, 0.2F);
    stage.stand(200, {});
    // The wall is met at 58.9 ms, in the step that ends at 60.
    const auto [interrupted_ms, inexact] =
        GENERATE(table<double, Inexact>({{59.5, Inexact::cut_short}, {60.5, Inexact::exact}}));
    LiveAttack swing = stage.launch();
    swing.end_at(stage.time(interrupted_ms), Ending::interrupt);
    const Story story = stage.finish(swing);
    CHECK(story.reason == Reason::wall);
    CHECK(story.inexact == inexact);
}

TEST_CASE("a blade that reaches past a wall cuts nobody behind it") {
    MeleeWeapon weapon = sword();
    weapon.hilt_m = GENERATE(0.0, 0.5);
    weapon.on_wall = GENERATE(StopOrPass::stop, StopOrPass::pass);
    Stage stage(weapon);
    stage.add_wall(0.1F);
    stage.stand(200, {stage.head(1, at_bearing(0))});
    const Story story = stage.run();
    CHECK(story.summary() == (weapon.on_wall == StopOrPass::stop ? "stopped 0" : ""));
    CHECK(story.reason == (weapon.on_wall == StopOrPass::stop ? Reason::wall : Reason::none));
}

TEST_CASE("by default a long sword cuts in a corridor, and up from the floor") {
    Stage stage(MeleeWeapon{.tip_m = 1.8, .from_degrees = -90, .roll_degrees = GENERATE(0.0, 90.0)});
    stage.add_ground();
    stage.add_box({1.35, 2, 0}, {0.2, 4, 20});
    stage.add_box({-1.35, 2, 0}, {0.2, 4, 20});
    stage.stand(300, {stage.head(1, at_bearing(0))});
    CHECK(stage.run().summary() == "hit 1");
}

TEST_CASE("an enemy who stands inside the attacker is cut") {
    Stage stage(sword());
    stage.stand(200, {stage.head(1, at_bearing(0, GENERATE(0.0, 0.05, 0.15)))});
    CHECK(stage.run().summary() == "hit 1");
}

TEST_CASE("steering turns a swing no faster than its weapon allows") {
    Stage stage(MeleeWeapon{.from_degrees = 0, .to_degrees = 0, .turn_degrees_per_s = 400});
    stage.stand(300, {stage.head(1, at_bearing(60)), stage.head(2, at_bearing(120))});
    LiveAttack swing = stage.launch();
    swing.steer(aim_of(eye, at_bearing(170) - eye));
    const Story story = stage.finish(swing);
    REQUIRE(story.summary() == "hit 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx((60 - lead_degrees) / 0.4).margin(0.05));
}

TEST_CASE("two victims that one wall hides alike stop a blade at the same point in either order") {
    Stage stage(stopped_by_walls({.hilt_m = 0.5, .from_degrees = 0, .duration = Millis{10}}));
    stage.add_wall(0.1F);
    const auto stop = [&](const Poses& poses) {
        stage.stand(10, poses);
        return stage.run().contacts.at(0);
    };
    const Pose left = stage.head(1, eye + Vec3(0.11, 0, 1)), right = stage.head(2, eye + Vec3(-0.11, 0, 1));
    CHECK(stop({left, right}) == stop({right, left}));
}

TEST_CASE("a guard holds only within its angle") {
    Stage stage(sword());
    const double degrees = GENERATE(0, 69, -69, 71, 180);
    stage.stand(200, {defender(stage, degrees, pose_flags::blocking), stage.head(2, at_bearing(40))});
    const Story story = stage.run();
    CHECK(story.summary() == (degrees < 70 ? "stopped 1" : "hit 1, hit 2"));
    CHECK(story.reason == (degrees < 70 ? Reason::guard : Reason::none));
}

TEST_CASE("a blade that passes guards reports each once and cuts whoever comes after") {
    MeleeWeapon weapon = sword();
    weapon.on_guard = StopOrPass::pass;
    Stage stage(weapon);
    stage.stand(200, {defender(stage, 0, pose_flags::blocking), stage.head(2, at_bearing(40))});
    const Story story = stage.run();
    CHECK(story.summary() == "guarded 1, hit 2");
    CHECK(story.contacts[0].damage == 0);
}

TEST_CASE("a grab, which has no guard angle, cannot be blocked") {
    Stage stage(MeleeWeapon{.guard_degrees = 0});
    stage.stand(300, {defender(stage, 0, pose_flags::blocking)});
    CHECK(stage.run().summary() == "hit 1");
}

TEST_CASE("a rolling body shields nobody from a blade, unless the weapon asks") {
    Stage stage(sword());
    stage.stand(200, {defender(stage, 180, pose_flags::invulnerable), stage.head(2, at_bearing(20)),
                      stage.head(3, at_bearing(40))});
    CHECK(stage.run().summary() == "hit 2, hit 3");
    stage.weapon().on_invulnerable = StopOrPass::stop;
    CHECK(stage.run().reason == Reason::invulnerable);
}

TEST_CASE("an arrow passes a rolling body, if the weapon asks") {
    Stage stage(ProjectileWeapon{.speed_mps = 50});
    stage.stand(200, {defender(stage, 180, pose_flags::invulnerable), stage.head(2, at_bearing(0, 3))});
    CHECK(stage.run().reason == Reason::invulnerable);
    stage.weapon().on_invulnerable = StopOrPass::pass;
    CHECK(stage.run().summary() == "hit 2");
}

TEST_CASE("a block that comes after the contact wins only within the parry hold") {
    MeleeWeapon weapon = sword();
    weapon.parry_hold = Millis{GENERATE(0, 50)};
    const double blocks_ms = GENERATE(60, 100, 110);
    const double degrees = GENERATE(0, 180);
    Stage stage(weapon);
    stage.play(200, [&](double ms) {
        return Poses{defender(stage, degrees, ms >= blocks_ms ? pose_flags::blocking : 0)};
    });
    const Story story = stage.run();
    const bool holds = weapon.parry_hold > Millis{0};
    const bool parries = holds && blocks_ms <= 100 && degrees == 0;
    CHECK(story.summary() == (parries ? "stopped 1" : "hit 1"));
    CHECK(story.reason == (parries ? Reason::parry : Reason::none));
    CHECK(story.inexact == (holds ? Inexact::parry_hold : Inexact::exact));
}

TEST_CASE("a swing with a parry hold waits for the samples that could parry it") {
    MeleeWeapon weapon = sword();
    weapon.parry_hold = Millis{50};
    Stage stage(weapon);
    stage.stand(50, {});
    const LiveAttack swing = stage.launch();
    CHECK_FALSE(swing.can_step(stage.game, stage.history()));
    store_tick(stage.history(), 6, {});
    CHECK(swing.can_step(stage.game, stage.history()));
}

TEST_CASE("a swing through a crowd cuts the first victims up to its limit") {
    Stage stage(sword());
    Poses crowd;
    for (std::uint32_t i = 1; i <= 90; ++i) {
        crowd.push_back(stage.head(i, at_bearing(45.0 - i)));
    }
    stage.stand(120, crowd);
    const Story story = stage.run();
    REQUIRE(story.contacts.size() == max_victims);
    CHECK(story.contacts.back().entity == EntityId{27});
}

}  // namespace hantei::test
