#include "client-sim/oracle/flight.hpp"
#include "tests/client-sim/range.hpp"
#include "tests/support/catch.hpp"

// Every expected figure here is worked out on paper.

using namespace hantei;
using namespace hantei::sim;
using test::Range, test::eye, test::said, test::wood;

namespace {

constexpr double g = 9.81, frag_radius_m = 0.05;

Range range_with_floor() {
    Range range;
    range.level.planes = {{{{0, 0, 0}, {0, 1, 0}}}};
    return range;
}

ProjectileWeapon& projectile_of(Range& range, test::ArenaWeapon weapon) {
    return std::get<ProjectileWeapon>(range.game.weapons[weapon].kind);
}

Vec3 blast_of(const Seen& seen) {
    REQUIRE(seen.blast);
    return seen.blast.value().centre;
}

}  // namespace

TEST_CASE("The oracle's flight agrees with the closed forms for drag alone and for a fall with drag") {
    const double k = 0.001, v = 850, s = 2.0003;
    const Flight level({.drag_per_m = k}, 1, 0, {Vec3(0), {0, 0, v}});
    CHECK(level.at(s).position.z == Approx(std::log1p(k * v * s) / k).margin(1e-7).epsilon(0));
    CHECK(level.at(s).flown_m == Approx(level.at(s).position.z));
    const Flight fall({.gravity_mps2 = g, .drag_per_m = 0.05}, 1, 0, {});
    CHECK(-fall.at(s).position.y ==
          Approx(std::log(std::cosh(std::sqrt(g * 0.05) * s)) / 0.05).margin(1e-7).epsilon(0));
}

TEST_CASE(
    "A sniper must lead a far runner by the slowed bullet's time of flight, and hold over by its drop") {
    // 500 m take 0.763 s rather than 0.588 s, and the bullet drops by 2.44 m.
    Range range;
    range.runners = {{{-3.815, 0, 500}, {5, 0, 0}}};
    CHECK(said(range.watch(test::sniper, eye + up * 2.44)) == "hit 2");
    CHECK(said(range.watch(test::sniper, eye)) == "miss");
    projectile_of(range, test::sniper).drag_per_m = 0;
    CHECK(said(range.watch(test::sniper, eye + up * 1.7)) == "miss");
}

TEST_CASE("A sniper's bullet passes one body and 0.3 m of wood in all, and halves its damage at each") {
    Range range;
    range.runners = {{{0, 0, 10}}, {{0, 0, 12}}, {{0, 0, 14}}};
    range.add_wall({0, 0, 3}, {5, 5, 0.1}, wood);
    const Seen seen = range.watch(test::sniper, eye);
    CHECK(said(seen) == "hit 2 3");
    CHECK(seen.wounds.at(2).least_damage == 35);
    CHECK(seen.wounds.at(3).most_damage == 17.5);
    range.add_wall({0, 0, 11}, {5, 5, 0.06}, wood);
    CHECK(said(range.watch(test::sniper, eye)) == "hit 2");
    range.add_wall({0, 0, 5}, {5, 5, 0.001});
    CHECK(said(range.watch(test::sniper, eye)) == "miss");
}

TEST_CASE("A sniper's bullet counts the best capsule that it reaches") {
    // From below it crosses a grunt's legs, its body and then its head, which is capsule 0.
    Range range;
    range.runners = {{{0, 0, 0}}};
    const auto counted = [&] { return range.watch(test::sniper, {0, -1, 0.01}, up).wounds.at(2).capsules; };
    CHECK(counted() == PartMask().set(0));
    projectile_of(range, test::sniper).counts = CapsuleRule::first;
    CHECK(counted() == PartMask().set(2));
    projectile_of(range, test::sniper).counts = CapsuleRule::best;
    range.add_wall({0, 1.2, 0}, {5, 0.01, 5});
    CHECK(counted()[1]);
}

TEST_CASE("An arrow's speed and damage follow its draw") {
    // Half drawn it leaves at 45.5 m/s, and drops by 0.94 m on the way.
    Range range;
    range.runners = {{{0, 0, 20}}};
    range.values.charge_ms = 500;
    const Seen seen = range.watch(test::bow, eye + up * 0.94);
    CHECK(said(seen) == "hit 2");
    CHECK(seen.wounds.at(2).most_damage == Approx(36));
    for (const double charge_ms : {0.0, 1000.0}) {
        range.values.charge_ms = charge_ms;
        CHECK(said(range.watch(test::bow, eye + up * 0.94)) == "miss");
    }
}

