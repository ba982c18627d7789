// Plays the recipes of docs/weapons.md. The game and the functions are the page's own, and so are the
// numbers.

#include "tests/shared/capi/networked_match.hpp"

namespace {

#include "weapons_recipes.inc"

using hantei::test::AttackLog;
using hantei::test::must;

constexpr hantei_entity target = 3;
constexpr glm::dvec3 eye{0, 1.6, 0}, target_head{0, 1.6, 10};

/// A hosted match, with a body 10 m in front of player 1.
struct Recipe : hantei::test::NetworkedMatch {
    Recipe() : NetworkedMatch(HANTEI_RECIPES) {
        add(target, {0, 0, 10});
        settle();
    }

    /// The number of player 1's newest attack that awaits a verdict.
    std::uint64_t newest() {
        const hantei_client_info& info = *must(client.describe());
        REQUIRE(info.awaited_count > 0);
        return *std::max_element(info.awaited, info.awaited + info.awaited_count);
    }

    /// Holds the button down for that long.
    void press(const hantei_attack& attack, double ms) {
        REQUIRE(hold_and_release(client, attack, true, false));
        for (const double until_ms = now_ms() + ms; now_ms() < until_ms; frame()) {
            REQUIRE(hold_and_release(client, attack, true, true));
        }
    }

    const AttackLog& release(const hantei_attack& attack) {
        REQUIRE(hold_and_release(client, attack, false, true));
        return confirm(newest());
    }
};

}  // namespace

TEST_CASE("recipe: a third-person shot hits what is under the crosshair, unless the eye has no line to it") {
    Recipe match;
    const glm::dvec3 camera{-1.5, 2, -2.5}, forward = glm::normalize(target_head - camera);
    const auto shoot = [&] {
        match.settle();
        const glm::dvec3 direction = aim_from_eye(must(match.client.scene()), 1, eye, camera, forward);
        hantei_attack shot = hantei::make_attack(1, match.weapon("rifle"), eye, direction);
        shot.values.spread_degrees = 0;
        return match.shoot(shot).only(HANTEI_CONTACT_HIT).entity;
    };
    // This body is under the crosshair too, but behind the character.
    match.add(4, camera + forward - glm::dvec3(0, 1.6, 0));
    CHECK(shoot() == target);
    match.add(5, {0, 0, 2});
    CHECK(shoot() == 5);
    const glm::dvec3 up{0, 1, 0};
    CHECK(glm::normalize(aim_from_eye(must(match.client.scene()), 1, eye, camera, up)).y > 0.999);
}

TEST_CASE("recipe: bloom stays within the bounds, and only a scope allows a shot with no spread") {
    Recipe match;
    const auto shoot = [&](const Attachments& claimed, int shots_in_burst) {
        hantei_attack shot = match.aim("rifle", target_head);
        add_bloom(shot, claimed, shots_in_burst);
        return match.fire(shot);
    };
    const Attachments plain, fitted{true, true};
    REQUIRE(fit(match.host, 1, match.weapon("rifle"), plain));
    match.run(500);
    for (int shots = 0; shots < 9; ++shots) {
        const AttackLog& judged = match.confirm(shoot(plain, shots));
        CHECK(judged.launch.value().values.spread_degrees == std::min(1 + shots / 2.0, 4.0));
        match.settle();
    }
    CHECK(match.await(shoot({true, false}, 0)).result() == "refused out_of_bounds");

    match.settle();
    const std::uint64_t on_its_way = shoot(plain, 0);
    REQUIRE(fit(match.host, 1, match.weapon("rifle"), fitted));
    CHECK(match.confirm(on_its_way).launch);
    match.settle();
    CHECK(match.confirm(shoot(fitted, 0)).only(HANTEI_CONTACT_HIT).damage == Approx(16));
}

