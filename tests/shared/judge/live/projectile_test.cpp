#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

ProjectileWeapon bolt(double speed_mps = 50) {
    return {.speed_mps = speed_mps, .lifetime = Millis{500}};
}

/// Does 100 at its centre and nothing at 4 m.
ProjectileWeapon rocket() {
    ProjectileWeapon weapon = bolt();
    weapon.explosion = {4, 100, {0, 4, 0}};
    return weapon;
}

}  // namespace

TEST_CASE("a rocket meets a crossing head on the shooter's timeline, and its splash uses that instant") {
    Stage stage(rocket());
    stage.play(1400, [&](double ms) {
        // The second head is within 4 m of the burst only around then, at 2.1 m.
        return Poses{stage.head(1, eye + Vec3((ms - 1200) * 0.005, 0, 10)),
                     stage.head(2, eye + Vec3(2.1 + (ms - 1198) * 0.04, 0, 9.9))};
    });
    const Story story = stage.run(eye, forward, 1000, 1150);
    REQUIRE(story.summary() == "hit 1, exploded 0, splashed 1, splashed 2");
    CHECK(story.outcome == Outcome::hit);
    CHECK(story.inexact == Inexact::exact);
    for (const Contact& contact : story.contacts) {
        CHECK(stage.delay_ms(contact) == Approx(198).margin(0.02));
    }
    CHECK(story.contacts[3].distance_m == Approx(2).margin(0.002));
}

TEST_CASE("a projectile flies the exact parabola at any tick rate") {
    ProjectileWeapon weapon{.speed_mps = 5, .gravity_mps2 = 10, .radius_m = 0.1};
    Stage stage(weapon, GENERATE(8, 64, 128));
    stage.add_ground();
    stage.stand(1000, {});
    const Story story = stage.run({0, 0.1 + 1.0 / 1024, 0}, {0, 4, 3});
    REQUIRE(story.summary() == "stopped 0");
    CHECK(story.outcome == Outcome::blocked);
    CHECK(story.reason == Reason::wall);
    CHECK(story.contacts[0].material == stone);
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(800.24).margin(0.05));
    CHECK(decode(story.contacts[0].point).z == Approx(2.4007).margin(0.001));
    CHECK(story.contacts[0].distance_m == Approx(2.99).margin(0.02));
}

TEST_CASE("a point at 2,000 m/s tunnels through no sheet, door or wrist") {
    Stage stage(bolt(2000));
    stage.game.rigs[head_rig].capsules[0].radius_m = 0.005;
    const double z = GENERATE(7.3, 20.0, 333.25);
    const Vec3 origin{0, 2, 0};

    SECTION("the edge that two triangles share") {
        stage.add_wall(static_cast<float>(z));
        stage.stand(500, {});
    }
    SECTION("a door without thickness") {
        stage.game.rigs[door_rig].boxes[0].shape = {{0, 1.25, 0}, {}, {1, 1.25, 0}};
        stage.stand(500, {pose_of(stage.game, 1, door_rig, {{0, 0, z}})});
    }
    SECTION("a sphere 1 cm across") {
        stage.stand(500, {stage.head(1, origin + Vec3(0, 0, z + 0.005))});
    }
    const Story story = stage.run(origin);
    REQUIRE(story.contacts.size() == 1);
    CHECK(decode(story.contacts[0].point).z == Approx(z).margin(0.001));
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(z / 2).margin(0.001));
}

TEST_CASE("a projectile that skims a wall by a millimetre flies on") {
    Stage stage(bolt(2000));
    stage.game.rigs[door_rig].boxes[0].shape = {{1.001, 1.25, 0}, {}, {1, 1.25, 30}};
    stage.stand(500, {pose_of(stage.game, 1, door_rig, {{0, 0, 40}}), stage.head(2, eye + Vec3(0, 0, 80))});
    CHECK(stage.run().summary() == "hit 2");
}

TEST_CASE("a projectile that touches nothing is a miss at the end of its life") {
    Stage stage(bolt());
    stage.stand(600, {stage.head(1, eye + Vec3(0, 0, 25.2))});
    const Story story = stage.run(eye, forward, 3);
    CHECK(story.outcome == Outcome::miss);
    CHECK(story.contacts.empty());
}

