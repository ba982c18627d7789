#include <algorithm>
#include <random>

#include "shared/judge/live/sweep.hpp"
#include "shared/judge/query.hpp"
#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using Kind = decltype(Weapon::kind);

const Kind bolt = ProjectileWeapon{.speed_mps = 50, .lifetime = Millis{95}};

auto every_kind() {
    return Catch::Generators::values<Kind>(
        {ProjectileWeapon{10, 9.8, 0.05, Millis{200}, false, Explosion{4, 100}},
         MeleeWeapon{.duration = Millis{200}},
         HazardWeapon{.range_m = 3, .duration = Millis{200}, .pulse = Millis{50}, .spreads = true}});
}

/// Humanoids who turn as they cross in front of the attacker, in pairs that coincide, before a door.
Poses crowd_at(const Game& game, double ms) {
    Poses poses{pose_of(game, 50, door_rig, {{0, 0, 2.5}})};
    for (std::uint32_t pair = 0; pair < 6; ++pair) {
        const Transform root{{-1 + 0.3 * pair + ms * 0.002, 0.2, 1.2}, yaw(ms + 40 * pair)};
        poses.push_back(pose_of(game, 1 + pair, humanoid_rig, root));
        poses.push_back(pose_of(game, 11 + pair, humanoid_rig, root));
    }
    return poses;
}

}  // namespace

TEST_CASE("an attack steps from its view's time to each whole tick, and last to its end") {
    Stage stage(bolt);
    stage.stand(200, {});
    LiveAttack attack = stage.launch(eye, forward, 12.5);
    CHECK_FALSE(attack.can_steer());
    for (std::int64_t tick = 2; tick <= 10; ++tick) {
        CHECK(attack.step_end() == time_at(tick));
        CHECK(attack.step(stage.game, stage.history()).outcome == Outcome::pending);
    }
    CHECK(attack.step_end() == time_at(10, 0.75));
    CHECK(attack.step(stage.game, stage.history()).outcome == Outcome::miss);
}

TEST_CASE("a step waits for the next snapshot, not merely the next tick") {
    Stage stage(bolt);
    stage.game.rules.time.snapshot_hz = 25;
    stage.stand(30, {});
    LiveAttack attack = stage.launch();
    CHECK_FALSE(attack.can_step(stage.game, stage.history()));
    store_tick(stage.history(), 4, {});
    CHECK(stage.finish(attack).outcome == Outcome::pending);
    CHECK(attack.step_end() == time_at(5));
    CHECK(attack.inexact() == Inexact::exact);
}

TEST_CASE("a lost snapshot is bridged, and the attack says that it is inexact") {
    Stage stage(bolt);
    stage.stand(0, {stage.head(1, eye + Vec3(-1, 0, 2.6))});
    LiveAttack attack = stage.launch();
    store_tick(stage.history(), 10, {stage.head(1, eye + Vec3(1, 0, 2.6))});
    const Story story = stage.finish(attack);
    CHECK(story.summary() == "hit 1");
    CHECK(story.inexact == Inexact::missing_snapshot);
}

TEST_CASE("a lost snapshot leaves an attack exact if no body can have come near its path") {
    Stage stage(bolt);
    const double arrives_x = GENERATE(30.0, 1.0);
    stage.stand(0, {stage.head(1, eye + Vec3(30, 0, 2.6))});
    LiveAttack attack = stage.launch();
    store_tick(stage.history(), 10,
               {stage.head(1, eye + Vec3(30, 0, 2.6)), stage.head(2, eye + Vec3(arrives_x, 0, 2.6))});
    CHECK(stage.finish(attack).inexact == (arrives_x > 1 ? Inexact::exact : Inexact::missing_snapshot));
}

TEST_CASE("an attack is inexact near a body that its client holds because the next snapshot withholds it") {
    Stage stage(bolt);
    const double x = GENERATE(30.0, 1.0);
    stage.stand(0, {stage.head(1, eye + Vec3(x, 0, 1))});
    LiveAttack attack = stage.launch();
    const Tick next{stage.history().shape().snapshot_interval};
    REQUIRE(stage.history().withhold(next, EntityId{1}));
    stage.history().close(next);
    CHECK(stage.finish(attack).inexact == (x > 1 ? Inexact::exact : Inexact::missing_snapshot));
}