TEST_CASE("recipe: a bow does 12 at a tap, 36 after half a second and 60 at a full draw, along its arc") {
    const auto [held_ms, damage, speed_mps] =
        GENERATE(table<double, double, double>({{0, 12, 15}, {500, 36, 37.5}, {1200, 60, 60}}));
    Recipe match;
    match.add(4, {5, 0, 0});
    match.settle();
    const hantei_attack arrow = match.aim("bow", {5, 1.6, 0});
    match.press(arrow, held_ms);
    const Points drawn = arc(match.client, arrow);
    const AttackLog& judged = match.release(arrow);
    const hantei_attack_contact hit = judged.only(HANTEI_CONTACT_HIT);
    CHECK(hit.damage == Approx(damage).margin(0.3));
    CHECK(hit.point.x / judged.ms_until(hit) * 1000 == Approx(speed_mps).margin(0.3));
    REQUIRE(drawn.size() > 4);
    CHECK(glm::distance(drawn.front(), eye) < 0.001);
    CHECK(glm::distance(drawn.back(), hantei::to_glm(hit.point)) < 0.005);
}

TEST_CASE("recipe: a grenade that is held for a second bounces, and explodes two seconds after the throw") {
    Recipe match;
    hantei_attack grenade = match.aim("grenade", {0, 1.6, 1});
    inherit(grenade, {1, 0, 0});
    match.press(grenade, 1000);
    const Points drawn = arc(match.client, grenade);
    const AttackLog& judged = match.release(grenade);
    const hantei_attack_contact blast = judged.only(HANTEI_CONTACT_EXPLODED);
    CHECK(judged.ms_until(blast) == Approx(2000).margin(10));
    REQUIRE(judged.all(HANTEI_CONTACT_BOUNCED).size() >= 2);
    CHECK(blast.point.x == Approx(blast.point.z / 8).margin(0.01));
    CHECK(glm::distance(drawn.back(), hantei::to_glm(blast.point)) < 0.01);
    CHECK(match.health(target) == 20);
}

