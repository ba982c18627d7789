#include <map>

#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

namespace hantei::test {
namespace {

constexpr double radius_m = 0.05;

Poses nobody(double /*ms*/) {
    return {};
}

ProjectileWeapon frag(Millis fuse = Millis{12'000}) {
    return {.speed_mps = 15,
            .gravity_mps2 = 9.81,
            .radius_m = radius_m,
            .lifetime = fuse,
            .explosion = Explosion{.radius_m = 2, .damage = 100},
            .on_wall = Response::bounce,
            .on_body = Response::bounce};
}

ProjectileWeapon sticky() {
    ProjectileWeapon weapon = frag(Millis{1000});
    weapon.gravity_mps2 = 0;
    weapon.on_wall = weapon.on_body = Response::stick;
    return weapon;
}

Quat roll(double degrees) {
    const SinCos half = sin_cos_degrees(degrees / 2);
    return {0, 0, half.sin, half.cos};
}

}  // namespace

TEST_CASE("a bounce keeps its shares of the speed into and along the surface") {
    ProjectileWeapon weapon = frag(Millis{1000});
    weapon.gravity_mps2 = 0;
    weapon.speed_mps = 10;
    Stage stage(weapon);
    stage.add_wall(3.05F);
    const Story story = stage.follow({0, 2, 0}, {0.8, 0, 0.6}, nobody);
    REQUIRE(story.summary() == "bounced 0, exploded 0");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(500).margin(0.01));
    CHECK(length(decode(story.contacts[1].point) - Vec3(4 + 0.5 * 8 * 0.7, 2, 3 - 0.5 * 6 * 0.4)) < 0.002);
    CHECK(story.outcome == Outcome::miss);
}

TEST_CASE("a grenade comes to rest on stairs, in corners and in a groove, and never enters a wall") {
    Dice dice(GENERATE(range(0U, 120U)));
    ProjectileWeapon weapon = frag();
    weapon.speed_mps = dice.below(4) == 0 ? dice.between(50, 2000) : dice.between(1, 25);
    weapon.restitution = dice.between(0, 0.6);
    Stage stage(weapon, dice.below(3) == 0 ? 20 : 64);
    // A closed room 6 m each way, with sheets of no thickness at both ends.
    stage.add_ground();
    stage.add_wall(-3, 7);
    stage.add_wall(3, 7);
    stage.add_box({0, 6.005, 0}, {8, 0.01, 8});
    stage.add_box({-3.005, 3, 0}, {0.01, 8, 8});
    stage.add_box({3.005, 3, 0}, {0.01, 8, 8});
    for (int step = 1; step <= 10; ++step) {
        stage.add_box({-1.5, step * 0.09, -3 + (11 - step) * 0.14}, {3, step * 0.18, (11 - step) * 0.28});
    }
    stage.add_box({1.2, 1.3, 1.5}, {0.05, 2.4, 3}, stone, roll(15));
    stage.add_box({1.8, 1.3, 1.5}, {0.05, 2.4, 3}, stone, roll(-15));

    const Vec3 origin{dice.between(-2.5, 2.5), dice.between(3, 5), dice.between(-2.5, 2.5)};
    const Vec3 aim{dice.between(-1, 1), dice.between(-1, 0.3), dice.between(-1, 1)};
    double deepest_m = 0, furthest_m = 0;
    const Story story = stage.follow(origin, aim, nobody, [&](double, const AttackPlace& place) {
        const auto wall = stage.game.level.nearest(as_capsule({place.position, radius_m}), 0);
        deepest_m = std::max(deepest_m, wall ? -wall->distance : 0);
        const Vec3 off = place.position - Vec3(0, 3, 0);
        furthest_m = std::max({furthest_m, std::abs(off.x), std::abs(off.y), std::abs(off.z)});
    });
    CAPTURE(weapon.speed_mps, weapon.restitution, origin.x, origin.z);
    CHECK(deepest_m < 0.002);
    CHECK(furthest_m < 3);
    const auto rested = story.of(ContactKind::rested);
    REQUIRE(rested.size() == 1);
    CHECK(story.of(ContactKind::bounced).size() < 80);
    const Vec3 centre = decode(story.of(ContactKind::exploded).at(0).point);
    CHECK(length(centre - decode(rested[0].point)) < radius_m + 0.003);
    // Something is beneath it.
    CHECK(stage.game.level.cast({centre, {0, -1, 0}, 0.03}, radius_m).has_value());
}

TEST_CASE("the touch after max_bounces stops a projectile") {
    ProjectileWeapon weapon = frag();
    weapon.max_bounces = 2;
    Stage stage(weapon);
    stage.add_ground();
    CHECK(stage.follow(eye, {0, -1, 1}, nobody).summary() == "bounced 0, bounced 0, stopped 0, exploded 0");
}

TEST_CASE("a grenade hits a body that it bounces off once, and falls to the ground") {
    Stage stage(frag(Millis{3000}));
    stage.add_ground();
    const Story story = stage.follow({0, 1.4, 0}, forward, [&](double) {
        return Poses{pose_of(stage.game, 1, humanoid_rig, {{0, 0, 1.5}})};
    });
    CHECK(story.summary().starts_with("hit 1, bounced 1, bounced 0"));
    CHECK(story.of(ContactKind::hit).size() == 1);
    CHECK(decode(story.of(ContactKind::rested).at(0).point).z < 1.5);
}

TEST_CASE("a grenade lies on a moving platform, and falls when that has gone") {
    Stage stage(frag(Millis{4000}));
    stage.add_ground();
    stage.values[Varied::speed_mps] = 1;
    stage.values.added_velocity = {5, 0, 0};
    const SinCos half = sin_cos_degrees(45);
    std::map<int, AttackPlace> places;
    const Story story = stage.follow(
        {0, 3.3, 1}, {0, -1, 0},
        [&](double ms) {
            // A door on its back, with its face up at a height of 3 m.
            const Pose platform =
                pose_of(stage.game, 1, door_rig, {{ms / 200, 3, 0}, {half.sin, 0, 0, half.cos}});
            return ms < 2000 ? Poses{platform} : Poses{};
        },
        [&](double ms, const AttackPlace& place) { places[static_cast<int>(std::lround(ms))] = place; });
    CHECK(places[1900].carrier == EntityId{1});
    CHECK(length(places[1900].position - Vec3(9.5, 3 + radius_m, 1)) < 0.01);
    CHECK(places[3900].carrier == EntityId::none);
    CHECK(places[3900].position.y < 0.1);
    CHECK(places[3900].position.x == Approx(9.95).margin(0.01));
    CHECK(story.of(ContactKind::rested).size() == 2);
}

TEST_CASE("a sticky grenade follows the limb that it has hit") {
    Stage stage(sticky());
    stage.game.rigs[head_rig] = rig_of("arm", {bone("arm", limb_group, 0.05, {0, 1.7, 0}, {1, 1.7, 0})});
    const Story story = stage.follow({0.8, 1.7, 0}, forward, [&](double ms) {
        // From 500 ms on, the arm is raised by a quarter turn, and the body walks 2 m.
        const double share = std::clamp((ms - 500) / 400, 0.0, 1.0);
        const SinCos raised = sin_cos_degrees(90 * share);
        const CapsuleEnds arm{{0, 1.7, 0}, {raised.cos, 1.7 + raised.sin, 0}};
        return Poses{pose_of(stage.game, 1, head_rig, {{-2 * share, 0, 3}}, {&arm, 1})};
    });
    REQUIRE(story.summary() == "hit 1, stuck 1, exploded 0, splashed 1");
    CHECK(length(decode(story.contacts[2].point) - Vec3(-2, 2.5, 2.9)) < 0.005);
}

TEST_CASE("a mine goes off once, for the first target in sight after it is armed") {
    ProjectileWeapon mine = sticky();
    mine.lifetime = Millis{0};
    mine.trigger = Trigger{1.5, Millis{1000}};
    Stage stage(mine);
    stage.add_ground();
    stage.add_wall(0.5);
    stage.attacker = Attacker{.entity = EntityId{attacker_id}, .team = 1};
    const Story story = stage.follow({0, 1, 0}, {0, -1, 0}, [&](double ms) {
        Poses poses{stage.head(1, {0, 0.5, 1}), stage.head(2, {0.5, 0.5, 0}),
                    stage.head(3, {ms < 500 ? -1.0 : -1000.0, 0.5, 0}),
                    stage.head(4, {10 - ms / 500, 0.051, 0})};
        poses[1].head.team = 1;
        poses[2].head.discontinuity = ms < 500 ? 0 : 1;
        return poses;
    });
    REQUIRE(story.summary() == "stuck 0, exploded 0, splashed 4");
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(4200).margin(0.5));
}

