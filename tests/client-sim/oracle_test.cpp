#include "client-sim/oracle/oracle.hpp"

#include "client-sim/dice.hpp"
#include "client-sim/oracle/interruption.hpp"
#include "tests/client-sim/range.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace hantei::sim;
using test::Range, test::eye, test::said, test::without, test::wood;

TEST_CASE("The oracle's gap between capsules is the least over many points of their axes") {
    Dice dice(3);
    const auto point = [&] { return Vec3{dice.normal(), dice.normal(), dice.normal()}; };
    for (int i = 0; i < 300; ++i) {
        const Capsule a{point(), point(), 0.1};
        Capsule b{point(), point(), 0.2};
        if (i % 3 == 1) b.b = b.a + (a.b - a.a) * dice.normal();
        if (i % 7 == 1) b.b = b.a;
        const OrientedBox box{point(), {}, {0.3, 0.5, 0.1}};
        double to_capsule = never, to_box = never;
        for (int step = 0; step <= 2000; ++step) {
            to_capsule = std::min(to_capsule, gap(lerp(a.a, a.b, step / 2000.0), b) - a.radius);
            to_box = std::min(to_box, gap(lerp(a.a, a.b, step / 2000.0), box) - a.radius);
        }
        REQUIRE(gap(a, b) <= to_capsule + 1e-9);
        REQUIRE(gap(a, b) >= to_capsule - 1e-4);
        REQUIRE(gap(a, Solid(box)) <= to_box + 1e-5);
        REQUIRE(gap(a, Solid(box)) >= to_box - 1e-3);
    }
}

TEST_CASE("A ray's window lies a millimetre either side of where it enters") {
    const Ray ray{{0, 0, 0}, {0, 0, 1}, 100};
    const Window sphere = approach(ray, 0, Capsule{{0, 0, 10}, {0, 0, 10}, 0.1});
    CHECK(sphere.early == Approx(9.899).margin(1e-7).epsilon(0));
    CHECK(sphere.exact == Approx(9.9).margin(1e-7).epsilon(0));
    CHECK(sphere.late == Approx(9.901).margin(1e-7).epsilon(0));
    CHECK(approach(ray, 0, Capsule{{0, 0, -1}, {0, 0, 1}, 0.1}).late == 0);
    CHECK(approach(ray, 0, Plane{{0, -0.0005, 0}, normalised({0, 1, 0.1})}).early == never);

    const auto triangle = [](double edge_x) { return Triangle{{edge_x, -1, 5}, {edge_x, 1, 5}, {-2, 0, 5}}; };
    CHECK(approach(ray, 0, triangle(0.002)).late == Approx(5));
    CHECK(approach(ray, 0, triangle(0.0005)).late == never);
    CHECK(approach(ray, 0, triangle(-0.0005)).early < 5);
    CHECK(approach(ray, 0, triangle(-0.002)).early == never);
}

TEST_CASE("The oracle tells a hit from a graze from a miss, where the target was drawn") {
    Range range;
    range.runners = {{{0, 0, 10}, {6, 0, 0}}};
    CHECK(said(range.watch(test::rifle, eye + Vec3(0.1485, 0, 0))) == "hit 2");
    CHECK(said(range.watch(test::rifle, eye + Vec3(0.1495, 0, 0))) == "graze 2");
    CHECK(said(range.watch(test::rifle, eye + Vec3(0.1505, 0, 0))) == "graze 2");
    CHECK(said(range.watch(test::rifle, eye + Vec3(0.1515, 0, 0))) == "miss");
}

TEST_CASE("A shot passes through friends and the dead, and stops in the first of anyone else") {
    Range range;
    range.runners = {{{0, 0, 12}}, {{0, 0, 10}}};
    CHECK(said(range.watch(test::rifle, eye)) == "hit 3");
    range.runners[1].status = {.team = 1};
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    range.runners[1].status = {.flags = HANTEI_POSE_DEAD};
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    range.runners[1].status = {.flags = HANTEI_POSE_INVULNERABLE};
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
    range.runners[1] = {{0.15, 0, 10}};
    CHECK(said(range.watch(test::rifle, eye)) == "graze 2 3");
    range.runners[1] = {{0, 0, 5}, {}, {}, test::door};
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
}

