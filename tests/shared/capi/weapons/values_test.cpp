// What an attack fills in: values, their bounds, charges and cooldowns.

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("an attack's values change what it does, and its verdict repeats them") {
    Range range(EACH_KIND);
    hantei_attack shot = range.at_target("rifle");
    shot.values.damage_scale = 2;
    const AttackLog& doubled = range.shoot(shot);
    CHECK(doubled.only(HANTEI_CONTACT_HIT).dealt == 20);
    const hantei_values& values = doubled.verdict.values;
    CHECK((values.damage_scale == 2 && values.range_m == 100 && values.cooldown_ms == 100));

    range.settle();
    shot.values.range_m = 9.5;
    CHECK(range.shoot(shot).result() == "miss");

    hantei_attack dart = range.at_target("dart");
    dart.values.speed_mps = 40;
    const AttackLog& fast = range.shoot(dart);
    CHECK(fast.ms_until(fast.only(HANTEI_CONTACT_HIT)) == Approx(9.85 / 40 * 1000).margin(0.1));

    range.add(4, {0, 0, 1.5});
    range.settle();
    hantei_attack cut = range.at_target("sword");
    const AttackLog& slow = range.shoot(cut);
    cut.values.play_rate = 2;
    const AttackLog& quick = range.shoot(cut);
    CHECK(quick.ms_until(quick.only(HANTEI_CONTACT_HIT)) ==
          Approx(slow.ms_until(slow.only(HANTEI_CONTACT_HIT)) / 2).margin(0.5));
}

TEST_CASE(
    "a dart of 20 m/s hits a fellow rider 5 m ahead on a wagon of 30 m/s, if it inherits the velocity") {
    Range range(EACH_KIND);
    const glm::dvec3 velocity{0, 0, 30};
    range.add(9, {40, 0, 0}, "wagon");
    range.add(1, {40, 0.5, -2}).discontinuity = 1;
    range.add(4, {40, 0.5, 3}).parent = range.poses[1].parent = 9;
    range.velocities = {{1, velocity}, {4, velocity}, {9, velocity}};
    range.run(1000);
    CHECK(range.shoot(range.aim("dart", range.eye_of(4))).result() == "miss");

    hantei_attack dart = range.aim("dart", range.eye_of(4));
    dart.values.added_velocity = to_c(velocity);
    const AttackLog& judged = range.shoot(dart);
    CHECK(judged.only(HANTEI_CONTACT_HIT).entity == 4);
    CHECK(judged.ms_until(judged.only(HANTEI_CONTACT_HIT)) == Approx(4.85 / 20 * 1000).margin(1));
    CHECK(judged.launch.value().values.added_velocity.z == 30);
}

TEST_CASE("a value outside the weapon's bounds is refused by name, but not in the host's own attack") {
    Range range(MatchKind::sidecar);
    hantei_attack shot = range.at_target("rifle");
    shot.values.damage_scale = 2.01;
    const hantei_verdict& prediction = *must(range.client.attack(shot));
    CHECK(prediction.reason == HANTEI_REASON_OUT_OF_BOUNDS);
    CHECK(range.confirm(prediction.number).result() == "refused out_of_bounds");

    RelayDef relay;
    relay.player = 7;
    REQUIRE(range.host.add_player(relay.player, &target, 1));
    hantei_attack relayed = shot;
    relayed.attacker = target;
    relayed.origin = to_c(target_head);
    const std::uint64_t refused = must(range.host.attack(relayed, &relay, range.now_ns));
    const std::uint64_t trusted = must(range.host.attack(shot, nullptr, range.now_ns));
    range.settle();
    CHECK(range.host_log.of(refused, 7).result() == "refused out_of_bounds");
    CHECK(range.host_log.of(trusted, 0).only(HANTEI_CONTACT_HIT).damage == Approx(20.1));
}

