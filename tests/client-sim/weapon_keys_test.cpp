#include "tests/client-sim/range.hpp"
#include "tests/support/catch.hpp"

// The oracle on the keys that the built-in weapons leave out. Every expected figure is worked out on paper.

using namespace hantei;
using namespace hantei::sim;
using test::Range, test::eye, test::said;

namespace {

/// The attacker's weapon is the range's first, and does nothing but what `kind` says.
Range range_with(const decltype(Weapon::kind)& kind) {
    Range range;
    range.game.weapons[0] = {.layers = 1, .damage = 10, .kind = kind};
    return range;
}

const Status ally{.team = 1}, enemy{.team = 2};

}  // namespace

TEST_CASE("A weapon's targets say whose capsules it meets, whatever the rule on friendly fire") {
    Range range = range_with(RayWeapon{.pierce_bodies = 1});
    range.game.rules.friendly_fire = GENERATE(false, true);
    range.runners = {{{0, 0, 5}, {}, ally}, {{0, 0, 10}, {}, enemy}};
    const auto [targets, hit] = GENERATE(table<TargetRule, std::string>(
        {{TargetRule::enemies, "hit 3"}, {TargetRule::allies, "hit 2"}, {TargetRule::all, "hit 2 3"}}));
    range.game.weapons[0].targets = targets;
    CHECK(said(range.watch(0, eye)) == hit);
}

TEST_CASE("A door stops a weapon for allies") {
    Range range = range_with(RayWeapon{});
    range.game.weapons[0].targets = TargetRule::allies;
    range.runners = {{{0, 0, 5}, {}, ally}, {{0, 0, 3}, {}, {}, test::door}};
    CHECK(said(range.watch(0, eye)) == "miss");
}

TEST_CASE("A ray or a projectile can pass an invulnerable body, and can hit what the attacker rides") {
    Range range = range_with(GENERATE(
        values<decltype(Weapon::kind)>({RayWeapon{}, ProjectileWeapon{.speed_mps = 50},
                                        ProjectileWeapon{.speed_mps = 50, .on_body = Response::stick}})));
    range.runners = {{{0, 0, 5}, {}, {.flags = HANTEI_POSE_INVULNERABLE}}, {{0, 0, 10}}, {{0, 0, 15}}};
    range.attackers_parent = 3;
    CHECK(said(range.watch(0, eye)) == "miss");
    range.game.weapons[0].on_invulnerable = StopOrPass::pass;
    CHECK(said(range.watch(0, eye)) == "hit 4");
    range.game.weapons[0].hits_own_vehicle = true;
    CHECK(said(range.watch(0, eye)) == "hit 3");
}

TEST_CASE("A range ends an attack, and a charge shortens it") {
    Range range = range_with(GENERATE(values<decltype(Weapon::kind)>(
        {RayWeapon{.range_m = 10}, HazardWeapon{.radius_m = 0.01, .range_m = 10},
         ProjectileWeapon{.speed_mps = 50, .range_m = 10},
         ProjectileWeapon{.speed_mps = 50, .range_m = 10, .pierce_bodies = 1},
         ProjectileWeapon{.speed_mps = 50, .range_m = 10, .on_body = Response::bounce}})));
    range.game.weapons[0].charge = Charge{.range_share = 0.5};
    range.values.charge_ms = 500;
    range.runners = {{{0, 0, 7.6}}};
    CHECK(said(range.watch(0, eye)) == "hit 2");
    range.runners = {{{0, 0, 7.7}}};
    CHECK(said(range.watch(0, eye)) == "miss");
}

TEST_CASE("Each pellet of a projectile flies its own way") {
    Range range = range_with(ProjectileWeapon{.speed_mps = 50, .pellets = 2, .spread_degrees = 10});
    range.runners = {{{-1, 0, 10}}, {{0, 0, 10}}, {{1, 0, 10}}};
    range.pellets = {normalised({-1, 0, 10}), normalised({1, 0, 10})};
    CHECK(said(range.watch(0, eye)) == "hit 2 4");
}

TEST_CASE("A sticky bomb goes with the runner that it hit, even a dead one") {
    Range range = range_with(ProjectileWeapon{.speed_mps = 10,
                                              .radius_m = 0.05,
                                              .lifetime = Millis(1000),
                                              .explosion = Explosion{0.01},
                                              .on_body = Response::stick});
    range.runners = {{.start = {0, 0, 2}, .velocity_mps = {0, 0, 4}, .death_tick = 40}};
    const Seen seen = range.watch(0, eye);
    CHECK(said(seen) == "hit 2");
    CHECK(glm::distance(seen.blast.value().centre, eye + Vec3(0, 0, 6 - 0.201)) < 1e-5);
}