TEST_CASE("The rifle passes through 0.15 m of wood in all, and through no concrete") {
    Range range;
    range.runners = {{{0, 0, 10}}};
    range.add_wall({0, 0, 3}, {5, 5, 0.05}, wood);
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    CHECK(said(range.watch(test::shotgun, eye)) == "miss");
    range.add_wall({0, 0, 5}, {5, 5, 0.025}, wood);
    CHECK(said(range.watch(test::rifle, eye)) == "graze 2");
    range.add_wall({0, 0, 7}, {5, 5, 0.025}, wood);
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
    range.level = {};
    range.add_wall({0, 0, 3}, {5, 5, 0.001});
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
}

TEST_CASE("A wall is as thick as the union of its pieces, whether they are boxes or meshes") {
    Range range;
    range.runners = {{{0, 0, 10}}};
    const bool is_mesh = GENERATE(false, true);
    const auto add_slab = [&](float from_z, float to_z) {
        if (!is_mesh) return range.add_wall({0, 0, (from_z + to_z) / 2}, {5, 5, (to_z - from_z) / 2}, wood);
        auto& vertices = range.level.vertices;
        const auto first = static_cast<std::uint32_t>(vertices.size());
        vertices.insert(vertices.end(), {{-5, 0, from_z}, {0, 5, from_z}, {5, 0, from_z}});
        vertices.insert(vertices.end(), {{-5, 0, to_z}, {5, 0, to_z}, {0, 5, to_z}});
        range.level.triangles.push_back({{first, first + 1, first + 2}, wood});
        range.level.triangles.push_back({{first + 3, first + 4, first + 5}, wood});
    };
    SECTION("overlapping") {
        add_slab(3, 3.1F);
        add_slab(3.02F, 3.12F);
    }
    SECTION("one inside another") {
        add_slab(3, 3.12F);
        add_slab(3.01F, 3.11F);
    }
    SECTION("six layers") {
        for (int layer = 0; layer < 6; ++layer) {
            add_slab(3 + 0.02F * static_cast<float>(layer), 3 + 0.02F * static_cast<float>(layer + 1));
        }
    }
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    add_slab(3.1F, 3.17F);
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
}

TEST_CASE("An attack passes through what its attacker rides, and through what rides its attacker") {
    Range range;
    range.runners = {{{0, 0, 10}}, {{0, 0, 4}, {}, {}, test::door}, {{0, 0, 2}, {}, {}, test::door, 3}};
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
    range.attackers_parent = 4;
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    // The nearer door only rides the same thing.
    range.attackers_parent = 3;
    CHECK(said(range.watch(test::rifle, eye)) == "miss");
    range.attackers_parent = 0;
    range.runners[1].parent = 1;
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
}

TEST_CASE("A driver sees its passenger where it predicts its car") {
    // At 32 m/s, 8 ticks put the car 4 m on. The passenger sits 1 m ahead, and the driver fires backward.
    Range range;
    const Vec3 velocity_mps{0, 0, 32};
    range.runners = {{{0, 0, 0}, velocity_mps, {}, test::car},
                     {{0, 0, 1}, velocity_mps, {}, test::grunt, 2},
                     {{0, 0, -10}, velocity_mps}};
    range.attackers_parent = 2;
    CHECK(said(range.watch(test::rifle, eye + Vec3(0, 0, 4), {0, 0, -1})) == "hit 3");
    range.vehicle_lead = 8;
    CHECK(said(range.watch(test::rifle, eye + Vec3(0, 0, 4), {0, 0, -1})) == "hit 4");
    CHECK(said(range.watch(test::rifle, eye + Vec3(0, 0, 4))) == "hit 3");
}

TEST_CASE("A body is as large as its blended scale") {
    Range range;
    range.runners = {{{0, 0, 10}, {}, {}, test::grunt, 0, 2, 0.25}};
    CHECK(said(range.watch(test::rifle, {0.298, 3.3, 0})) == "hit 2");
    CHECK(said(range.watch(test::rifle, {0.302, 3.3, 0})) == "miss");
}