TEST_CASE("a direct hit falls off with the distance flown") {
    Stage stage(bolt());
    stage.weapon().falloff = {0, 20, 0};
    stage.stand(500, {stage.head(1, eye + Vec3(0, 0, 10.1))});
    const Story story = stage.run();
    REQUIRE(story.summary() == "hit 1");
    CHECK(story.contacts[0].damage == Approx(10 * 4 * 0.5).margin(0.01));
}

TEST_CASE("a projectile that catches up can be dodged after the shot") {
    ProjectileWeapon weapon = bolt();
    weapon.catch_up = GENERATE(false, true);
    Stage stage(weapon);

    SECTION("the target steps aside at 250 ms") {
        stage.play(700, [&](double ms) { return Poses{stage.head(1, eye + Vec3(ms > 250 ? 1 : 0, 0, 10))}; });
        const Story story = stage.run(eye, forward, 0, 100);
        CHECK(story.outcome == (weapon.catch_up ? Outcome::miss : Outcome::hit));
        CHECK(story.inexact == (weapon.catch_up ? Inexact::catch_up : Inexact::exact));
    }
    SECTION("it gains on the present evenly, and keeps its range") {
        const auto [z, late_ms] =
            GENERATE(std::pair(2.1, 40.0), std::pair(10.1, 100.0), std::pair(25.0, 100.0));
        stage.stand(700, {stage.head(1, eye + Vec3(0, 0, z))});
        const Story story = stage.run(eye, forward, 0, 100);
        REQUIRE(story.summary() == "hit 1");
        CHECK(stage.delay_ms(story.contacts[0]) ==
              Approx((z - 0.1) * 20 + (weapon.catch_up ? late_ms : 0)).margin(0.03));
    }
}

TEST_CASE("a projectile passes its owner's side, even after its owner has left") {
    Stage stage(bolt());
    Pose owner = stage.head(attacker_id, eye), mate = stage.head(1, eye + Vec3(0, 0, 3));
    Pose shield = pose_of(stage.game, 2, door_rig, {{0, 0, 4}});
    owner.head.team = mate.head.team = 7;
    owner.head.parent = EntityId{3};
    shield.head.parent = owner.head.entity;
    stage.game.rules.friendly_fire = GENERATE(false, true);
    stage.play(500, [&](double ms) {
        Poses poses{mate, shield, pose_of(stage.game, 3, door_rig, {{0, 0, 1}}),
                    stage.head(4, eye + Vec3(0, 0, 2), pose_flags::dead),
                    stage.head(5, eye + Vec3(0, 0, 10))};
        if (ms < 15) poses.push_back(owner);
        return poses;
    });
    CHECK(stage.run().summary() == (stage.game.rules.friendly_fire ? "hit 1" : "hit 5"));
}

TEST_CASE("a door stops a projectile only if it is shut when the projectile arrives") {
    Stage stage(bolt());
    const double shuts_ms = GENERATE(80, 120);
    stage.play(500, [&](double ms) {
        return Poses{pose_of(stage.game, 1, door_rig, {{ms < shuts_ms ? 2 : 0, 0, 5}}),
                     stage.head(2, eye + Vec3(0, 0, 10))};
    });
    const Story story = stage.run();
    CHECK(story.summary() == (shuts_ms < 100 ? "stopped 1" : "hit 2"));
    CHECK(story.reason == (shuts_ms < 100 ? Reason::blocker : Reason::none));
}

TEST_CASE("a projectile never meets a body on its way through a teleport") {
    Stage stage(bolt());
    const bool teleports = GENERATE(false, true);
    stage.play(500, [&](double ms) {
        Pose pose = stage.head(1, eye + Vec3(ms < 205 ? -5 : 5, 0, 10.25));
        pose.head.discontinuity = teleports && ms > 205;
        return Poses{pose};
    });
    CHECK(stage.run().outcome == (teleports ? Outcome::miss : Outcome::hit));
}

