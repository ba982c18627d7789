#include "tests/support/parts.hpp"

#include "shared/judge/query.hpp"
#include "shared/judge/shot.hpp"
#include "shared/rig/bones.hpp"
#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

namespace hantei::test {
namespace {

/// The weapon does 10.
struct Yard : Stage {
    explicit Yard(const decltype(Weapon::kind)& kind) : Stage(kind) { game = with_parts(game); }

    [[nodiscard]] Pose zombie(double z, std::initializer_list<std::uint8_t> off = {},
                              std::uint32_t entity = 1) const {
        return without(game, pose_of(game, entity, zombie_rig, {{0, 0, z}}), off);
    }
    [[nodiscard]] Story shoot(const Vec3& origin = eye, const Vec3& aim = forward, double view_ms = 5) {
        const Attack attack = attack_of(history().snapshot_view(time(view_ms)).value(), origin, aim, 1);
        const Ruling ruling = judge_shot(attack, {attack.attacker}, SpreadSeed{}, game, history());
        return {ruling.outcome, ruling.reason, {ruling.contacts.begin(), ruling.contacts.end()}};
    }
    /// Each contact's kind, part and damage: "pierced helmet 10, hit head 20".
    [[nodiscard]] std::string told(const Story& story) const {
        std::string text;
        for (const Contact& contact : story.contacts) {
            if (contact.part == no_index) continue;
            const std::string line = Story{.contacts = {contact}}.summary();
            text += (text.empty() ? "" : ", ") + line.substr(0, line.find(' ') + 1) +
                    part_of(game.rigs[contact.rig], contact.part).name + ' ' +
                    std::to_string(std::lround(contact.damage));
        }
        return text;
    }
};

ProjectileWeapon bomb(Reports reports = Reports::body) {
    return {.speed_mps = 0.01,
            .lifetime = Millis{1},
            .explosion = Explosion{.radius_m = 3, .damage = 60, .reports = reports}};
}

/// A zombie with a stone shield of 1 m by 1 m on its one bone, which is at (0, 1.7, -1) at rest.
void give_shield(Game& game) {
    Rig& rig = game.rigs[zombie_rig];
    rig.bones = {{"hand", {0, 1.7, -1}, yaw(90)}};
    rig.boxes = {{{{0, 1.7, -1}, {}, {0.5, 0.5, 0.02}}, stone, "shield", no_index, {0, Vec3(0)}}};
}

Pose shielded(const Game& game, double z, const BoneTransform& hand) {
    std::vector<CapsuleEnds> ends(posed_parts(game.rigs[zombie_rig]));
    ends_from_bones(game.rigs[zombie_rig], {&hand, 1}, ends);
    return pose_of(game, 1, zombie_rig, {{0, 0, z}}, ends);
}

}  // namespace

TEST_CASE("a part is met until the tick in which it goes off, and the body goes on blending across that") {
    Yard yard(RayWeapon{});
    yard.play(100, [&](double ms) {
        Pose pose = ms < 50 ? yard.zombie(10, {helmet}) : yard.zombie(10, {helmet, zombie_head});
        pose.head.position = quantise_point({0, 0, 10 + ms / 100}).value();
        return Poses{pose};
    });
    CHECK(yard.told(yard.shoot(eye, forward, 49.9)) == "hit head 40");
    CHECK(yard.shoot(eye, forward, 50).outcome == Outcome::miss);
    for (const double ms : {41.0, 45.0, 49.0, 55.0}) {
        const Story story = yard.shoot({0, 1.1, 0}, forward, ms);
        CHECK(story.contacts.at(0).part == zombie_chest);
        CHECK(story.contacts.at(0).distance_m == Approx(9.8 + ms / 100).margin(0.001));
    }
}

TEST_CASE("no kind of attack or query meets a part that is off") {
    const auto kind = GENERATE(values<decltype(Weapon::kind)>(
        {ProjectileWeapon{.speed_mps = 50, .lifetime = Millis{100}}, MeleeWeapon{},
         HazardWeapon{
             .shape = HazardShape::capsule, .radius_m = 0.1, .length_m = 2, .duration = Millis{50}}}));
    Yard yard(kind);
    yard.stand(400, {yard.zombie(1, {helmet})});
    CHECK(yard.run().contacts.at(0).part == zombie_head);
    yard.stand(400, {yard.zombie(1, {helmet, zombie_head})});
    CHECK(yard.run().contacts.empty());
    CHECK(!cast({eye, eye, 0}, forward, 9, {}, view_at(1), yard.game, yard.history()));
    overlap(std::array{Capsule{eye, eye + forward, 0.05}}, {}, view_at(1), yard.game, yard.history(),
            [](const QueryHit&) { FAIL("a part that is off overlaps"); });
    // A headless body sees from its chest.
    CHECK(yard.history().rewind(EntityId{1}, view_at(1))->eye().y == Approx(1.15).margin(0.001));
}

TEST_CASE("a helmet stops a bullet, or is pierced at the cost of what lies before the head") {
    const auto counts = GENERATE(CapsuleRule::first, CapsuleRule::best);
    const auto shoot = [&](double pierce_walls_m, std::uint8_t pierce_bodies = 0) {
        Yard yard(
            RayWeapon{.counts = counts, .pierce_bodies = pierce_bodies, .pierce_walls_m = pierce_walls_m});
        yard.stand(20, {yard.zombie(10), yard.zombie(12, {helmet}, 2)});
        const Story story = yard.shoot();
        return name(story.reason) + (": " + yard.told(story));
    };
    CHECK(shoot(0) == "armour: stopped helmet 10");
    CHECK(shoot(0.039) == "armour: stopped helmet 10");
    CHECK(shoot(0.041) == "none: pierced helmet 10, hit head 20");
    // To come out again it has to pierce all 0.24 m of the helmet.
    CHECK(shoot(0.47, 1) == "none: pierced helmet 10, hit head 20");
    CHECK(shoot(0.49, 1) == "none: pierced helmet 10, hit head 20, hit head 10");
}

TEST_CASE("best looks for a boss's core no further than the shot can penetrate") {
    const auto shoot = [](double pierce_walls_m, std::initializer_list<std::uint8_t> off) {
        Yard yard(RayWeapon{.counts = CapsuleRule::best, .pierce_walls_m = pierce_walls_m});
        Rig& boss = yard.game.rigs[zombie_rig];
        boss = rig_of("boss",
                      {bone("skin", torso_group, 1.5, eye, eye), bone("hide", torso_group, 1.4, eye, eye),
                       bone("core", head_group, 0.3, eye, eye)});
        boss.capsules[1].material = wood;
        yard.stand(20, {yard.zombie(10, off)});
        return yard.told(yard.shoot());
    };
    CHECK(shoot(0.15, {}) == "hit skin 10");
    CHECK(shoot(1.09, {}) == "hit skin 10");
    CHECK(shoot(1.11, {}) == "crossed skin 0, pierced hide 10, hit core 20");
    CHECK(shoot(0.15, {1}) == "crossed skin 0, hit core 40");
    CHECK(shoot(9, {1, 2}) == "hit skin 10");
}

TEST_CASE("a soft capsule is reached just when the armour before it costs no more than the shot can pierce") {
    int reached = 0, stopped = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        Dice dice(seed);
        const double pierce_m = dice.between(0.05, 1);
        Yard yard(RayWeapon{.pierce_walls_m = pierce_m});
        Rig& rig = yard.game.rigs[zombie_rig];
        rig = rig_of("knight", {bone("heart", torso_group, 0.15, eye, eye)});
        for (int i = 0; i < 3; ++i) {
            const Vec3 a = eye + dice.point(0.3);
            rig.capsules.push_back(
                bone("plate", torso_group, dice.between(0.05, 0.3), a, a + dice.point(0.3)));
            rig.capsules.back().material = dice.chance(0.5) ? wood : kevlar;
        }
        yard.stand(20, {yard.zombie(2)});

        // The oracle walks the line in steps of 0.1 mm, up to the heart or to the end of the last plate
        // entered.
        const auto holds = [&](const RigCapsule& capsule, double z) {
            const Vec3 offset = eye + Vec3(0, 0, z) - capsule.a, axis = capsule.b - capsule.a;
            return length(offset - axis * std::clamp(dot(offset, axis) / length_squared(axis), 0.0, 1.0)) <
                   capsule.radius_m;
        };
        double cost_m = 0;
        for (int step = -10'000; step < -1500; ++step) {
            double resistance = 0;
            for (const RigCapsule& plate : std::span(rig.capsules).subspan(1)) {
                if (holds(plate, step * 1e-4))
                    resistance = std::max(resistance, plate.material == wood ? 1.0 : 2.0);
            }
            cost_m += resistance * 1e-4;
        }
        if (std::abs(cost_m - pierce_m) < 0.01) continue;
        CAPTURE(seed, cost_m, pierce_m);
        CHECK((yard.shoot().outcome == Outcome::hit) == (cost_m < pierce_m));
        ++(cost_m < pierce_m ? reached : stopped);
    }
    CHECK(reached > 100);
    CHECK(stopped > 30);
}