TEST_CASE("A rocket meets a runner where it will be, and its blast reaches only those in sight") {
    Range range;
    range.runners = {{{-1, 0, 10}, {5, 0, 0}}, {{2.5, 0, 10}}, {{3.5, 0, 10}}, {{-2.5, 0, 10}}};
    CHECK(said(range.watch(test::rocket, eye)) == "hit 2 3 5");
    range.add_wall({-1.8, 0, 10}, {0.1, 5, 2});
    CHECK(said(range.watch(test::rocket, eye)) == "hit 2 3");
    range.runners[0].velocity_mps.x = 0;
    CHECK(said(range.watch(test::rocket, eye)) == "miss");
}

TEST_CASE("A rocket that starts touching a wall flies if it is aimed away from it") {
    Range range;
    range.runners = {{{1, 0, 10}}, {{-1, 0, 10}}};
    range.add_wall({-0.13, 0, 0}, {0.05, 5, 1});
    CHECK(said(range.watch(test::rocket, eye, {1, 0, 10})) == "hit 2 3");
    CHECK(said(range.watch(test::rocket, eye, {-0.1, 0, 10})) == "miss");
}

TEST_CASE("A grenade falls") {
    // Thrown level at 20 m/s from 1.65 m, it lands 11.4 m out.
    Range range;
    range.level.planes = {{{{0, 0, 0}, {0, 1, 0}}}};
    range.runners = {{{0, 0, 15.4}}, {{0, 0, 15.8}}};
    CHECK(said(range.watch(test::grenade, eye)) == "hit 2");
}

TEST_CASE("A swing cuts along its arc from the right, until a guard stops it") {
    Range range;
    range.runners = {{{-1, 0, 1}}, {{1, 0, 1}}, {{0, 0, 2}}, {{0, 0, -1}}};
    CHECK(said(range.watch(test::sword, eye)) == "hit 2 3");

    SECTION("a steer takes it to another") {
        range.steers = {{7.5, {eye + Vec3(0, 0, 0.2), {0, 0, 1}}}};
        CHECK(said(range.watch(test::sword, eye)) == "hit 2 3 4");
    }
    SECTION("a guard faces the front only") {
        range.runners[0].status.flags = HANTEI_POSE_BLOCKING;
        CHECK(said(range.watch(test::sword, eye)) == "hit 2 3");
        range.runners[0].start.z = range.runners[1].start.z = -1;
        CHECK(said(range.watch(test::sword, eye, {0, 0, -1})) == "hit 3 5");
    }
    SECTION("a post stands between the two") {
        range.add_wall({0, 0, 1}, {0.05, 5, 0.05});
        CHECK(said(range.watch(test::sword, eye)) == "hit 2 3");
        std::get<MeleeWeapon>(range.game.weapons[test::sword].kind).on_wall = StopOrPass::stop;
        CHECK(said(range.watch(test::sword, eye)) == "hit 2");
    }
    SECTION("a wall hides the first") {
        range.add_wall({-0.6, 0, 0.5}, {0.5, 5, 0.02});
        CHECK(said(range.watch(test::sword, eye)) == "hit 3");
    }
    SECTION("the first dodges") {
        range.runners[0].status.flags = HANTEI_POSE_INVULNERABLE;
        CHECK(said(range.watch(test::sword, eye)) == "hit 3");
        range.game.weapons[test::sword].on_invulnerable = StopOrPass::stop;
        CHECK(said(range.watch(test::sword, eye)) == "miss");
    }
    SECTION("one stands inside the attacker") {
        range.runners = {{{0, 0, 0.05}}};
        CHECK(said(range.watch(test::sword, eye)) == "hit 2");
    }
    SECTION("a steer turns it no faster than the weapon allows") {
        range.runners = {{{0, 0, -1}}};
        range.steers = {{1.5, {eye, {1, 0, -0.6}}}};
        CHECK(said(range.watch(test::sword, eye)) == "miss");
        std::get<MeleeWeapon>(range.game.weapons[test::sword].kind).turn_degrees_per_s = 720;
        CHECK(said(range.watch(test::sword, eye)) == "hit 2");
    }
}

