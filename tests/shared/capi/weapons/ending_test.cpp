// Live attacks that wait, that are held, and that are ended early.

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a mine waits for minutes, and goes off once") {
    // After 17 minutes a contact's delay no longer fits its 32 bits.
    const double waited_ms = GENERATE(130'000, 1'100'000);
    Range range(waited_ms < 1e6 ? MatchKind::embedded : MatchKind::hosted);
    const std::uint64_t number = range.fire(range.aim("mine", {5, 0, 10}));
    range.run(waited_ms);
    CHECK_FALSE(range.host_log.of(number).is_final());
    CHECK(range.host_log.of(number).only(HANTEI_CONTACT_STUCK).entity == 0);
    for (const auto& live :
         {range.client.live_attacks(), range.other.live_attacks(), range.host.live_attacks()}) {
        REQUIRE(must(live).size == 1);
        CHECK(distance(live.value.data->position, {5, 0, 10}) < 0.5);
    }

    range.velocities[target] = {4, 0, 0};
    const AttackLog& judged = range.confirm(number);
    CHECK(judged.ms_until(judged.only(HANTEI_CONTACT_EXPLODED)) == Approx(waited_ms + 1000).margin(300));
    range.run(1000);
    CHECK(range.health(target) == 70);
    CHECK(must(range.other.live_attacks()).size == 0);
}

TEST_CASE("a mine is harmless until it is armed, and passes over its own side") {
    Range range;
    range.poses[1].team = range.add(4, {5, 0, 10}).team = 1;
    range.settle();
    const AttackLog& judged = range.shoot(range.aim("mine", {0.7, 0, 10}));
    CHECK(judged.ms_until(judged.only(HANTEI_CONTACT_EXPLODED)) == Approx(1000).margin(32));

    const std::uint64_t number = range.fire(range.aim("mine", {5.7, 0, 10}));
    range.run(3000);
    CHECK_FALSE(range.host_log.of(number).is_final());
}

TEST_CASE("a charge rides the runner that it stuck to, and is detonated where its player draws it") {
    Range range(EACH_KIND, GENERATE(15, 80, 150));
    // The game asks once now, and not again until the samples of the flight are gone.
    REQUIRE((range.client.live_attacks() && range.other.live_attacks() && range.host.live_attacks()));
    const std::uint64_t number = range.fire(range.aim("sticky", {0, 1, 10}));
    range.run(1000);
    range.velocities[target] = {6, 0, 0};
    range.run(GENERATE(1000, 1009, 1017));
    const Items<hantei_live_attack> live = must(range.client.live_attacks());
    REQUIRE(live.size == 1);
    const hantei_live_attack drawn = *live.data;
    CHECK(drawn.carrier == target);
    for (const auto& elsewhere : {range.other.live_attacks(), range.host.live_attacks()}) {
        REQUIRE(must(elsewhere).size == 1);
        CHECK(elsewhere.value.data->carrier == target);
    }
    CHECK(drawn.position.x == Approx(range.eye_of(target).x).margin(0.01));

    REQUIRE(range.client.end(ending(HANTEI_DETONATE, number)));
    const AttackLog& judged = range.confirm(number);
    CHECK(judged.result() == "hit");
    CHECK(judged.only(HANTEI_CONTACT_STUCK).entity == target);
    CHECK(distance(judged.only(HANTEI_CONTACT_EXPLODED).point, to_glm(drawn.position)) < 0.1);
    CHECK(range.health(target) == 70);
}

TEST_CASE("a charge in flight is cancelled with no blast, or detonated, even in the frame of its launch") {
    Range range(EACH_KIND);
    const double flown_ms = GENERATE(0, 130);
    const hantei_end_kind how = GENERATE(as<hantei_end_kind>{}, HANTEI_CANCEL, HANTEI_DETONATE);
    const std::uint64_t number = range.fire(range.at_target("sticky"));
    range.run(flown_ms);
    REQUIRE(range.client.end(ending(how, number)));
    const AttackLog& judged = range.confirm(number);
    if (how == HANTEI_CANCEL) {
        CHECK(judged.result() == "miss cancelled");
        CHECK(judged.contacts.empty());
    } else {
        CHECK(judged.only(HANTEI_CONTACT_EXPLODED).point.z == Approx(flown_ms / 50).margin(0.32));
    }
    range.settle();
    CHECK(must(range.client.live_attacks()).size == 0);
    CHECK(must(range.other.live_attacks()).size == 0);
    CHECK(must(range.host.live_attacks()).size == 0);
}

TEST_CASE("a player ends all of its own charges at once, and no other attack") {
    Range range(EACH_KIND);
    const std::uint64_t others =
        must(range.other.attack(make_attack(2, range.weapon("sticky"), {-10, 1.6, -10}, {0, -1, 3})))->number;
    const std::uint64_t mine = range.fire(range.aim("mine", {9, 0, 0}));
    std::vector<std::uint64_t> charges;
    for (int i = 0; i < 40; ++i) {
        charges.push_back(range.fire(range.aim("sticky", {5, 0, i / 4.0})));
        range.run(110);
    }
    REQUIRE(range.client.end(ending(HANTEI_DETONATE)));
    for (const std::uint64_t number : charges) {
        CHECK(range.confirm(number).all(HANTEI_CONTACT_EXPLODED).size() == 1);
    }
    range.settle();
    CHECK_FALSE(range.host_log.of(mine).is_final());
    CHECK_FALSE(range.host_log.of(others, 2).is_final());
}