TEST_CASE("armour stops a projectile and a blade, and says what it took") {
    const auto kind =
        GENERATE(values<decltype(Weapon::kind)>({ProjectileWeapon{.speed_mps = 50}, MeleeWeapon{}}));
    Yard yard(kind);
    yard.stand(400, {yard.zombie(1)});
    const Story story = yard.run();
    CHECK(yard.told(story) == "stopped helmet 10");
    CHECK(story.reason == Reason::armour);

    Pose rolling = yard.zombie(1);
    rolling.head.flags = pose_flags::invulnerable;
    yard.weapon().on_invulnerable = StopOrPass::stop;
    yard.stand(400, {rolling});
    CHECK(yard.told(yard.run()) == "stopped helmet 0");
    CHECK(yard.run().reason == Reason::invulnerable);
}

TEST_CASE("armour takes a blast, and hides what it covers") {
    Yard yard(bomb(Reports::part));
    yard.stand(20, {yard.zombie(1, {zombie_chest, left_leg, right_leg})});
    CHECK(yard.told(yard.run()) == "absorbed helmet 60");
    CHECK(yard.run().outcome == Outcome::miss);
    yard.stand(20, {yard.zombie(1, {zombie_chest, left_leg, right_leg, helmet})});
    CHECK(yard.told(yard.run()) == "splashed head 60");
}

