#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

/// A sphere of radius 1 at the origin, for a second, with a pulse every 300 ms.
HazardWeapon fire() {
    return {.duration = Millis{1000}, .pulse = Millis{300}};
}

Vec3 ahead(double z, double x = 0) {
    return eye + Vec3(x, 0, z);
}

}  // namespace

TEST_CASE("a body that walks through a hazard enters, stays for each pulse and leaves") {
    Stage stage(fire());
    stage.play(1000, [&](double ms) {
        return Poses{stage.head(1, ahead(-1.3 + ms * 0.003)), stage.head(attacker_id, eye)};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "entered 1, stayed 1, stayed 1, left 1");
    CHECK(story.outcome == Outcome::hit);
    const double expected_ms[] = {66.67, 366.67, 666.67, 800};
    for (std::size_t i = 0; i < 4; ++i) {
        CHECK(stage.delay_ms(story.contacts[i]) == Approx(expected_ms[i]).margin(0.05));
        CHECK(story.contacts[i].damage == (i < 3 ? 10 : 0));
    }
}

TEST_CASE("a body that crosses a hazard within one tick enters and leaves") {
    Stage stage(fire());
    stage.play(1000, [&](double ms) { return Poses{stage.head(1, ahead(ms < 15 ? -11 : 11))}; });
    const Story story = stage.run();
    REQUIRE(story.summary() == "entered 1, left 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(14.5).margin(0.001));
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(15.5).margin(0.001));
}

TEST_CASE("the number of pulses does not depend on the tick rate") {
    HazardWeapon weapon = fire();
    weapon.pulse = Millis{100};
    Stage stage(weapon, GENERATE(20, 64, 128));
    stage.stand(1100, {stage.head(1, eye)});
    const Story story = stage.run(eye, forward, 3);
    CHECK(story.of(ContactKind::stayed).size() == 9);
    CHECK(story.contacts.back().kind == ContactKind::left);
    CHECK(stage.delay_ms(story.contacts.back()) == Approx(1000));
}

TEST_CASE("a body that sways at the rim, or flickers invulnerable, takes at most one dose a pulse") {
    Stage stage(fire());
    const bool sways = GENERATE(false, true);
    const double period_ms = GENERATE(40.0, 130.0, 290.0, 340.0);
    stage.play(1000, [&](double ms) {
        const bool is_out = std::fmod(ms, period_ms) > period_ms / 2;
        if (sways) return Poses{stage.head(1, ahead(is_out ? 1.13 : 1.07))};
        return Poses{stage.head(1, eye, is_out ? pose_flags::invulnerable : std::uint16_t{0})};
    });
    const Story story = stage.run();
    std::vector<double> doses_ms;
    for (const Contact& contact : story.contacts) {
        if (contact.damage > 0) doses_ms.push_back(stage.delay_ms(contact));
    }
    REQUIRE(doses_ms.size() >= 3);
    for (std::size_t i = 1; i < doses_ms.size(); ++i) {
        CHECK(doses_ms[i] - doses_ms[i - 1] >= 299.999);
    }
    CHECK(story.of(ContactKind::entered).size() == story.of(ContactKind::left).size());
}

TEST_CASE("a pulse shorter than a tick comes once a tick") {
    Stage stage(HazardWeapon{.duration = Millis{100}, .pulse = Millis{1}});
    stage.stand(100, {stage.head(1, eye)});
    CHECK(stage.run().of(ContactKind::stayed).size() == 9);
}

TEST_CASE("a body leaves a hazard when it dies, turns invulnerable or leaves the match") {
    HazardWeapon weapon = fire();
    weapon.spreads = GENERATE(false, true);
    Stage stage(weapon);
    const std::uint16_t flags = GENERATE(as<std::uint16_t>{}, pose_flags::dead, pose_flags::invulnerable, 0);
    stage.play(1000, [&](double ms) {
        if (ms < 195) return Poses{stage.head(1, eye)};
        return flags != 0 ? Poses{stage.head(1, eye, flags)} : Poses{};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "entered 1, left 1");
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(200));
}

TEST_CASE("a body that respawns inside a hazard leaves as its old life and enters as its new one") {
    Stage stage(fire());
    stage.play(1000, [&](double ms) {
        Pose pose = stage.head(1, eye);
        pose.head.life = ms < 795 ? 4 : 5;
        return Poses{pose};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "entered 1, stayed 1, stayed 1, left 1, entered 1, left 1");
    CHECK(story.contacts[3].life == 4);
    CHECK(story.contacts[4].life == 5);
}

TEST_CASE("a capsule lies along the aim, and a box stands upright facing it") {
    HazardWeapon weapon{.radius_m = 0.3, .length_m = 5, .size_m = {1, 1, 6}, .duration = Millis{10}};
    weapon.shape = GENERATE(HazardShape::capsule, HazardShape::box);
    Stage stage(weapon);
    stage.stand(10, {stage.head(1, eye + Vec3(4, 3, 0)), stage.head(2, eye + Vec3(-3, 0.55, 0)),
                     stage.head(3, ahead(0.65))});
    CHECK(stage.run(eye, {4, 3, 0}).summary() ==
          (weapon.shape == HazardShape::capsule ? "entered 1, left 1" : "entered 2, left 2"));
}

TEST_CASE("a hazard lands on the wall that its aim meets, and the wall shields what is behind") {
    HazardWeapon weapon = fire();
    weapon.range_m = 20;
    weapon.duration = Millis{100};
    Stage stage(weapon);
    stage.add_wall(5);
    stage.stand(100, {stage.head(1, ahead(4.7, 0.5)), stage.head(2, ahead(5.3)), stage.head(3, ahead(20))});
    CHECK(stage.run().summary() == "entered 1, left 1");
}

TEST_CASE("a body enters when the door that shielded it opens") {
    Stage stage(HazardWeapon{.duration = Millis{200}});
    stage.play(200, [&](double ms) {
        return Poses{stage.head(1, ahead(0.8)), pose_of(stage.game, 2, door_rig, {{ms * 0.008, 0, 0.3}})};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "absorbed 2, entered 1, left 1");
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(125).margin(0.05));
}

TEST_CASE("a body enters when it is in sight for only part of a tick") {
    Stage stage(HazardWeapon{.duration = Millis{60}});
    stage.play(60, [&](double ms) {
        return Poses{stage.head(1, ahead(0.8)), pose_of(stage.game, 2, door_rig, {{ms * 0.04, 0, 0.3}}),
                     pose_of(stage.game, 3, door_rig, {{ms * 0.04 - 2.1, 0, 0.3}})};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "absorbed 2, entered 1, left 1");
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(25).margin(0.05));
    CHECK(stage.delay_ms(story.contacts[2]) == Approx(27.5).margin(0.05));
}

TEST_CASE("a hazard tests only the capsules on its layers") {
    Stage stage(fire());
    stage.weapon().layers = 2;
    stage.stand(1000, {stage.head(1, eye)});
    CHECK(stage.run().outcome == Outcome::miss);
}

TEST_CASE("a hazard that follows goes with the body that the aim met, until that life ends") {
    HazardWeapon weapon = fire();
    weapon.range_m = 20;
    weapon.pulse = Millis{5000};
    weapon.follows = GENERATE(false, true);
    Stage stage(weapon);
    stage.play(1000, [&](double ms) {
        Pose runner = stage.head(1, ahead(5, ms < 595 ? ms * 0.01 : 50));
        runner.head.life = ms < 595 ? 0 : 1;
        return Poses{runner, stage.head(2, ahead(5.5, 3)), stage.head(3, ahead(5.5, 6))};
    });
    CHECK(stage.run().summary() ==
          (weapon.follows ? "entered 1, entered 2, left 2, entered 3, left 1, left 3" : "entered 1, left 1"));
}

TEST_CASE("a hazard without range turns with its attacker, from the attacker's eye") {
    Stage stage(HazardWeapon{HazardShape::capsule, 0.1, 3, {}, 0, Millis{200}, Millis{500}, true});
    stage.play(200, [&](double ms) {
        return Poses{pose_of(stage.game, attacker_id, head_rig, {Vec3(0), yaw(ms)}),
                     stage.head(1, ahead(0, 2))};
    });
    const Story story = stage.run(ahead(0.4));
    REQUIRE(story.summary() == "entered 1, left 1");
    CHECK(stage.delay_ms(story.contacts[0]) == Approx(90 - 5.74).margin(0.03));
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(90 + 5.74).margin(0.03));
}

TEST_CASE("one burning enemy keeps burning and ignites the next, but not the attacker or through a wall") {
    HazardWeapon weapon = fire();
    weapon.spreads = true;
    weapon.pulse = Millis{800};
    Stage stage(weapon);
    stage.add_wall(0.25F, 4, 3, 20);
    stage.play(1000, [&](double ms) {
        return Poses{stage.head(1, ahead(0, std::min(ms * 0.01, 5.0))),
                     stage.head(2, ahead(0, 5.9)),
                     stage.head(3, ahead(0, 6.8)),
                     stage.head(4, ahead(0.5, 5)),
                     stage.head(5, ahead(0, 8)),
                     stage.head(attacker_id, ahead(-0.5, 5))};
    });
    const Story story = stage.run();
    REQUIRE(story.summary() == "entered 1, entered 2, entered 3, stayed 1, left 1, left 2, left 3");
    CHECK(stage.delay_ms(story.contacts[1]) == Approx(480).margin(0.05));
    CHECK(stage.delay_ms(story.contacts[2]) <= 490);
}

TEST_CASE("a full hazard admits the next body when one leaves") {
    Stage stage(HazardWeapon{.duration = Millis{100}});
    stage.play(100, [&](double ms) {
        Poses crowd;
        for (std::uint32_t i = 70; i >= 1; --i) {
            crowd.push_back(stage.head(i, eye, i == 1 && ms > 45 ? pose_flags::dead : 0));
        }
        return crowd;
    });
    const Story story = stage.run();
    const auto entered = story.of(ContactKind::entered);
    REQUIRE(entered.size() == max_victims + 1);
    CHECK(entered.back().entity == EntityId{65});
    CHECK(stage.delay_ms(entered.back()) == Approx(50));
    CHECK(story.of(ContactKind::left).size() == entered.size());
}

TEST_CASE("a hazard that is cut short lets everyone leave") {
    Stage stage(fire());
    stage.stand(100, {stage.head(1, eye)});
    LiveAttack hazard = stage.launch();
    REQUIRE(stage.finish(hazard).outcome == Outcome::pending);
    const Ruling ruling = hazard.end_now(Ending::cancel, stage.game, stage.history());
    CHECK(ruling.outcome == Outcome::hit);
    REQUIRE(ruling.contacts.size() == 1);
    CHECK(ruling.contacts[0].kind == ContactKind::left);
    CHECK(stage.delay_ms(ruling.contacts[0]) == Approx(100));
}

}  // namespace hantei::test