TEST_CASE("a grenade's fuse is shorter by the time that it was cooked") {
    Range range(EACH_KIND);
    const double cooked_ms = GENERATE(0, 1300, 3250);
    REQUIRE(range.client.charge(1, range.weapon("frag")));
    range.run(cooked_ms);
    const AttackLog& judged = range.shoot(range.aim("frag", {9, 1, 0}));
    CHECK(judged.ms_until(judged.only(HANTEI_CONTACT_EXPLODED)) ==
          Approx(std::max(3000 - cooked_ms, 0.0)).margin(2));
    CHECK(judged.all(HANTEI_CONTACT_BOUNCED).empty() == (cooked_ms > 3000));
    CHECK(range.health(1) == (cooked_ms > 3000 ? 70 : 100));
}

TEST_CASE("when a round ends, its fire and its shells do not hurt the next round's spawn") {
    Range range(EACH_KIND);
    const std::uint64_t fire = range.fire(range.aim("fire", {3, 0, 10}));
    const std::uint64_t shell = range.fire(range.aim("rocket", {-20, 1.6, 20}));
    range.run(400);
    // This one is still on its way to the match.
    const std::uint64_t late = range.fire(range.aim("dart", {-5, 1.6, 10}));
    range.frame();
    const bool ends = GENERATE(true, false);
    if (ends) REQUIRE(range.host.end(EndDef(), range.now_ns));
    range.add(4, {3, 0, 10});
    range.add(5, {-20, 0, 20});
    range.add(6, {-5, 0, 10});
    for (const std::uint64_t number : {fire, shell, late}) {
        CHECK(range.await(number).result() == (ends ? "miss cancelled" : "hit"));
    }
    for (const hantei_entity spawned : {4U, 5U, 6U}) {
        CHECK((range.health(spawned) == 100) == ends);
    }
    CHECK(must(range.client.live_attacks()).size == 0);
    range.settle();
    CHECK(range.shoot(range.at_target("dart")).result() == "hit");
}

TEST_CASE("the host ends one attack, a weapon's, a body's or a player's") {
    Range range(EACH_KIND);
    const std::uint64_t mine = range.fire(range.aim("mine", {9, 0, 0}));
    const std::uint64_t sticky = range.fire(range.aim("sticky", {9, 0, 5}));
    const std::uint64_t others =
        must(range.other.attack(make_attack(2, range.weapon("mine"), {-10, 1.6, -10}, {0, -1, 3})))->number;
    range.run(1000);
    const auto ended_by = [&](const EndDef& end) {
        REQUIRE(range.host.end(end, range.now_ns));
        range.settle();
        return std::vector{range.host_log.of(mine).is_final(), range.host_log.of(sticky).is_final(),
                           range.host_log.of(others, 2).is_final()};
    };
    EndDef end = ending(HANTEI_DETONATE);
    SECTION("one attack") {
        end.player = 1;
        end.number = mine;
        CHECK(ended_by(end) == std::vector{true, false, false});
        CHECK(range.await(mine).all(HANTEI_CONTACT_EXPLODED).size() == 1);
    }
    SECTION("a weapon's") {
        end.weapon = range.weapon("mine");
        CHECK(ended_by(end) == std::vector{true, false, true});
    }
    SECTION("a body's") {
        end.attacker = 2;
        CHECK(ended_by(end) == std::vector{false, false, true});
    }
    SECTION("a player's") {
        end.player = 1;
        CHECK(ended_by(end) == std::vector{true, true, false});
    }
}

TEST_CASE("a swing that is cancelled, or whose attacker is staggered or killed, cuts nobody later") {
    Range range(EACH_KIND);
    // The blade reaches this body after about a second.
    range.add(4, {1.2, 0, 1.2});
    range.settle();
    const std::uint64_t number = range.fire(range.at_target("sword"));
    range.run(300);
    SECTION("left alone") {
        CHECK(range.confirm(number).result() == "hit");
    }
    SECTION("cancelled") {
        REQUIRE(range.client.end(ending(HANTEI_CANCEL, number)));
        CHECK(range.confirm(number).result() == "miss cancelled");
    }
    SECTION("staggered") {
        EndDef end = ending(HANTEI_INTERRUPT);
        end.attacker = 1;
        REQUIRE(range.host.end(end, range.now_ns));
        CHECK(range.await(number).result() == "miss interrupted");
    }
    SECTION("killed") {
        range.poses[1].flags = HANTEI_POSE_DEAD;
        CHECK(range.await(number).result() == "miss interrupted");
    }
}