TEST_CASE("a trigger is armed at its own time, and not at the next tick") {
    ProjectileWeapon weapon = sticky();
    weapon.speed_mps = 10;
    weapon.trigger = Trigger{1.5, Millis{203}};
    Stage stage(weapon);
    const Story story = stage.follow({0, 1, 0}, forward, [&](double) {
        return Poses{stage.head(1, {1, 1, 2})};
    });
    REQUIRE(story.summary() == "exploded 0, splashed 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(203).margin(0.01));
    CHECK(decode(story.contacts[0].point).z == Approx(2.03).margin(0.001));
}

TEST_CASE("a bounce under heavy drag starts from the true velocity") {
    // A full rebound only folds the flight back, whose length is ln(1 + k v t) / k.
    ProjectileWeapon weapon = frag(Millis{1000});
    weapon.speed_mps = 80;
    weapon.gravity_mps2 = 0;
    weapon.drag_per_m = 0.05;
    weapon.restitution = 1;
    Stage stage(weapon);
    stage.add_wall(1.25);
    const Story story = stage.follow({1, 1, 0}, forward, nobody);
    REQUIRE(story.summary() == "bounced 0, exploded 0");
    CHECK(decode(story.contacts[1].point).z ==
          Approx(2 * 1.2 - 0.001 - std::log(5) / 0.05).margin(0.001).epsilon(0));
}

}  // namespace hantei::test