TEST_CASE("an enemy's armour gives no cover from a blast for allies, even if it carries a shield") {
    Yard yard(bomb());
    give_shield(yard.game);
    yard.weapon().targets = TargetRule::allies;
    yard.attacker = Attacker{.entity = EntityId{attacker_id}, .team = 1};
    Pose ally = yard.head(2, eye + Vec3(0, 0, 2));
    ally.head.team = 1;
    // The helmet is on the line, and the shield is 2 m off it.
    yard.stand(20, {shielded(yard.game, 1, {{2, 1.7, -1}, yaw(90)}), ally});
    CHECK(yard.run().summary() == "exploded 0, splashed 2");
}

TEST_CASE("a bomb between two legs gives each its share, if the weapon reports parts or groups") {
    const auto blast = [](Reports reports, double x) {
        ProjectileWeapon weapon = bomb(reports);
        weapon.explosion->falloff = {0, 1, 0};
        Yard yard(weapon);
        yard.stand(20, {yard.zombie(0, {zombie_head, helmet})});
        return yard.told(yard.run({x, 0.2, 0}));
    };
    // The legs are 0.2 m and 0.6 m away, and the chest 0.62 m: alone they would take 48, 24 and 23.
    CHECK(blast(Reports::body, 0.2) == "splashed left_leg 48");
    CHECK(blast(Reports::group, 0.2) == "splashed left_leg 33, splashed chest 15");
    CHECK(blast(Reports::part, 0.2) == "splashed left_leg 24, splashed right_leg 12, splashed chest 11");
}

TEST_CASE("a hazard that reports parts shares each dose among those inside, and burns armour and boxes") {
    Yard yard(HazardWeapon{
        .radius_m = 0.7, .duration = Millis{150}, .pulse = Millis{100}, .reports = Reports::part});
    yard.stand(200, {yard.zombie(0)});
    CHECK(yard.told(yard.run({0, 0.05, 0})) ==
          "entered left_leg 5, entered right_leg 5, stayed left_leg 5, stayed right_leg 5");
    CHECK(yard.told(yard.run({0, 2.4, 0})) == "absorbed helmet 10, absorbed helmet 10");

    for (const HazardShape shape : {HazardShape::sphere, HazardShape::box}) {
        Yard shed(HazardWeapon{.shape = shape, .radius_m = 0.5, .duration = Millis{50}});
        shed.stand(200, {pose_of(shed.game, 1, door_rig, {{0, 0, 0.49}}),
                         pose_of(shed.game, 2, door_rig, {{0, 0, -0.61}})});
        CHECK(shed.run().summary() == "absorbed 1");
    }
}

