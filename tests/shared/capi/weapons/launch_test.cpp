// Launches, ammunition, and the attacks that the host makes.

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("the host and a bystander hear of a rocket as it is fired, with its origin, aim and tag") {
    Range range(EACH_KIND);
    hantei_attack rocket = range.aim("rocket", {3, 5.6, 0});
    rocket.tag = 0xFEDC'BA98'7654'3210;
    const double fired_ms = range.now_ms();
    const hantei_time view = must(range.client.describe())->view;
    const std::uint64_t number = range.fire(rocket);
    range.run(200);

    for (PeerLog* log : {&range.host_log, &range.client_log, &range.other_log}) {
        const AttackLog& heard = log->of(number);
        REQUIRE(heard.launch);
        CHECK_FALSE(heard.is_final());
        CHECK(heard.launch_ms - fired_ms < (log == &range.host_log ? 70 : 130));
        CHECK((heard.launch->attacker == 1 && heard.launch->weapon == rocket.weapon));
        CHECK(heard.launch->tag == rocket.tag);
        CHECK(heard.launch->time == view);
        CHECK(heard.launch->values.speed_mps == 20);
        // A bystander's points are rounded to 8 mm.
        CHECK(distance(heard.launch->origin, to_glm(rocket.origin)) <
              (log == &range.other_log ? 0.007 : 1e-4));
        CHECK(distance(heard.launch->direction, {0.6, 0.8, 0}) < 1e-3);
    }
    const AttackLog& judged = range.confirm(number);
    CHECK(judged.verdict_ms - fired_ms > 4900);
    CHECK(judged.verdict.tag == rocket.tag);
}

TEST_CASE("a player hears no launch of an attacker that is hidden from it") {
    Range range(EACH_KIND);
    REQUIRE(range.host.set_relevance(2, 1, HANTEI_NEVER_RELEVANT));
    range.run(1000);
    REQUIRE(must(range.other.scene()).body(1).code == HANTEI_NOT_FOUND);
    const std::uint64_t number = range.fire(range.aim("rocket", {0, 9, 9}));
    range.settle();
    CHECK(range.host_log.of(number).launch);
    CHECK_FALSE(range.other_log.of(number).launch);
    CHECK(must(range.other.live_attacks()).size == 0);
}

TEST_CASE("the launch of a ray with spread has the direction that was predicted") {
    Range range(EACH_KIND);
    hantei_attack shot = range.at_target("rifle");
    shot.values.spread_degrees = 5;
    const hantei_verdict& prediction = *must(range.client.attack(shot));
    REQUIRE(prediction.pellet_count == 1);
    const glm::dvec3 flown = to_glm(prediction.pellets[0]);
    CHECK((flown.z < 1 && flown.z >= std::cos(glm::radians(5.001))));
    CHECK(distance(range.confirm(prediction.number).launch.value().direction, flown) == 0);
}

TEST_CASE("an empty gun's shot is refused before anyone hears of it") {
    Range range(EACH_KIND);
    const std::uint32_t rifle = range.weapon("rifle");
    const auto shoot = [&] {
        range.settle();
        return range.await(range.fire(range.at_target("rifle")));
    };
    REQUIRE(range.host.set_ammo(1, rifle, 2));
    CHECK(shoot().result() == "hit");
    CHECK(shoot().result() == "hit");
    const AttackLog dry = shoot();
    CHECK(dry.result() == "refused no_ammo");
    CHECK_FALSE(dry.launch);
    CHECK(range.shoot(range.at_target("dart")).result() == "hit");
    CHECK(range.other_log.attacks.count({1, dry.verdict.number}) == 0);

    REQUIRE(range.host.add_ammo(1, rifle, 1));
    CHECK(shoot().result() == "hit");
    CHECK(shoot().result() == "refused no_ammo");
    REQUIRE(range.host.set_ammo(1, rifle, HANTEI_UNLIMITED));
    REQUIRE(range.host.add_ammo(1, rifle, 1));
    CHECK(shoot().result() == "hit");
    CHECK(shoot().result() == "hit");
    CHECK(must(range.host.tally(1))->reasons[HANTEI_REASON_NO_AMMO] == 2);
}