TEST_CASE("A trigger trips when it is armed and has a target within its radius") {
    // The head's surface is 1.15 m from the path at z 5, and 1.85 m from it 1.52 m before that.
    const auto [arm_ms, z] =
        GENERATE(table<int, double>({{0, 5 - std::sqrt(4 - 1.69)}, {453, 4.53}, {700, 10}}));
    Range range = range_with(ProjectileWeapon{.speed_mps = 10,
                                              .lifetime = Millis(1000),
                                              .explosion = Explosion{2},
                                              .trigger = Trigger{1.85, Millis(arm_ms)}});
    range.runners = {{{0, 0, 5}}};
    const Seen seen = range.watch(0, eye + up * 1.3);
    CHECK(seen.blast.value().centre.z == Approx(z).margin(1e-4));
    CHECK(said(seen) == (arm_ms < 700 ? "hit 2" : "miss"));
}

TEST_CASE("A box gives no cover from an instant explosion inside it") {
    Range range = range_with(ExplosionWeapon{3});
    range.runners = {{{0, 0, 2}}, {{0, 0, 0}, {}, {}, test::door}};
    CHECK(said(range.watch(0, eye)) == "hit 2");
    CHECK(said(range.watch(0, eye - Vec3(0, 0, 0.5))) == "miss");
}

TEST_CASE("A beam follows its steers, until 250 ms after the last or until it is interrupted") {
    Range range = range_with(HazardWeapon{.radius_m = 0.01, .range_m = 20, .held = true});
    // The second reaches the beam after 64 * 1.85 / 4 = 29.6 ticks.
    range.runners = {{{0, 0, 10}}, {{10, 0, -2}, {0, 0, 4}}};
    const Aim aside{eye, {1, 0, 0}};
    range.steers = {{10.5, aside}};
    CHECK(said(range.watch(0, eye)) == "hit 2");
    range.steers.push_back({20.5, aside});
    CHECK(said(range.watch(0, eye)) == "hit 2 3");
    range.interruption = {25, 25, 25};
    CHECK(said(range.watch(0, eye)) == "hit 2");
}

TEST_CASE("A guard that begins within the hold parries, and one within defence_ms cannot be judged") {
    // The blade meets the head after about 7 ticks, and the hold is 6.4.
    Range range = range_with(MeleeWeapon{.parry_hold = Millis(100)});
    const auto from_front = [&](std::int64_t guard_tick) {
        range.runners = {{.start = {0, 0, -1}, .guard_tick = guard_tick}};
        return said(range.watch(0, eye, {0, 0, -1}));
    };
    CHECK(from_front(12) == "miss");
    CHECK(from_front(16) == "hit 2");
    range.game.weapons[0].defence = Millis(100);
    CHECK(from_front(16) == "unchecked defence_ms");
    CHECK(from_front(100) == "hit 2");
}

TEST_CASE("A blade that can hit again cuts a victim whose guard it has passed") {
    // It stays in the head. The victim runs past the pivot, and its guard then faces away.
    MeleeWeapon blade{.radius_m = 1,
                      .from_degrees = 0,
                      .to_degrees = 0,
                      .duration = Millis(500),
                      .on_guard = StopOrPass::pass};
    blade.rehit = Millis(GENERATE(0, 300));
    Range range = range_with(blade);
    range.runners = {{.start = {0, 0, -0.5}, .velocity_mps = {0, 0, 3}, .guard_tick = 0}};
    CHECK(said(range.watch(0, eye)) == (blade.rehit > Millis(0) ? "hit 2" : "miss"));
}

TEST_CASE("The oracle says which attacks it cannot judge") {
    const auto [kind, cause] = GENERATE(table<decltype(Weapon::kind), std::string>({
        {RayWeapon{.spread_degrees = 1, .secret_spread = true}, "secret_spread"},
        {ProjectileWeapon{.speed_mps = 50, .catch_up = true}, "catch_up"},
        {ProjectileWeapon{.speed_mps = 50, .explosion = Explosion{2}, .pierce_bodies = 1}, "piercing"},
    }));
    CHECK(said(range_with(kind).watch(0, eye)) == "unchecked " + cause);
}