TEST_CASE("A frag keeps 0.4 of its speed into a wall and 0.7 of that along it, until its cooked fuse ends") {
    Range range;
    projectile_of(range, test::frag).gravity_mps2 = 0;
    range.add_wall({0, 0, 5 + frag_radius_m + 1}, {50, 50, 1});
    range.values = {.speed_mps = 10, .added_velocity_mps = {4, 0, 0}, .charge_ms = 1500};
    const Seen seen = range.watch(test::frag, Vec3(0));
    CHECK(glm::distance(blast_of(seen), Vec3(2 + 0.5 * 2.8, 0, 4.999 - 0.5 * 4)) < 1e-5);
    CHECK(seen.blast.value().radius < 0.005);
}

TEST_CASE("A frag bounces off a moving door as the door sees it") {
    // They meet after 1 s at 12 m/s, so it leaves at 4.8 m/s more than the door's 2.
    Range range;
    projectile_of(range, test::frag).gravity_mps2 = 0;
    range.runners = {{{0, 0, 12.1}, {0, 0, -2}, {}, test::door}};
    range.values = {.speed_mps = 10, .charge_ms = 500};
    CHECK(blast_of(range.watch(test::frag, eye)).z == Approx(9.999 - 6.8).margin(1e-4));
}

TEST_CASE("A frag comes to rest on the floor, and explodes there") {
    // It lands after 0.5 s at 4.905 m/s, and hops for 0.4 s, 0.16 s and then 0.102 s at a time. The seventh
    // bounce leaves less than 0.5 m/s.
    Range range = range_with_floor();
    range.values.speed_mps = 5;
    range.runners = {{{0, 0, 8.7}}, {{0, 0, 9.1}}};
    const Seen seen = range.watch(test::frag, {0, frag_radius_m + g / 8, 0});
    const double rolled_m = 0.102 * 5 * (0.343 + 0.2401 + 0.16807 + 0.117649);
    CHECK(blast_of(seen).z == Approx(2.5 + 0.4 * 3.5 + 0.16 * 2.45 + rolled_m).margin(0.015));
    CHECK(blast_of(seen).y == Approx(frag_radius_m + 0.001));
    CHECK(said(seen) == "hit 2");
}

TEST_CASE("A frag hurts the body that it bounces off, unless it meets armour or the body is invulnerable") {
    Range range;
    projectile_of(range, test::frag).gravity_mps2 = 0;
    range.runners = {{{0, 0, 3}}};
    const Seen seen = range.watch(test::frag, eye);
    CHECK(said(seen) == "hit 2");
    CHECK(blast_of(seen).z == Approx(2.799 - 6 * (2.5 - 2.8 / 15)).margin(1e-4));
    range.runners[0].status.flags = HANTEI_POSE_INVULNERABLE;
    CHECK(said(range.watch(test::frag, eye)) == "miss");
    range.runners = {{{0, 0, 3}, {}, {}, test::zombie}};
    CHECK(said(range.watch(test::frag, eye + up * 0.06)) == "miss");
}

TEST_CASE("A frag that rests on a car goes with it") {
    Range range;
    range.runners = {{{0, 0, 0}, {0, 0, 5}, {}, test::car}};
    range.values = {.speed_mps = 5};
    const Vec3 blast = blast_of(range.watch(test::frag, {0, 0.7, 0}));
    CHECK(glm::distance(blast, Vec3(0, 0.651, 12.5)) < 1e-4);
}

TEST_CASE("A frag that only grazes a ledge is no sure hit on anybody whom one of its courses misses") {
    Range range = range_with_floor();
    projectile_of(range, test::frag).gravity_mps2 = 0;
    range.runners = {{{0, 0, 39}}};
    const auto past_ledge = [&](double clearance_m) {
        range.level.boxes.clear();
        range.add_wall({0, eye.y - frag_radius_m - clearance_m - 0.5, 2}, {5, 0.5, 0.5});
        return said(range.watch(test::frag, eye));
    };
    CHECK(past_ledge(0.002) == "hit 2");
    CHECK(past_ledge(0) == "graze 2");
    CHECK(past_ledge(-0.01) == "miss");
}