TEST_CASE("rounds that are added during a burst are each fired once") {
    Range range(EACH_KIND);
    const std::uint32_t minigun = range.weapon("minigun");
    REQUIRE(range.host.set_ammo(1, minigun, 20));
    range.settle();
    for (int frame = 0; frame < 200; ++frame) {
        if (frame == 30) REQUIRE(range.host.add_ammo(1, minigun, 15));
        while (range.client.attack(range.at_target("minigun"))) {
        }
        range.frame();
    }
    range.settle();
    CHECK(must(range.host.tally(1))->hits == 35);
}

TEST_CASE("ammunition and bounds that are set as a body spawns hold for it") {
    Range range(EACH_KIND);
    const std::uint32_t rifle = range.weapon("rifle");
    range.poses.erase(1);
    range.run(2000);
    range.add(1, {0, 0, 0});
    while (!must(range.host.scene()).body(1)) {
        range.frame();
    }
    Bounds bounds;
    bounds.damage_scale = {0.5, 1};
    REQUIRE((range.host.set_ammo(1, rifle, 1) && range.host.set_bounds(1, rifle, bounds)));
    range.run(1000);
    hantei_attack shot = range.at_target("rifle");
    shot.values.damage_scale = 2;
    CHECK(range.await(range.fire(shot)).result() == "refused out_of_bounds");
    range.settle();
    CHECK(range.shoot(range.at_target("rifle")).result() == "hit");
    range.settle();
    CHECK(range.await(range.fire(range.at_target("rifle"))).result() == "refused no_ammo");
}

TEST_CASE("a barrel's blast is one call, judged at once, and its kill is the shooter's") {
    const MatchKind kind = EACH_KIND;
    Range range(kind);
    range.add(4, {1, 0, 10}, "barrel");
    range.settle();
    RelayDef relay;
    relay.credit = 1;
    hantei_attack blast = make_attack(4, range.weapon("blast"), {1, 0.5, 10}, {0, 0, 1});
    blast.tag = 7;
    const std::uint64_t number = must(range.host.attack(blast, &relay, range.now_ns));
    CHECK((number & HANTEI_CREDITED) != 0);
    const double made_ms = range.now_ms();
    // The player's own attack must not be taken for it.
    CHECK(range.shoot(range.aim("rifle", {0, 9, 0})).result() == "miss");
    range.settle();

    for (PeerLog* log : {&range.host_log, &range.client_log, &range.other_log}) {
        const AttackLog& heard = log->of(number, 1);
        CHECK(heard.result() == "hit");
        CHECK(heard.launch.value().attacker == 4);
        CHECK(heard.verdict.tag == 7);
        CHECK_FALSE(heard.verdict.differs);
        CHECK(heard.all(HANTEI_CONTACT_HIT).empty());
        const hantei_attack_contact splash = heard.only(HANTEI_CONTACT_SPLASHED);
        CHECK((splash.entity == target && splash.dealt > 0 && splash.health == 0));
    }
    // A tally is evidence of how a player aims.
    CHECK((must(range.host.tally(1))->attacks == 1 && must(range.host.tally(1))->hits == 0));
    const AttackLog& judged = range.host_log.of(number, 1);
    CHECK(judged.ms_until(judged.only(HANTEI_CONTACT_EXPLODED)) == 0);
    // The host polls once a tick, and a server is 10 ms away.
    CHECK(judged.verdict_ms - made_ms <= (kind == MatchKind::embedded ? 16 : 42));
}

TEST_CASE("a blast on the floor 0.12 m before a kerb of 0.18 m splashes a body on the kerb") {
    Range range;
    range.add(4, {21.5, 0.18, 0}, "crawler");
    range.settle();
    const glm::dvec3 centre{19.88, 0, 0};
    const hantei_scene_hit* first =
        must(must(range.host.scene()).raycast(centre + glm::dvec3(0, 0.01, 0), {1.62, 0.57, 0}, 3));
    REQUIRE((first != nullptr && first->entity == 0));
    const std::uint64_t number = must(
        range.host.attack(make_attack(1, range.weapon("blast"), centre, {0, 0, 1}), nullptr, range.now_ns));
    range.settle();
    CHECK(range.host_log.of(number, 0).only(HANTEI_CONTACT_SPLASHED).entity == 4);
}

