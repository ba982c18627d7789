#include "tests/shared/judge/live/stage.hpp"
#include "tests/shared/world/sample_levels.hpp"
#include "tests/support/catch.hpp"

// Live attacks that start in overlap, on a surface, on a vehicle or just after a respawn.

namespace hantei::test {
namespace {

using Kind = decltype(Weapon::kind);

const Kind mine = ProjectileWeapon{.speed_mps = 0.01, .lifetime = Millis{1}, .explosion = Explosion{3, 80}};
const Kind fire = HazardWeapon{.radius_m = 3, .duration = Millis{20}};

/// The entities that took damage, in order.
std::vector<std::uint32_t> hurt(const Story& story) {
    std::vector<std::uint32_t> entities;
    for (const Contact& contact : story.contacts) {
        if (is_hit(contact.kind) && contact.damage > 0)
            entities.push_back(static_cast<std::uint32_t>(contact.entity));
    }
    return entities;
}

using Ids = std::vector<std::uint32_t>;

}  // namespace

TEST_CASE("a rocket flies along or away from the cover that it starts in, and bursts if fired into it") {
    Stage stage(ProjectileWeapon{.speed_mps = 20, .radius_m = 0.1, .lifetime = Millis{600}});
    const int kind = GENERATE(0, 1, 2, 3);
    LevelShapes shapes;
    Poses poses{stage.head(1, eye + Vec3(-0.05, 0, 10))};
    if (kind == 0) shapes.planes.push_back({{{0.08, 0, 0}, {-1, 0, 0}}});
    for (std::uint32_t i = 0; i < 6; ++i) {
        const double z = 2.0 * i;
        if (kind == 1) shapes.boxes.push_back({{{1.08, 2, z}, {}, {1, 2, 1}}});
        if (kind == 2) add_mesh_box(shapes, {{0.08, 0, z - 1}, {1, 4, z + 1}});
        if (kind == 3) poses.push_back(pose_of(stage.game, 2 + i, door_rig, {{0.08, 0, z}, yaw(90)}));
    }
    stage.game.level = *Level::from(shapes);
    stage.stand(600, poses);
    CHECK(stage.run().summary() == "hit 1");
    CHECK(stage.run(eye, {-0.01, 0, 1}).summary() == "hit 1");
    const Story into = stage.run(eye, {0.01, 0, 1});
    REQUIRE(into.outcome == Outcome::blocked);
    CHECK(into.contacts[0].distance_m == 0);
}

TEST_CASE("a fireball leaves the body at its back, unless that body is faster") {
    Stage stage(ProjectileWeapon{.speed_mps = 5, .radius_m = 0.4, .lifetime = Millis{600}});
    const double chase_mps = GENERATE(0.0, 4.0, 6.0);
    stage.play(600, [&](double ms) {
        return Poses{stage.head(1, eye + Vec3(0, 0, 3)),
                     stage.head(2, eye + Vec3(0, 0, chase_mps * ms / 1000 - 0.3))};
    });
    CHECK(stage.run().summary() == (chase_mps < 5 ? "hit 1" : "hit 2"));
    CHECK(stage.run(eye, {1, 0, -0.2}).summary() == "hit 2");
}

TEST_CASE("a blast or a fire on a floor, or a step inside it, reaches those above and nobody below") {
    Stage stage(GENERATE(mine, fire));
    const int kind = GENERATE(0, 1, 2, 3, 4, 5);
    LevelShapes shapes;
    Poses poses{stage.head(1, {1, 1, -1}), stage.head(2, {0.5, -1, -0.5})};
    if (kind == 0) shapes.planes.push_back({{Vec3(0), {0, 1, 0}}});
    // The point is on the joint of two pieces.
    for (const double x : {-4.0, 4.0}) {
        if (kind == 1) shapes.boxes.push_back({{{x, -0.05, 0}, {}, {4, 0.05, 4}}});
        if (kind == 2 || kind == 3) add_mesh_box(shapes, {{x - 4, -0.1, -4}, {x + 4, 0, 4}});
    }
    for (LevelTriangle& triangle : shapes.triangles) {
        if (kind == 3) std::swap(triangle.vertices[0], triangle.vertices[1]);
    }
    if (kind == 4) add_triangle(shapes, {{-9, 0, -9}, {0, 0, 9}, {9, 0, -9}});
    if (kind == 5) poses.push_back(pose_of(stage.game, 3, door_rig, {{0, 0, -2.5}, {1, 0, 0, 1}, 2}));
    // At the foot of a wall, with a body behind that.
    if (GENERATE(false, true)) {
        add_mesh_box(shapes, {{-9, 0, 0}, {9, 4, 0.1}});
        poses.push_back(stage.head(4, {0, 1, 1}));
    }
    stage.game.level = *Level::from(shapes);
    stage.stand(30, poses);
    for (const double steps : {-1.0, 0.0, 1.0}) {
        INFO("floor " << kind << ", " << steps << " steps");
        CHECK(hurt(stage.run(Vec3(0, steps, -steps) * position_step_m)) == Ids{1});
    }
}

TEST_CASE("a blast on a sheet is on the attacker's side of it, whichever way the sheet faces") {
    Stage stage(GENERATE(mine, fire));
    stage.add_wall(0);
    const double side = GENERATE(-1.0, 1.0);
    stage.stand(30, {stage.head(1, eye + Vec3(1, 0, side)), stage.head(2, eye + Vec3(1, 0, -side)),
                     stage.head(attacker_id, eye + Vec3(0, 0, 10 * side))});
    CHECK(hurt(stage.run(eye + Vec3(0, 0, GENERATE(-1.0, 0.0, 1.0) * position_step_m))) == Ids{1});
}

TEST_CASE("a blast or a fire does the same to ankle, chest and head, unless its weapon asks for hit groups") {
    const bool groups = GENERATE(false, true);
    Stage stage(GENERATE(mine, fire));
    stage.weapon().damage = 80;
    if (auto* hazard = std::get_if<HazardWeapon>(&stage.weapon().kind)) {
        hazard->hit_groups = groups;
    } else {
        std::get<ProjectileWeapon>(stage.weapon().kind).explosion.value().hit_groups = groups;
    }
    stage.stand(30, {pose_of(stage.game, 1, humanoid_rig, {})});
    for (const auto& [height_m, multiplier] : {std::pair{0.1, 0.5}, {1.3, 1.0}, {1.75, 4.0}}) {
        const auto contacts = stage.run({0, height_m, 0.3}).contacts;
        const auto dose =
            std::find_if(contacts.begin(), contacts.end(), [](const Contact& of) { return is_hit(of.kind); });
        REQUIRE(dose != contacts.end());
        CHECK(dose->damage == (groups ? 80 * multiplier : 80));
    }
}

TEST_CASE("every live attack meets a fellow rider where the attacker predicts their vehicle") {
    Stage stage(GENERATE(Kind{ProjectileWeapon{.speed_mps = 50, .lifetime = Millis{100}}},
                         Kind{MeleeWeapon{}}, mine, fire,
                         Kind{HazardWeapon{.radius_m = 0.05, .range_m = 9, .duration = Millis{20}}}));
    Pose passenger = stage.head(1, eye + forward);
    passenger.head.parent = EntityId{2};
    stage.stand(300, {passenger, stage.head(2, {0, 0, 0})});
    stage.attacker =
        Attacker{.entity = EntityId{attacker_id}, .ancestors = {EntityId{2}}, .vehicle_shift = {{20, 0, 0}}};
    CHECK(hurt(stage.run(eye + Vec3(20, 0, 0))) == Ids{1});
    CHECK(hurt(stage.run(eye)).empty());
}

TEST_CASE("a blast meets its driver where it predicts itself by then, though its vehicle has turned") {
    // The car goes along +X at 30 m/s for 100 ms, and then along +Z. The driver is 100 ms ahead of its view.
    Stage stage(ProjectileWeapon{.speed_mps = 0.01, .lifetime = Millis{200}, .explosion = Explosion{1, 80}});
    stage.play(500, [&](double ms) {
        const Vec3 car{0.03 * std::min(ms, 100.0), 0, 0.03 * std::max(ms - 100, 0.0)};
        Pose driver = stage.head(attacker_id, eye + car);
        driver.head.parent = EntityId{2};
        return Poses{stage.head(2, car), driver};
    });
    stage.attacker = Attacker{.entity = EntityId{attacker_id},
                              .ancestors = {EntityId{2}},
                              .vehicle_shift = {{3, 0, 0}},
                              .vehicle_lead = stage.time(100) - stage.time(0)};
    CHECK(hurt(stage.run(eye + Vec3(3, 0, 6))) == Ids{attacker_id});
    // The shift alone would put it here, off the road.
    CHECK(hurt(stage.run(eye + Vec3(6, 0, 3))).empty());
}

TEST_CASE(
    "an attack made just after a respawn belongs to the new life, though its view shows the old or none") {
    const Kind aura = HazardWeapon{.radius_m = 3, .duration = Millis{500}, .follows = true};
    Stage stage(GENERATE_COPY(aura, mine));
    const bool shows_old_life = GENERATE(false, true);
    const Vec3 spawn = eye + Vec3(100, 0, 0);
    stage.play(500, [&](double ms) {
        Poses poses{stage.head(1, eye + forward), stage.head(2, spawn - forward),
                    stage.head(3, spawn + forward * 6.0)};
        if (ms < 95 && !shows_old_life) return poses;
        poses.push_back(stage.head(attacker_id, ms < 95 ? eye : spawn + forward * ((ms - 100) / 100)));
        poses.back().head.life = ms < 95 ? 0 : 1;
        return poses;
    });
    stage.attacker = Attacker{EntityId{attacker_id}, 1};
    const Story story = stage.run(spawn + Vec3(0, 0.3, 0));
    if (std::holds_alternative<HazardWeapon>(stage.weapon().kind)) {
        CHECK(hurt(story) == Ids{2, 3});
    } else {
        REQUIRE(hurt(story) == Ids{attacker_id, 2});
        CHECK(story.of(ContactKind::splashed)[0].life == 1);
        CHECK(hurt(stage.run(eye + Vec3(0, 0.3, 0))) == Ids{1});
    }
}

}  // namespace hantei::test