TEST_CASE("a bullet or a blast that meets a crate names the box and its damage") {
    const auto crates = [](const Game& game) {
        return Poses{pose_of(game, 1, crate_rig, {{0, 0, 2}}), pose_of(game, 2, crate_rig, {{0, 0, 3}}),
                     pose_of(game, 3, crate_rig, {{1, 0, 2}})};
    };
    Yard range(RayWeapon{});
    range.stand(20, crates(range.game));
    CHECK(range.told(range.shoot({0, 1.05, 0})) == "stopped lid 10");
    CHECK(range.shoot({0, 0.5, 0}).reason == Reason::blocker);
    // Two crates that touch are one wall, and each takes its damage.
    std::get<RayWeapon>(range.weapon().kind).pierce_walls_m = 2.1;
    CHECK(range.told(range.shoot({0, 0.5, 0})) == "pierced body 10, pierced body 5");

    Yard yard(bomb());
    yard.stand(20, crates(yard.game));
    const Story story = yard.run({0, 0.5, 0});
    CHECK(story.summary() == "exploded 0, absorbed 1, absorbed 3");
    CHECK(yard.told(story) == "absorbed body 60, absorbed body 60");
}

TEST_CASE("a shield follows its bone, and is blended as it turns") {
    Yard yard(RayWeapon{});
    give_shield(yard.game);
    // In 10 ms the hand moves 2 m aside and turns a quarter more.
    yard.play(20, [&](double ms) {
        return Poses{shielded(yard.game, 10, {{ms < 10 ? 0 : 2, 1.7, -1}, yaw(ms < 10 ? 90 : 180)})};
    });
    CHECK(yard.told(yard.shoot(eye, forward, 0)) == "stopped shield 10");
    CHECK(yard.told(yard.shoot(eye, forward, 10)) == "stopped helmet 10");
    CHECK(yard.shoot({2.03, 1.7, 0}, forward, 10).outcome == Outcome::miss);
    CHECK(yard.shoot({2, 1.7, 0}, forward, 10).contacts.at(0).distance_m == Approx(8.5).margin(0.001));
    const OrientedBox halfway = yard.history().rewind(EntityId{1}, view_at(0, 0.5))->box(0);
    CHECK(length(halfway.centre - Vec3(1, 1.7, 9)) < 0.001);
    CHECK(length(halfway.axes.z - Vec3(std::sqrt(0.5), 0, std::sqrt(0.5))) < 0.001);
}

TEST_CASE("a shield that is swung meets a slow projectile when it first touches it") {
    int touched = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        Yard yard(ProjectileWeapon{.speed_mps = 0.01, .radius_m = 0.03, .lifetime = Millis{10}});
        give_shield(yard.game);
        yard.play(20, [&](double) {
            Pose pose = shielded(yard.game, 1, {Vec3(0, 1.7, -1) + dice.point(0.7), dice.quaternion()});
            pose.head.rotation = quantise_rotation(yaw(dice.between(-30, 30))).value();
            return Poses{without(yard.game, pose, {0, 1, 2, 3, 4})};
        });
        const auto gap_at = [&](double fraction) {
            const OrientedBox box = yard.history().rewind(EntityId{1}, view_at(0, 0.5))->at(fraction).box(0);
            const Vec3 local = box.axes.to_local(eye - box.centre);
            const auto beyond = [&](int axis) {
                return std::max(std::abs(local[axis]) - box.half_size[axis], 0.0);
            };
            return length({beyond(0), beyond(1), beyond(2)}) - 0.03;
        };
        int first = 0;
        while (first <= 1000 && gap_at(first / 1000.0) > -0.001) {
            ++first;
        }
        if (gap_at(0) < 0.001 || first > 1000) continue;
        CAPTURE(seed);
        const Story story = yard.run();
        REQUIRE(story.contacts.size() == 1);
        CHECK(yard.delay_ms(story.contacts[0]) <= first / 100.0);
        CHECK(gap_at(yard.delay_ms(story.contacts[0]) / 10) == Approx(0).margin(0.001));
        ++touched;
    }
    CHECK(touched > 20);
}

}  // namespace hantei::test
