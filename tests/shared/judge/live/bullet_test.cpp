#include "shared/judge/shot.hpp"
#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

namespace hantei::test {
namespace {

Poses nobody(double /*ms*/) {
    return {};
}

/// The midpoint method in steps of two microseconds.
Vec3 integrate(Vec3 velocity, double seconds, double drag_per_m) {
    const int steps = static_cast<int>(seconds / 2e-6);
    const double dt = seconds / steps;
    const auto acceleration = [&](const Vec3& v) { return Vec3(0, -9.81, 0) - v * (drag_per_m * length(v)); };
    Vec3 position(0);
    for (int i = 0; i < steps; ++i) {
        const Vec3 middle = velocity + acceleration(velocity) * (dt / 2);
        position += middle * dt;
        velocity += acceleration(middle) * dt;
    }
    return position;
}

}  // namespace

TEST_CASE("a bullet that pierces a wall at the end of its range hits nobody beyond that") {
    const double range_m = GENERATE(10.02, 10.2);
    Stage stage(
        ProjectileWeapon{.speed_mps = 400, .lifetime = Millis{100}, .range_m = range_m, .pierce_walls_m = 1});
    stage.add_box({0, 1, 10.05}, {4, 4, 0.1}, wood);
    // Its face is in the wall, 10.08 m out.
    stage.stand(200, {stage.head(1, eye + forward * 10.2)});
    CHECK(stage.run().of(ContactKind::hit).size() == (range_m > 10.08 ? 1 : 0));
}

TEST_CASE("a flight with drag agrees with a fine integration within a centimetre at a kilometre") {
    const auto [speed_mps, drag_per_m, rise] = GENERATE(table<double, double, double>(
        {{850, 0.001, 0.02}, {1200, 0.0004, 0}, {400, 0.002, 0.5}, {3000, 0.003, 0.1}}));
    const std::int64_t tick_hz = GENERATE(10, 64);
    Stage stage(ProjectileWeapon{.speed_mps = speed_mps,
                                 .gravity_mps2 = 9.81,
                                 .lifetime = Millis{30'000},
                                 .drag_per_m = drag_per_m,
                                 .range_m = 1500},
                tick_hz);
    const Vec3 aim = normalised({0, rise, 1});
    std::optional<std::pair<double, Vec3>> far;
    (void)stage.follow({0, 0, 0}, aim, nobody, [&](double ms, const AttackPlace& place) {
        if (!far && length(place.position) >= 1000) far = {ms, place.position};
    });
    REQUIRE(far);
    const double error_m = length(far->second - integrate(aim * speed_mps, far->first / 1000, drag_per_m));
    CAPTURE(speed_mps, tick_hz);
    CHECK(error_m < 0.001);
}

TEST_CASE("a bullet meets still bodies and walls as a ray does") {
    Dice dice(GENERATE(range(0U, 150U)));
    RayWeapon ray{.range_m = 100,
                  .radius_m = 0.0005,
                  .counts = dice.below(2) == 0 ? CapsuleRule::best : CapsuleRule::first,
                  .pierce_bodies = static_cast<std::uint8_t>(dice.below(4)),
                  .pierce_walls_m = dice.between(0, 0.8)};
    Stage stage(ProjectileWeapon{.speed_mps = dice.between(40, 900),
                                 .lifetime = Millis{1000},
                                 .counts = ray.counts,
                                 .pierce_bodies = ray.pierce_bodies,
                                 .pierce_walls_m = ray.pierce_walls_m});
    stage.weapon().falloff = {5, 25, 0.3};
    stage.game.weapons[rifle] = stage.weapon();
    stage.game.weapons[rifle].kind = ray;
    Poses poses;
    for (std::uint32_t i = 1; i <= 7; ++i) {
        const double z = 3.0 * i + dice.between(0, 1);
        const auto kind = dice.below(4);
        if (kind == 0) {
            // Two layers, which adjoin.
            const double thickness = dice.between(0.02, 0.15);
            stage.add_box({0, 1, z}, {4, 4, thickness}, wood);
            stage.add_box({0, 1, z + thickness}, {4, 4, thickness}, dice.below(5) == 0 ? stone : wood);
        } else {
            const Transform root{{dice.between(-0.2, 0.2), 0, z},
                                 yaw(dice.between(-60, 60) + (kind == 2 ? 90 : 0))};
            poses.push_back(pose_of(stage.game, i, kind == 1 ? door_rig : humanoid_rig, root));
        }
    }
    stage.stand(1100, poses);
    const Vec3 origin{0, dice.between(0.8, 1.7), 0};

    const Attack attack = attack_of(view_at(0), origin);
    const Ruling shot = judge_shot(attack, {attack.attacker}, {}, stage.game, stage.history());
    const Story flight = stage.run(origin);
    CHECK(flight.outcome == shot.outcome);
    CHECK(flight.reason == shot.reason);
    REQUIRE(flight.summary() == Story{.contacts = {shot.contacts.begin(), shot.contacts.end()}}.summary());
    for (std::size_t i = 0; i < shot.contacts.size(); ++i) {
        CHECK(flight.contacts[i].part == shot.contacts[i].part);
        CHECK(flight.contacts[i].distance_m == Approx(shot.contacts[i].distance_m).margin(0.003));
        CHECK(flight.contacts[i].damage == Approx(shot.contacts[i].damage).margin(0.01));
    }
}

TEST_CASE("a piercing bullet meets each body where it is when the bullet gets there") {
    Stage stage(ProjectileWeapon{.speed_mps = 400, .lifetime = Millis{200}, .pierce_bodies = 2});
    // In one tick of 10 ms the bullet passes z 1 after 2.5 ms, and z 3.6 after 9 ms. The second head crosses
    // the line at 100 m/s, so it is there only for a millisecond.
    const double crossing_ms = GENERATE(2.5, 9.0);
    stage.play(300, [&](double ms) {
        return Poses{stage.head(1, eye + Vec3(0, 0, 1)),
                     stage.head(2, eye + Vec3((ms - crossing_ms) / 10, 0, 3.6))};
    });
    const Story story = stage.run();
    CHECK(story.summary() == (crossing_ms == 9 ? "hit 1, hit 2" : "hit 1"));
    CHECK(story.contacts.back().damage == (crossing_ms == 9 ? 20 : 40));
}

TEST_CASE("each pellet of a projectile flies its own way") {
    Stage stage(ProjectileWeapon{.speed_mps = 100, .pellets = 12, .spread_degrees = 10});
    stage.add_wall(10, 30);
    stage.stand(300, {});
    const Story story = stage.run({0, 10, 0});
    const Pellets pattern = pellet_directions(attack_of(view_at(0), {0, 10, 0}), {}, stage.weapon());
    REQUIRE(story.of(ContactKind::stopped).size() == 12);
    CHECK(story.reason == Reason::wall);
    for (const Contact& contact : story.contacts) {
        const Vec3 direction = decode(pattern[contact.pellet]);
        CHECK(length(decode(contact.point) - Vec3(0, 10, 0) - direction * (10 / direction.z)) < 0.001);
    }
}

TEST_CASE("an attack's values and its charge decide its speed, range, damage and fuse") {
    Stage stage(ProjectileWeapon{.speed_mps = 50,
                                 .lifetime = Millis{1000},
                                 .explosion = Explosion{.radius_m = 1, .damage = 100},
                                 .range_m = 500});
    stage.stand(1100, {stage.head(1, eye + Vec3(0, 0.5, 10))});
    const auto burst = [&] { return stage.run().of(ContactKind::exploded).at(0); };

    SECTION("as given") {
        stage.values[Varied::speed_mps] = 20;
        stage.values[Varied::range_m] = 10;
        stage.values[Varied::damage_scale] = 1.5;
        CHECK(stage.delay_ms(burst()) == Approx(500).margin(0.01));
        CHECK(stage.run().of(ContactKind::splashed).at(0).damage == 150);
    }
    SECTION("with an added velocity") {
        stage.values.added_velocity = {30, 0, -10};
        CHECK(length(decode(burst().point) - eye - Vec3(30, 0, 40)) < 0.001);
    }
    SECTION("a quarter charged, and cooked") {
        stage.weapon().charge =
            Charge{.full = Millis{800}, .speed_share = 0, .damage_share = 0.2, .cooks = true};
        stage.values.charge_ms = 200;
        CHECK(stage.delay_ms(burst()) == Approx(800).margin(0.01));
        CHECK(decode(burst().point).z == Approx(12.5 * 0.8).margin(0.001));
        CHECK(stage.run().of(ContactKind::splashed).at(0).damage == 40);
    }
}

TEST_CASE("a blast on the floor reaches over a kerb, and not over cover") {
    const double height_m = GENERATE(0.18, 1.2);
    Stage stage(ExplosionWeapon{.radius_m = 4});
    stage.add_ground();
    stage.add_box({0, height_m / 2, 0.12 + 0.5}, {10, height_m, 1});
    stage.stand(20, {stage.head(1, {0, height_m < 1 ? 0.5 : 0.9, 2})});
    const Attack attack = attack_of(view_at(1), {0, 0, 0}, forward, 1);
    CHECK(judge_shot(attack, {attack.attacker}, {}, stage.game, stage.history()).outcome ==
          (height_m < 1 ? Outcome::hit : Outcome::miss));
}

TEST_CASE("a weapon for allies passes enemies, and is stopped by a door that it does not heal") {
    Stage stage(ProjectileWeapon{.speed_mps = 50, .pierce_bodies = 1});
    stage.weapon().damage = -10;
    stage.weapon().targets = TargetRule::allies;
    stage.attacker = Attacker{.entity = EntityId{attacker_id}, .team = 1};
    Poses poses{stage.head(1, eye + Vec3(0, 0, 2)), stage.head(2, eye + Vec3(0, 0, 4)),
                pose_of(stage.game, 3, door_rig, {{0, 0, 6}}), stage.head(4, eye + Vec3(0, 0, 8))};
    poses[0].head.team = 2;
    poses[1].head.team = poses[3].head.team = 1;
    stage.stand(300, poses);
    const Story story = stage.run();
    REQUIRE(story.summary() == "hit 2, stopped 3");
    CHECK(story.contacts[0].damage == -40);
    CHECK(story.contacts[1].damage == 0);
}

}  // namespace hantei::test