TEST_CASE("the host narrows a body's bounds, and undoes that") {
    Range range(EACH_KIND);
    const std::uint32_t rifle = range.weapon("rifle");
    const auto result_with = [&](double damage_scale) {
        range.run(500);
        hantei_attack shot = range.at_target("rifle");
        shot.values.damage_scale = damage_scale;
        return range.await(range.fire(shot)).result();
    };
    Bounds bounds;
    bounds.damage_scale = {0.6, 0.7};
    REQUIRE(range.host.set_bounds(1, rifle, bounds));
    CHECK(result_with(0.6) == "hit");
    CHECK(result_with(0.7) == "hit");
    CHECK(result_with(0.71) == "refused out_of_bounds");
    CHECK(result_with(-1) == "refused out_of_bounds");
    REQUIRE(range.host.clear_bounds(1, rifle));
    CHECK(result_with(2) == "hit");
}

TEST_CASE("a player who fires through each change of its bounds is never refused") {
    const int rtt_ms = GENERATE(15, 80, 300);
    const MatchKind kind = EACH_KIND;
    CAPTURE(rtt_ms, kind);
    Range range(kind, rtt_ms);
    const std::uint32_t rifle = range.weapon("rifle");
    // The game tells its player of a change as late as it can: in a flag of the pose, which the client draws.
    constexpr std::uint16_t silenced = 256;
    for (int change = 0; change < 6; ++change) {
        Bounds bounds;
        bounds.damage_scale = change % 2 == 0 ? hantei_interval{0.5, 0.5} : hantei_interval{1, 1};
        REQUIRE(range.host.set_bounds(1, rifle, bounds));
        range.poses[1].flags = change % 2 == 0 ? silenced : 0;
        for (int frame = 0; frame < 90; ++frame) {
            hantei_attack shot = range.aim("rifle", {0, 9, 0});
            shot.values.damage_scale = must(must(range.client.scene()).body(1))->flags == silenced ? 0.5 : 1;
            shot.values.cooldown_ms = 50;
            (void)range.client.attack(shot);
            range.frame();
        }
    }
    range.settle();
    CHECK(range.host_log.attacks.size() > 80);
    for (const auto& attack : range.host_log.attacks) {
        CHECK(attack.second.result() == "miss");
    }
}

TEST_CASE("a bow's speed and damage follow the time that it was held") {
    Range range(EACH_KIND);
    const double held_ms = GENERATE(0, 325, 650, 1300);
    const double share = std::min(held_ms / 1000, 1.0);
    REQUIRE(range.client.charge(1, range.weapon("bow")));
    range.run(held_ms);
    CHECK(must(range.client.readiness(1, range.weapon("bow")))->charge_ms == Approx(share * 1000).margin(2));
    const AttackLog& judged = range.shoot(range.at_target("bow"));
    CHECK(judged.verdict.values.charge_ms == Approx(share * 1000).margin(2));
    const hantei_attack_contact hit = judged.only(HANTEI_CONTACT_HIT);
    CHECK(hit.damage == Approx(10 + 40 * share).margin(0.1));
    CHECK(hit.point.z / judged.ms_until(hit) * 1000 == Approx(30 + 30 * share).margin(0.1));

    // The attack spent the charge.
    range.run(1000);
    CHECK(must(range.client.readiness(1, range.weapon("bow")))->charge_ms == 0);
    CHECK(range.shoot(range.at_target("bow")).only(HANTEI_CONTACT_HIT).damage == Approx(10));
}

TEST_CASE("a charge builds only once the cooldown is over") {
    Range range(EACH_KIND);
    range.fire(range.at_target("bow"));
    REQUIRE(range.client.charge(1, range.weapon("bow")));
    range.run(650);
    CHECK(range.shoot(range.at_target("bow")).verdict.values.charge_ms == Approx(350).margin(2));
}