TEST_CASE("an attack whose ticks have left the ring still ends, against the level alone") {
    Stage stage(bolt);
    stage.add_wall(4);
    stage.stand(100, {stage.head(1, eye + Vec3(0, 0, 2))});
    LiveAttack attack = stage.launch();
    store_tick(stage.history(), 1000, {});
    const Story story = stage.finish(attack);
    CHECK(story.summary() == "stopped 0");
    CHECK(story.inexact == Inexact::missing_snapshot);
}

TEST_CASE("an attack that is cut short before it touches anything is a miss, and stays one") {
    Stage stage(bolt);
    stage.stand(100, {stage.head(1, eye + Vec3(0, 0, 0.3))});
    LiveAttack attack = stage.launch();
    CHECK(attack.end_now(Ending::cancel, stage.game, stage.history()).outcome == Outcome::miss);
    CHECK(stage.finish(attack).outcome == Outcome::miss);
}

TEST_CASE("a client with only the snapshots, stored in another order, finds the very same contacts") {
    Stage stage(GENERATE(every_kind()));
    stage.game.rules.time.snapshot_hz = 50;
    stage.add_ground();
    stage.play(220, [&](double ms) { return crowd_at(stage.game, ms); });
    const Story server = stage.run(eye, forward, 3.7);
    REQUIRE(server.contacts.size() > 4);

    stage.play(220, [&](double ms) {
        Poses poses = static_cast<int>(ms) % 20 == 0 ? crowd_at(stage.game, ms) : Poses{};
        std::reverse(poses.begin(), poses.end());
        return poses;
    });
    const Story client = stage.run(eye, forward, 3.7);
    CHECK(client.inexact == Inexact::exact);
    CHECK(client.outcome == server.outcome);
    CHECK(client.contacts == server.contacts);
}

TEST_CASE("lasting attacks and queries allocate nothing") {
    Stage stage(GENERATE(every_kind()));
    stage.add_ground();
    stage.add_wall(3);
    stage.play(220, [&](double ms) { return crowd_at(stage.game, ms); });
    const Capsule capsule{{0, 0.2, 1}, {0, 1.5, 1}, 0.3};

    const std::size_t before = allocation_count();
    LiveAttack attack = stage.launch();
    Outcome outcome = Outcome::pending;
    while (outcome == Outcome::pending) {
        outcome = attack.step(stage.game, stage.history()).outcome;
    }
    int found = cast(capsule, forward, 5, {}, view_at(1), stage.game, stage.history()) ? 1 : 0;
    overlap({&capsule, 1}, {}, view_at(1), stage.game, stage.history(), [&](const QueryHit&) { ++found; });
    CHECK(allocation_count() == before);
    CHECK(outcome == Outcome::hit);
    CHECK(found > 2);
}

TEST_CASE("giants that spin and leap across the world every tick leave every contact finite and in order") {
    Stage stage(GENERATE(every_kind()));
    std::mt19937 engine(5);
    std::uniform_real_distribution<double> any(-1, 1);
    stage.play(220, [&](double ms) {
        Poses poses;
        for (std::uint32_t entity = 1; entity <= 8; ++entity) {
            const double side = static_cast<int>(ms / 10) % 2 == 0 ? 1 : -1;
            const Transform root{{side * (entity % 2 == 0 ? 99'999 : 3), any(engine) - 60, 1},
                                 {any(engine), any(engine), any(engine), any(engine)},
                                 60};
            poses.push_back(pose_of(stage.game, entity, humanoid_rig, root));
        }
        return poses;
    });
    const Story story = stage.run();
    CHECK(story.outcome == Outcome::hit);
    std::uint32_t delay = 0;
    for (const Contact& contact : story.contacts) {
        REQUIRE(std::isfinite(contact.distance_m + contact.damage));
        REQUIRE(std::exchange(delay, contact.delay) <= contact.delay);
    }
}

TEST_CASE("a sweep that is never given room to advance still ends within its limit") {
    int measures = 0;
    const auto touch = live::time_of_impact(1, [&](double) {
        ++measures;
        return live::Clearance{{0.001, Vec3(0), forward}, 0};
    });
    CHECK_FALSE(touch);
    CHECK(measures == live::max_free_advances + 2049);
}

}  // namespace hantei::test