TEST_CASE("one beam passes an enemy, heals a team-mate up to full, and is steered to another") {
    Range range(EACH_KIND, GENERATE(15, 80, 150));
    range.poses[1].team = range.poses[target].team = range.add(4, {5, 0, 10}).team = 1;
    range.add(5, {0, 0, 5}).team = 2;
    range.settle();
    for (const hantei_entity hurt : {target, 4U, 5U}) {
        REQUIRE(range.host.set_health(hurt, hurt == target ? 88 : 10));
    }
    const std::uint64_t beam = range.fire(range.at_target("medigun"));
    range.hold(beam, target_head, 1000);
    range.hold(beam, {5, 1.6, 10}, 950);
    REQUIRE(range.client.end(ending(HANTEI_CANCEL, beam)));
    const AttackLog& judged = range.confirm(beam);
    CHECK(judged.result() == "hit cancelled");
    CHECK(range.health(target) == 100);
    CHECK(range.health(4) == Approx(60).margin(5));
    CHECK(range.health(5) == 10);
    CHECK(must(range.client.health(4)) == range.health(4));
    CHECK(range.client_log.of(beam).predicted.size() == judged.contacts.size());
    CHECK(range.client.steer(beam, {0, 1.6, 0}, {0, 0, 1}).code == HANTEI_NOT_FOUND);
}

TEST_CASE("a beam is held for seconds at a round trip of 300 ms, and its steers leave room for shots") {
    Range range(EACH_KIND, 300);
    range.poses[1].team = range.poses[target].team = 1;
    REQUIRE(range.host.set_health(target, 1));
    range.settle();
    const std::uint64_t beam = range.fire(range.at_target("medigun"));
    for (int frame = 0; frame < 370; ++frame) {
        range.frame();
        const Status steered = range.client.steer(beam, range.eye_of(1), {0, 0, 1});
        REQUIRE((steered || steered.code == HANTEI_FULL));
        if (frame % 20 == 0) range.fire(range.aim("rifle", {0, 9, 0}));
    }
    REQUIRE(range.client.end(ending(HANTEI_CANCEL, beam)));
    const AttackLog& judged = range.await(beam);
    CHECK(judged.result() == "hit cancelled");
    CHECK(judged.all(HANTEI_CONTACT_STAYED).size() >= 29);
    CHECK(range.health(target) == 100);
}

TEST_CASE("a flame follows the aim of a player who walks, and goes out 250 ms after its last steer") {
    Range range(EACH_KIND);
    range.add(4, {4, 0, 1});
    range.add(5, {-4, 0, 1});
    range.velocities[1] = {0, 0, 1};
    range.settle();
    const std::uint64_t flame = range.fire(range.aim("flame", {4, 1.6, 1}));
    range.hold(flame, {4, 1.6, 1}, 520);
    range.hold(flame, {-4, 1.6, 1}, 520);
    const AttackLog& judged = range.confirm(flame);
    const auto entered = judged.all(HANTEI_CONTACT_ENTERED), left = judged.all(HANTEI_CONTACT_LEFT);
    REQUIRE((entered.size() == 2 && left.size() == 2));
    CHECK((entered[0].entity == 4 && entered[1].entity == 5));
    CHECK(judged.ms_until(left[0]) == Approx(520).margin(40));
    CHECK(judged.ms_until(left[1]) == Approx(1040 + 250).margin(40));
}

TEST_CASE("the host steers and ends a beam of its own") {
    Range range(EACH_KIND);
    range.add(4, {4, 0, 10});
    range.settle();
    hantei_attack flame = make_attack(target, range.weapon("flame"), target_head, {0, 0, 1});
    RelayDef relay;
    relay.credit = GENERATE(0U, 2U);
    const std::uint64_t number = relay.steers = must(range.host.attack(flame, &relay, range.now_ns));
    flame.direction = {1, 0, 0};
    for (int i = 0; i < 32; ++i) {
        range.run(16);
        REQUIRE(range.host.attack(flame, &relay, range.now_ns));
    }
    EndDef end = ending(HANTEI_CANCEL, number);
    end.player = relay.credit;
    REQUIRE(range.host.end(end, range.now_ns));
    range.settle();
    CHECK(range.host_log.of(number, relay.credit).result() == "hit cancelled");
    CHECK(range.health(4) == Approx(95).margin(1));
}

TEST_CASE("a body has one flame at a time, and only while it holds the weapon") {
    Range range(EACH_KIND);
    const std::uint64_t first = range.fire(range.at_target("flame"));
    range.hold(first, target_head, 200);
    const std::uint64_t second = range.fire(range.at_target("flame"));
    range.hold(second, target_head, 400);
    CHECK(range.confirm(first).verdict.reason == HANTEI_REASON_CANCELLED);
    range.poses[1].weapons = 1;
    for (int frame = 0; frame < 100 && range.client.steer(second, range.eye_of(1), target_head); ++frame) {
        range.frame();
    }
    CHECK(range.await(second).verdict.reason == HANTEI_REASON_INTERRUPTED);
}