TEST_CASE("a client that claims a charge that it did not hold gains nothing") {
    Range range;
    REQUIRE(range.client.charge(1, range.weapon("bow")));
    range.run(325);
    hantei_attack arrow = range.at_target("bow");
    arrow.values.charge_ms = 1000;
    CHECK(range.shoot(arrow).result() == "refused charge_not_held");
}

TEST_CASE("the host times the charge of a player who has no Hantei code") {
    Range range(GENERATE(MatchKind::sidecar, MatchKind::embedded));
    const hantei_entity own = 7;
    RelayDef relay;
    relay.player = 7;
    relay.rtt_ms = 80;
    range.add(own, {0, 0, 20});
    REQUIRE(range.host.add_player(relay.player, &own, 1));
    hantei_attack arrow = make_attack(own, range.weapon("bow"), {0, 1.6, 20}, {0, 0, -1});
    const auto loose_after = [&](double held_ms) {
        range.run(500);
        REQUIRE(range.host.charge(own, arrow.weapon, relay, range.now_ns));
        range.run(held_ms);
        const std::uint64_t number = must(range.host.attack(arrow, &relay, range.now_ns));
        range.run(500);
        return range.host_log.of(number, 7);
    };
    CHECK(loose_after(650).only(HANTEI_CONTACT_HIT).damage == Approx(36).margin(0.1));
    arrow.values.charge_ms = 500;
    CHECK(loose_after(650).only(HANTEI_CONTACT_HIT).damage == Approx(30));
    CHECK(loose_after(325).result() == "refused charge_not_held");
}

TEST_CASE("a cooldown of 16.25 ms gives 160 shots in 2.6 s, and none is refused") {
    Range range(EACH_KIND, GENERATE(15, 80));
    // Frames of 24.375 ms, so that some have two shots.
    for (const double until_ms = range.now_ms() + 2600; range.now_ms() <= until_ms; range.run(24)) {
        while (range.client.attack(range.at_target("minigun"))) {
        }
    }
    range.settle();
    const hantei_tally& tally = *must(range.host.tally(1));
    // 16 ms would give 162 or 163.
    CHECK((tally.attacks == 159 || tally.attacks == 160));
    CHECK(tally.hits == tally.attacks);
}

TEST_CASE("an attack chooses its cooldown, and the game can reset it") {
    Range range(EACH_KIND);
    const std::uint32_t rifle = range.weapon("rifle");
    const std::uint32_t which = GENERATE(false, true) ? HANTEI_ANY : rifle;
    hantei_attack shot = range.at_target("rifle");
    shot.values.cooldown_ms = 1000;
    range.fire(shot);
    range.run(325);
    CHECK(must(range.client.readiness(1, rifle))->cooldown_ms == Approx(675).margin(2));
    CHECK(range.client.attack(shot).code == HANTEI_COOLING_DOWN);

    REQUIRE(range.client.reset_cooldown(1, which));
    CHECK(must(range.client.readiness(1, rifle))->cooldown_ms == 0);
    CHECK(range.await(range.fire(shot)).result() == "refused cooldown");

    REQUIRE((range.host.reset_cooldown(1, which) && range.client.reset_cooldown(1, which)));
    CHECK(range.shoot(shot).result() == "hit");
}

TEST_CASE("a bow that is drawn on a reset which the host makes a moment later is never refused") {
    Range range(EACH_KIND);
    const std::uint32_t bow = range.weapon("bow");
    range.fire(range.at_target("bow"));
    REQUIRE((range.client.reset_cooldown(1, bow) && range.client.charge(1, bow)));
    range.run(130);
    REQUIRE(range.host.reset_cooldown(1, bow));
    range.run(390);
    CHECK(must(range.client.readiness(1, bow))->charge_ms == Approx(520).margin(10));
    const AttackLog& judged = range.await(range.fire(range.at_target("bow")));
    CHECK(judged.result() == "hit");
    CHECK(judged.verdict.values.charge_ms == Approx(390).margin(70));
    CHECK(range.client_log.of(judged.verdict.number).verdict.inexact);
}