TEST_CASE("A move cuts at its root within its window, which the play rate and a hit-stop shift") {
    Range range;
    range.runners = {{{0, 0, 1.5}}, {{0, 0, -1}}};
    const auto cut_time = [&] { return range.watch(test::greatsword, Vec3(0)).cut_times.at(2).exact; };
    CHECK(said(range.watch(test::greatsword, Vec3(0))) == "hit 2");
    CHECK(said(range.watch(test::greatsword, Vec3(0), {0, 5, -1})) == "hit 3");
    // The blade points straight ahead 370 ms, or 23.7 ticks, after the view.
    const double plain = cut_time();
    CHECK(plain == Approx(24).margin(0.5));

    SECTION("a faster rate") {
        range.values.play_rate = 1.25;
        CHECK(cut_time() - 1 == Approx((plain - 1) / 1.25));
    }
    SECTION("an earlier victim") {
        range.runners[1].start = {-1, 0, 0.7};
        CHECK(cut_time() == Approx(plain + 3).margin(0.001));
    }
    SECTION("root motion, which a wall stops") {
        std::get<MeleeWeapon>(range.game.weapons[test::greatsword].kind).root_motion = {{0, 0, 0}, {0, 0, 4}};
        range.runners = {{{0, 0, 3.5}}};
        CHECK(said(range.watch(test::greatsword, Vec3(0))) == "hit 2");
        range.add_wall({0, 1.26, 0.5}, {0.01, 0.3, 0.01});
        CHECK(said(range.watch(test::greatsword, Vec3(0))) == "miss");
    }
}

TEST_CASE("Fire stays on the body that it lands on, and spreads to those whom that body passes") {
    Range range;
    range.runners = {{{0, 0, 10}, {4, 0, 0}}, {{5, 0, 11}}, {{5, 0, 12}}, {{5, 0, 14}}};
    CHECK(said(range.watch(test::fire, eye)) == "hit 2 3 4");
    range.add_wall({5, 0, 11.5}, {5, 5, 0.05});
    CHECK(said(range.watch(test::fire, eye)) == "hit 2 3");
    CHECK(said(range.watch(test::fire, eye, {-1, 0, 1})) == "miss");
}

TEST_CASE("No kind of attack meets a part that is off") {
    Range range;
    const auto weapon = GENERATE(test::rifle, test::rocket, test::sword, test::fire);
    range.runners = {{{0, 0, 1.5}, {}, without({test::helmet}), test::zombie}};
    CHECK(said(range.watch(weapon, eye)) == "hit 2");
    range.runners[0].status = without({test::helmet, test::head});
    CHECK(said(range.watch(weapon, eye)) == "miss");
}

TEST_CASE("A helmet stops all but the rifle, which pierces it where the head is near enough inside") {
    Range range;
    range.runners = {{{0, 0, 1.5}, {}, {}, test::zombie}};
    const std::set<BodyPart> helmet{{2, test::helmet}};
    std::get<ProjectileWeapon>(range.game.weapons[test::rocket].kind).explosion.reset();
    for (const auto weapon : {test::shotgun, test::rocket}) {
        CHECK(said(range.watch(weapon, eye)) == "miss");
        CHECK(range.watch(weapon, eye).solids == helmet);
    }
    CHECK(said(range.watch(test::sword, eye + up * 0.1)) == "miss");
    // There are 2.8 cm of kevlar before the head here, 12 cm near its crown, and the rifle passes 7.5 cm.
    CHECK(said(range.watch(test::rifle, eye)) == "hit 2");
    CHECK(range.watch(test::rifle, eye).solids == helmet);
    CHECK(said(range.watch(test::rifle, eye + up * 0.125)) == "miss");
    range.runners[0].status = without({test::helmet});
    CHECK(said(range.watch(test::rifle, eye + up * 0.125)) == "hit 2");
    CHECK(range.watch(test::rifle, eye).solids.empty());
}

TEST_CASE("The rifle reaches a head that lies within another body's helmet") {
    Range range;
    range.runners = {{{0, 0, 1.51}, {}, {}, test::zombie},
                     {{0, 0, 1.5}, {}, without({test::helmet}), test::zombie}};
    CHECK(said(range.watch(test::rifle, eye)) == "hit 3");
}

TEST_CASE("A helmet shades the head from a blast above it") {
    Range range;
    std::get<ProjectileWeapon>(range.game.weapons[test::rocket].kind).explosion->radius_m = 0.25;
    range.runners = {{{0, 0, 0}, {}, {}, test::zombie}};
    CHECK(said(range.watch(test::rocket, {0, 5, 0}, -up)) == "miss");
    std::get<ProjectileWeapon>(range.game.weapons[test::rocket].kind).explosion->radius_m = 3;
    CHECK(said(range.watch(test::rocket, {0, 5, 0}, -up)) == "hit 2");
}