TEST_CASE("recipe: a mine waits for an enemy, and a charge for its player") {
    Recipe match;
    const std::uint64_t mine = match.fire(match.aim("mine", {4, 1.6, 0}));
    const std::uint64_t sticky = match.fire(match.aim("sticky", target_head));
    match.run(10'000);
    match.poses[1].position = {-2, 0, 0};
    match.add(4, {8, 0, 0});
    match.velocities = {{target, {0, 0, 3}}};
    match.run(1000);
    CHECK(must(match.host.live_attacks()).size == 2);

    REQUIRE(detonate(match.client, match.weapon("sticky")));
    CHECK(match.confirm(sticky).only(HANTEI_CONTACT_EXPLODED).point.z > 12);
    CHECK(match.health(target) == 60);
    CHECK_FALSE(match.host_log.of(mine).is_final());

    SECTION("an enemy comes") {
        match.velocities[4] = {-4, 0, 0};
        CHECK(match.confirm(mine).only(HANTEI_CONTACT_SPLASHED).entity == 4);
        CHECK(match.health(4) == 30);
    }
    SECTION("the round ends") {
        REQUIRE(clear_the_field(match.host, match.now_ns));
        CHECK(match.await(mine).result() == "miss cancelled");
        CHECK(match.host_log.of(mine).all(HANTEI_CONTACT_EXPLODED).empty());
    }
}

TEST_CASE("recipe: a chain of barrels kills in the name of the shooter, and spares no team-mate") {
    Recipe match;
    match.poses[1].team = match.poses[target].team = 1;
    const std::uint32_t barrel = match.add(10, {6, 0, 10}, "barrel").rig;
    match.add(11, {3, 0, 10}, "barrel");
    std::vector<std::pair<hantei_player, hantei_entity>> kills;
    match.on_host_event = [&](const hantei_event& event) {
        if (event.type != HANTEI_EVENT_VERDICT) return;
        for (const hantei_attack_contact& contact : hantei::contacts(*event.verdict)) {
            if (contact.dealt > 0 && contact.health == 0)
                kills.emplace_back(event.verdict->player, contact.entity);
            if (contact.rig != barrel) continue;
            const hantei::Status status =
                blow_up(match.host, *event.verdict, contact, match.poses.at(contact.entity),
                        match.weapon("barrel_blast"), match.now_ns);
            INFO(hantei_last_error());
            REQUIRE(status);
        }
    };
    match.settle();
    match.shoot(match.aim("rifle", {6, 0.5, 10}));
    match.run(500);
    CHECK(kills == decltype(kills){{1, 10}, {1, 11}, {1, target}});
    CHECK(must(match.client.scene()).body(11).code == HANTEI_NOT_FOUND);
}

TEST_CASE("recipe: a beam gives a team-mate 50 health a second, for as long as the button is down") {
    Recipe match;
    match.poses[1].team = match.poses[target].team = 1;
    REQUIRE(match.host.set_health(target, 10));
    match.velocities[target] = {2, 0, 0};
    match.settle();
    std::uint64_t beam = 0;
    const auto heal_for = [&](double ms) {
        for (const double until_ms = match.now_ms() + ms; match.now_ms() < until_ms; match.frame()) {
            REQUIRE(hold_beam(match.client, match.aim("medigun", match.eye_of(target)), true, beam));
        }
        const std::uint64_t number = beam;
        for (int frame = 0; frame < 2; ++frame) {
            REQUIRE(hold_beam(match.client, match.aim("medigun", target_head), false, beam));
        }
        CHECK(match.confirm(number).result() == "hit cancelled");
        match.settle();
        return match.health(target);
    };
    CHECK(heal_for(980) == 60);
    CHECK(heal_for(2000) == 100);
    CHECK(match.host_log.attacks.size() == 2);
}

TEST_CASE("recipe: a magazine runs dry, and a reload gives back only the rounds that the host has heard of") {
    Recipe match;
    Magazine magazine{1, match.weapon("rifle"), 3};
    int launches = 0;
    match.on_host_event = [&](const hantei_event& event) {
        if (event.type != HANTEI_EVENT_LAUNCH) return;
        magazine.on_launch(*event.launch);
        ++launches;
    };
    const auto empty_it = [&] {
        for (;; match.settle()) {
            const AttackLog& judged = match.await(match.fire(match.aim("rifle", {0, 9, 0})));
            if (judged.result() == "refused no_ammo") break;
            REQUIRE(launches < 10);
        }
        match.settle();
        CHECK(magazine.rounds == 0);
    };
    REQUIRE(magazine.fill(match.host));
    empty_it();
    CHECK(launches == 3);

    REQUIRE(magazine.reload(match.host));
    match.fire(match.aim("rifle", {0, 9, 0}));
    match.run(40);
    REQUIRE(launches == 3);
    REQUIRE(magazine.reload(match.host));
    match.settle();
    empty_it();
    CHECK(launches == 6);
}

TEST_CASE("recipe: a cooldown, another player's tracer and its rocket are drawn") {
    Recipe match;
    const std::uint32_t rocket = match.weapon("rocket");
    hantei_attack shot = match.aim("rifle", target_head);
    shot.values.spread_degrees = 0;
    const std::uint64_t number = match.fire(shot);
    match.settle();
    const Points line = tracer(must(match.other.scene()), match.other_log.of(number).launch.value());
    CHECK(glm::distance(line[0], eye) + glm::distance(line[1], {0, 1.6, 9.85}) < 0.02);

    CHECK(cooldown_share(match.game, match.client, 1, rocket) == 0);
    match.fire(match.aim("rocket", {1, 1.6, 0}));
    CHECK(cooldown_share(match.game, match.client, 1, rocket) == Approx(1).margin(0.001));
    match.run(400);
    CHECK(cooldown_share(match.game, match.client, 1, rocket) == Approx(0.5).margin(0.011));
    for (hantei::Client* client : {&match.client, &match.other}) {
        const Points drawn = rockets(*client, rocket);
        REQUIRE(drawn.size() == 1);
        CHECK(glm::distance(drawn[0], {12.2, 1.6, 0}) < 0.3);
    }
}