TEST_CASE("a player's own explosion is predicted whole") {
    Range range(EACH_KIND);
    range.add(4, {0, 0, 2});
    range.settle();
    const hantei_verdict& prediction = *must(range.client.attack(range.at_target("blast")));
    CHECK(prediction.outcome == HANTEI_HIT);
    CHECK(range.confirm(prediction.number).all(HANTEI_CONTACT_SPLASHED).size() == 2);
    CHECK(range.health(4) == 0);
}

TEST_CASE("each of 1,024 weapons has its own damage, cooldown and ammunition, and needs its slot") {
    NetworkedMatch match(HANTEI_MANY_WEAPONS_GAME, EACH_KIND);
    match.add(target, {0, 0, 10});
    match.poses[1].weapons = ~(1U << 5);
    REQUIRE(match.host.set_ammo(1, 1000, 0));
    match.run(1000);
    CHECK(must(match.game.weapon(1023))->slot == 31);
    CHECK(match.game.weapon(1024).code == HANTEI_NOT_FOUND);

    std::vector<std::uint64_t> numbers;
    const auto attack_with = [&](std::uint32_t weapon) {
        return make_attack(1, weapon, {0, 1.6, 0}, {0, 0, 1});
    };
    for (std::uint32_t weapon = 0; weapon < 1024; ++weapon) {
        numbers.push_back(match.fire(attack_with(weapon)));
        match.frame();
    }
    CHECK(match.client.attack(attack_with(1023)).code == HANTEI_COOLING_DOWN);
    match.await(numbers.back());
    match.settle();
    for (std::uint32_t weapon = 0; weapon < 1024; ++weapon) {
        CAPTURE(weapon);
        const AttackLog& judged = match.await(numbers[weapon]);
        CHECK(judged.verdict.weapon == weapon);
        if (weapon % 32 == 5 || weapon == 1000) {
            CHECK(judged.result() == (weapon == 1000 ? "refused no_ammo" : "refused weapon_not_held"));
            continue;
        }
        CHECK(match.confirm(numbers[weapon]).only(HANTEI_CONTACT_HIT).damage == weapon);
        CHECK(match.other_log.of(numbers[weapon]).launch.value().weapon == weapon);
        CHECK(match.other_log.of(numbers[weapon]).verdict.weapon == weapon);
    }
}

TEST_CASE("a player who heard of a launch hears of its end, though it is refused or its attacker is hidden") {
    Range range(EACH_KIND);
    const std::uint64_t flame = range.fire(range.aim("flame", {0, 9, 9}));
    range.hold(flame, {0, 9, 9}, 300);
    REQUIRE(range.other_log.of(flame).launch);
    if (GENERATE(false, true)) {
        REQUIRE(range.host.set_relevance(2, 1, HANTEI_NEVER_RELEVANT));
        range.hold(flame, {0, 9, 9}, 2000);
    } else {
        REQUIRE(range.client.steer(flame, glm::dvec3(0, 1.6, 30), glm::dvec3(0, 0, 1)));
    }
    range.run(1000);
    CHECK(range.other_log.of(flame).is_final());
    CHECK(must(range.other.live_attacks()).size == 0);
}

TEST_CASE("a launch does not tell where an enemy has teleported to") {
    Range range(EACH_KIND);
    REQUIRE(range.host.set_relevance(2, 1, HANTEI_NEVER_RELEVANT));
    range.poses[1].position = {-50, 0, 0};
    ++range.poses[1].discontinuity;
    range.run(50);
    const std::uint64_t number = range.fire(range.aim("rocket", {0, 9, 9}));
    range.settle();
    CHECK(range.host_log.of(number).launch);
    CHECK_FALSE(range.other_log.of(number).launch);
}