TEST_CASE("A fire on top of a helmet burns nobody, not even in the instant of its wearer's death") {
    Range range;
    range.runners = {{.start = {0, 0, 0.02}, .rig = test::zombie, .death_tick = 20}};
    CHECK(said(range.watch(test::fire, {0, 5, 0}, -up)) == "miss");
    range.runners[0].status = without({test::helmet});
    CHECK(said(range.watch(test::fire, {0, 5, 0}, -up)) == "hit 2");
}

TEST_CASE("A crate's lid is struck while it is on, and then hides nobody") {
    Range range;
    range.runners = {{{0, 0, 10}}, {{0, 0, 5}, {}, {}, test::crate}};
    const Seen covered = range.watch(test::rifle, {0, 0.85, 0});
    CHECK(said(covered) == "miss");
    CHECK(covered.solids == std::set<BodyPart>{{3, test::lid}});
    range.runners[1].status = without({test::lid});
    CHECK(said(range.watch(test::rifle, {0, 0.85, 0})) == "hit 2");
    CHECK(range.watch(test::rifle, {0, 0.5, 0}).solids == std::set<BodyPart>{{3, test::crate_body}});
}

TEST_CASE(
    "A blast or a fire near the ground sees over a kerb, but not over a low wall or through a ceiling") {
    Range range;
    range.level.planes = {{{{0, 0, 0}, {0, 1, 0}}}};
    const auto weapon = GENERATE(test::rocket, test::fire);
    std::get<HazardWeapon>(range.game.weapons[test::fire].kind).radius_m = 2;
    range.runners = {{{0, 0, 1.5}, {}, {}, test::snake}};
    const auto drop = [&] { return said(range.watch(weapon, {0, 0.2, -0.1}, -up)); };
    range.add_wall({0, 0.12, 0.1}, {5, 0.12, 0.02});
    CHECK(drop() == "hit 2");
    SECTION("a wall") {
        range.add_wall({0, 0.25, 0.1}, {5, 0.25, 0.02});
    }
    SECTION("a ceiling") {
        range.add_wall({0, 0.24, -1}, {5, 0.01, 1.1});
    }
    CHECK(said(range.watch(weapon, {0, 0.11, -0.1}, -up)) == "miss");
}

TEST_CASE("A swing that is interrupted cuts only those whom it reached before") {
    Range range;
    range.runners = {{{-1, 0, 1}}, {{1, 0, 1}}};
    range.interruption = {8, 10, 10};
    CHECK(said(range.watch(test::sword, eye)) == "hit 2");
    range.interruption = {8, 17, 17};
    CHECK(said(range.watch(test::sword, eye)) == "hit 2 graze 3");
    range.interruption = {1, 1, 1};
    CHECK(said(range.watch(test::sword, eye)) == "miss");
}

TEST_CASE("A swing goes on for as long after its start as its attacker did after firing") {
    // Fired at tick 10 on a view of tick 4. The snapshots show the change from tick 16 on.
    const auto [later, is_break] = GENERATE(table<Status, bool>({{{.life = 1, .discontinuity = 1}, false},
                                                                 {{.life = 1}, false},
                                                                 {{.life = 2, .discontinuity = 1}, true},
                                                                 {{.life = 1, .discontinuity = 2}, true},
                                                                 {{1, HANTEI_POSE_DEAD, 1}, true}}));
    Archive archive;
    for (std::int64_t tick = 0; tick < 40; tick += 2) {
        archive.add(
            std::make_shared<Snapshot>(Snapshot{tick, {{1, 0, tick < 16 ? Status{.life = 1} : later}}}));
    }
    const Act act{
        .attacker = 1, .view = 4, .life = 1, .discontinuity = 1, .earliest_stamp = 10, .latest_stamp = 10};
    const Window cut = interruption_of(act, test::arena(), archive, never);
    CHECK(cut.early == (is_break ? 8 : never));
    CHECK(cut.late == (is_break ? 10 : never));
}