TEST_CASE("an invulnerable body stops a rocket and takes no splash") {
    Stage stage(rocket());
    stage.stand(500, {stage.head(1, eye + Vec3(0, 0, 10), pose_flags::invulnerable)});
    const Story story = stage.run();
    CHECK(story.summary() == "stopped 1, exploded 0");
    CHECK(story.outcome == Outcome::blocked);
    CHECK(story.reason == Reason::invulnerable);
}

TEST_CASE("a burst on a wall reaches this side of it, nearest first, and not what is hidden") {
    Stage stage(rocket());
    stage.add_wall(10);
    stage.stand(500, {stage.head(1, eye + Vec3(3, 0, 9.8)), stage.head(2, eye + Vec3(-1.2, 0, 8.4)),
                      stage.head(3, eye + Vec3(0, 0, 10.5)), stage.head(4, eye + Vec3(-4.2, 0, 9.8)),
                      pose_of(stage.game, 5, door_rig, {{1.5, 0, 9}}), stage.head(6, eye + Vec3(2, 0, 8))});
    const Story story = stage.run();
    REQUIRE(story.summary() == "stopped 0, exploded 0, absorbed 5, splashed 2, splashed 1");
    CHECK(story.outcome == Outcome::hit);
    CHECK(story.reason == Reason::none);
    CHECK(story.contacts[3].distance_m == Approx(1.9).margin(0.001));
    CHECK(story.contacts[3].damage == Approx(100 * (1 - 1.9 / 4)).margin(0.1));
}

TEST_CASE("a burst on a door reaches this side of it only") {
    Stage stage(rocket());
    stage.stand(500, {pose_of(stage.game, 1, door_rig, {{0, 0, 10}}), stage.head(2, eye + Vec3(0.5, 0, 9)),
                      stage.head(3, eye + Vec3(0.5, 0, 11))});
    CHECK(stage.run().summary() == "stopped 1, exploded 0, absorbed 1, splashed 2");
}

TEST_CASE("a body behind low cover is splashed where it shows") {
    ProjectileWeapon grenade = rocket();
    grenade.lifetime = Millis{100};
    Stage stage(grenade);
    stage.add_wall(6.5F, 1.4F);
    const bool is_one_capsule = GENERATE(false, true);
    if (is_one_capsule)
        stage.game.rigs[humanoid_rig].capsules = {bone("all", head_group, 0.1, {0, 0.1, 0}, eye)};
    stage.stand(200, {pose_of(stage.game, 1, humanoid_rig, {{0, 0, 7}})});
    const Story story = stage.run({0, 0.8, 0});
    REQUIRE(story.summary() == "exploded 0, splashed 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(100));
    CHECK(story.contacts[1].group == head_group);
    CHECK(story.contacts[1].distance_m == Approx(std::hypot(2, 0.9) - 0.1).margin(0.001));
}

TEST_CASE("an explosion hurts its attacker only if the weapon says so") {
    ProjectileWeapon weapon = rocket();
    weapon.explosion->hurts_attacker = GENERATE(false, true);
    Stage stage(weapon);
    stage.add_wall(2);
    Pose owner = stage.head(attacker_id, eye), mate = stage.head(1, eye + Vec3(1, 0, 0));
    owner.head.team = mate.head.team = 1;
    stage.stand(500, {owner, mate});
    CHECK(stage.run().summary() == (weapon.explosion->hurts_attacker ? "stopped 0, exploded 0, splashed 100"
                                                                     : "stopped 0, exploded 0"));
}

TEST_CASE("an explosion in a crowd keeps the nearest victims") {
    Stage stage(rocket());
    stage.add_wall(10);
    Poses crowd;
    for (std::uint32_t i = 1; i <= 90; ++i) {
        crowd.push_back(stage.head(i, eye + Vec3(3.5 - 0.03 * i, 0, 9.5)));
    }
    stage.stand(300, crowd);
    const auto splashed = stage.run().of(ContactKind::splashed);
    REQUIRE(splashed.size() == max_victims);
    CHECK(splashed.front().entity == EntityId{90});
    CHECK(splashed.back().entity == EntityId{27});
}

}  // namespace hantei::test
