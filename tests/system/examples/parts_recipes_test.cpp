// Plays the recipes of docs/parts.md. The game and the functions are the page's own, and so are the numbers.

#include "tests/shared/capi/shooting_range.hpp"

namespace {

#include "parts_recipes.inc"

using hantei::test::must;

constexpr hantei_entity target = 2;

/// A body of the given rig stands 10 m in front of the player.
struct Recipe : hantei::test::ShootingRange {
    explicit Recipe(const char* rig) : ShootingRange(HANTEI_RECIPES), pose(add(target, rig, {0, 0, 10})) {}

    /// Shoots, and gives each contact to `sever`.
    Shot shoot_and_sever(const char* weapon, const glm::dvec3& at) {
        Shot shot = shoot(weapon, at);
        for (const hantei_attack_contact& contact : shot.contacts) {
            REQUIRE(sever(contact, pose));
        }
        return shot;
    }

    hantei_pose& pose;
};

}  // namespace

TEST_CASE("recipe: two pistol shots take a zombie's arm off, and the third passes") {
    Recipe zombie("zombie");
    const glm::dvec3 arm{0.4, 1.1, 10};
    CHECK(zombie.shoot_and_sever("pistol", arm).only().part_health == 20);
    CHECK(zombie.shoot_and_sever("pistol", arm).only().broke);
    CHECK(zombie.shoot_and_sever("pistol", arm).outcome == HANTEI_MISS);
    CHECK(must(zombie.host.health(target)) == 280);
    const hantei_body& drawn = *must(must(zombie.client.scene()).body(target));
    CHECK(hantei::is_part_off(drawn, zombie.part(target, "left_arm")));
    CHECK(zombie.shoot("pistol", {0, 1.1, 10}).outcome == HANTEI_HIT);
}

TEST_CASE("recipe: a helmet stops the pistol, is pierced by the rifle, breaks, and is mended") {
    Recipe soldier("soldier");
    const glm::dvec3 head{0, 1.6, 10};
    const std::uint32_t helmet = soldier.part(target, "helmet");
    const auto expect_stopped = [&] {
        const auto shot = soldier.shoot_and_sever("pistol", head);
        CHECK(shot.outcome == HANTEI_BLOCKED);
        CHECK(shot.reason == HANTEI_REASON_ARMOUR);
        CHECK(shot.only().kind == HANTEI_CONTACT_STOPPED);
        CHECK(shot.only().damage == 20);
        CHECK(must(soldier.host.health(target, helmet)) == 30);
    };
    expect_stopped();
    CHECK(must(soldier.host.health(target)) == 100);

    const auto pierced = soldier.shoot_and_sever("rifle", head);
    CHECK(pierced.outcome == HANTEI_HIT);
    REQUIRE(pierced.contacts.size() == 2);
    CHECK(pierced.contacts[0].kind == HANTEI_CONTACT_PIERCED);
    CHECK(pierced.contacts[0].damage == 30);
    CHECK(pierced.contacts[0].broke);
    CHECK(pierced.contacts[1].damage == 30);
    CHECK(soldier.shoot("pistol", head).only().dealt == 40);

    REQUIRE(mend(soldier.game, soldier.host, soldier.pose, helmet));
    expect_stopped();
}

TEST_CASE("recipe: a boss's core is hit only while the shooter sees it open") {
    Recipe boss("boss");
    const glm::dvec3 core{0, 3.5, 10};
    const auto health = [&] { return must(boss.host.health(target)); };
    REQUIRE(show_core(boss.game, boss.pose, false));
    CHECK(boss.shoot("rifle", core).only().dealt == 30);
    REQUIRE(show_core(boss.game, boss.pose, true));
    boss.shoot("rifle", core);
    CHECK(health() == 5000 - 30 - 150);

    boss.settle();
    REQUIRE(show_core(boss.game, boss.pose, false));
    boss.run(2);
    REQUIRE(hantei::is_part_off(*must(must(boss.host.scene()).body(target)), boss.part(target, "core")));
    boss.shoot_now("rifle", core);
    CHECK(health() == 5000 - 30 - 150 - 150);
    CHECK(boss.shoot("rifle", core).only().dealt == 30);
}

TEST_CASE("recipe: a bomb between a boss's legs does half its damage to each") {
    Recipe boss("boss");
    // The bomb's lifetime ends after 10 m.
    CHECK(boss.shoot("bomb", {0, 0.8, 10}).outcome == HANTEI_HIT);
    CHECK(must(boss.host.health(target, boss.part(target, "left_leg"))) == 400);
    CHECK(must(boss.host.health(target, boss.part(target, "right_leg"))) == 400);
    CHECK(must(boss.host.health(target)) == 4800);
}

TEST_CASE("recipe: a barricade loses its plank, and then falls") {
    Recipe barricade("barricade");
    const auto expect_blocked = [&](const glm::dvec3& at, int times) {
        while (times-- > 0) {
            const auto shot = barricade.shoot("pistol", at);
            CHECK(shot.outcome == HANTEI_BLOCKED);
            CHECK(shot.reason == HANTEI_REASON_BLOCKER);
            barricade.in_tick([&] { REQUIRE(crumble(barricade.host, shot.only(), barricade.pose)); });
        }
        CHECK(barricade.shoot("pistol", at).outcome == HANTEI_MISS);
    };
    expect_blocked({0, 1.4, 10}, 2);
    expect_blocked({0, 0.5, 10}, 3);
    CHECK(must(barricade.client.scene()).body(target).code == HANTEI_NOT_FOUND);
}
