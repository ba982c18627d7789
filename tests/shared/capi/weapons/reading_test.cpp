// What a game reads to draw its weapons.

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a weapon is described by the keys of its game.toml") {
    const Game game = must(Game::open(HANTEI_WEAPONS_GAME));
    const auto describe = [&](const char* name) {
        return *must(game.weapon(must(game.find(HANTEI_WEAPONS, name))));
    };
    using Numbers = std::vector<double>;

    const hantei_weapon_info rifle = describe("rifle");
    CHECK((std::string(rifle.name) == "rifle" && rifle.kind == HANTEI_WEAPON_RAY && rifle.pellets == 1));
    CHECK(Numbers{rifle.damage, rifle.values.range_m, rifle.values.cooldown_ms, rifle.values.damage_scale,
                  rifle.values.speed_mps, rifle.values.charge_ms} == Numbers{10, 100, 100, 1, -1, -1});
    CHECK(Numbers{rifle.bounds->spread_degrees.high, rifle.bounds->range_m.low,
                  rifle.bounds->damage_scale.high} == Numbers{5, 5, 2});
    CHECK((rifle.targets == HANTEI_TARGETS_ENEMIES && !rifle.can_steer && !rifle.can_end));
    CHECK(describe("minigun").values.cooldown_ms == 16.25);

    const hantei_weapon_info frag = describe("frag");
    CHECK((frag.kind == HANTEI_WEAPON_PROJECTILE && frag.slot == 5 && !frag.can_end));
    CHECK(Numbers{frag.values.speed_mps, frag.values.charge_ms, frag.radius_m, frag.gravity_mps2,
                  frag.lifetime_ms, frag.explosion_radius_m, frag.explosion_damage,
                  frag.bounds->speed_mps.low,
                  frag.bounds->speed_mps.high} == Numbers{8, 3000, 0.05, 10, 3000, 2, 30, 8, 8});
    CHECK((describe("flak").drag_per_m == 0.01 && describe("flak").pellets == 5));
    CHECK((describe("sticky").can_end && !describe("sticky").can_steer));

    const hantei_weapon_info blast = describe("blast"), beam = describe("medigun"), sword = describe("sword");
    CHECK((blast.kind == HANTEI_WEAPON_EXPLOSION && blast.explosion_radius_m == 3 &&
           blast.explosion_damage == 150));
    CHECK((beam.kind == HANTEI_WEAPON_HAZARD && beam.targets == HANTEI_TARGETS_ALLIES && beam.damage == -5));
    CHECK((beam.can_steer && beam.can_end && !describe("fire").can_steer));
    CHECK((sword.kind == HANTEI_WEAPON_MELEE && sword.duration_ms == 1200 && sword.values.play_rate == 1));
    CHECK(Numbers{frag.duration_ms, sword.lifetime_ms, sword.hit_stop_ms, sword.defence_ms} ==
          Numbers{0, 0, 0, 0});
}

TEST_CASE("a weapon's own values and bounds can be given back to the library") {
    Range range;
    for (std::uint32_t weapon = 0; range.game.weapon(weapon); ++weapon) {
        const hantei_weapon_info& info = *must(range.game.weapon(weapon));
        INFO(info.name);
        CHECK(range.host.set_bounds(1, weapon, *info.bounds));
        hantei_attack attack = range.aim(info.name, {0, 9, 0});
        attack.values = info.values;
        attack.values.charge_ms = std::min(info.values.charge_ms, 0.0);
        const std::uint64_t number = range.fire(attack);
        range.settle();
        CHECK(range.host_log.of(number).launch);
        REQUIRE(range.host.set_health(1, 100));
        range.settle();
    }
}

TEST_CASE("a bow's arc is the parabola of its charge") {
    Range range;
    hantei_attack arrow = range.aim("bow", {1, 1.6, 0});
    arrow.direction = {-1, 0, 0};
    arrow.values.charge_ms = GENERATE(-1, 0, 500);
    const double speed_mps = arrow.values.charge_ms < 0 ? 60 : 30 + 0.03 * arrow.values.charge_ms;
    const Items<hantei_path_point> path = must(must(range.client.scene()).path(arrow));
    REQUIRE(path.size > 30);
    CHECK(path.data[0].time_ms == 0);
    for (const hantei_path_point& point : path) {
        const double s = point.time_ms / 1000;
        CHECK(distance(point.position, {-speed_mps * s, 1.6 - 5 * s * s, 0}) < 0.005);
    }
    CHECK(path.data[path.size - 1].time_ms == Approx(1000 * std::sqrt(1.6 / 5)).margin(0.5));
}

TEST_CASE("a grenade's path has each of its bounces, and ends where it then explodes") {
    Range range;
    hantei_attack frag = range.aim("frag", GENERATE(glm::dvec3{9, 1, 0}, glm::dvec3{0, 5.5, 10}));
    frag.values.charge_ms = 0;
    const Items<hantei_path_point> lent = must(must(range.client.scene()).path(frag));
    const std::vector<hantei_path_point> path(lent.begin(), lent.end());
    CHECK(must(must(range.host.scene()).path(frag)).size >= path.size() - 1);
    const AttackLog& judged = range.shoot(frag);
    CHECK(distance(judged.only(HANTEI_CONTACT_EXPLODED).point, to_glm(path.back().position)) < 0.01);
    REQUIRE(judged.all(HANTEI_CONTACT_BOUNCED).size() >= 3);
    for (const hantei_attack_contact& bounce : judged.all(HANTEI_CONTACT_BOUNCED)) {
        CHECK(std::any_of(path.begin(), path.end(), [&](const hantei_path_point& point) {
            return distance(point.position, to_glm(bounce.point)) < 0.06;
        }));
    }
}

TEST_CASE("a path ends at a body, and one that never ends is cut off") {
    Range range;
    const Scene scene = must(range.client.scene());
    const Items<hantei_path_point> path = must(scene.path(range.at_target("rocket")));
    CHECK(distance(path.data[path.size - 1].position, {0, 1.6, 9.75}) < 0.01);
    CHECK(must(scene.path(range.aim("sticky", {0, 9, 0}))).size == HANTEI_MAX_PATH_POINTS);
}

TEST_CASE("a live rocket is drawn in each frame at the time of the scene, by its player and by a bystander") {
    Range range(EACH_KIND);
    hantei_attack rocket = range.aim("rocket", {-9, 1.6, 0});
    rocket.tag = 5;
    const hantei_time launch = must(range.client.describe())->view;
    const std::uint64_t number = range.fire(rocket);
    const auto expect_rocket = [&](const Items<hantei_live_attack>& live, hantei_time time) {
        REQUIRE(live.size == 1);
        const hantei_live_attack& drawn = *live.data;
        CHECK((drawn.number == number && drawn.tag == 5 && drawn.player == 1 && drawn.attacker == 1));
        CHECK((drawn.weapon == rocket.weapon && drawn.carrier == 0));
        CHECK(drawn.time == time);
        const double s = static_cast<double>(time - launch) / HANTEI_TICK / 64;
        CHECK(distance(drawn.position, {-20 * s, 1.6, 0}) < 0.005);
        CHECK(distance(drawn.velocity, {-20, 0, 0}) < 0.005);
    };
    for (int frame = 0; frame < 60; ++frame) {
        CAPTURE(frame);
        expect_rocket(must(range.client.live_attacks()), must(range.client.describe())->view);
        if (frame > 16) expect_rocket(must(range.other.live_attacks()), must(range.other.describe())->view);
        range.frame();
    }
    const Items<hantei_live_attack> on_host = must(range.host.live_attacks());
    REQUIRE(on_host.size == 1);
    // Within one snapshot interval of the present.
    CHECK(range.now_ms() - static_cast<double>(on_host.data->time) / HANTEI_TICK * 15.625 < 32);
    expect_rocket(on_host, on_host.data->time);
}

TEST_CASE("a rocket is drawn all the way to what it hits, though its verdict comes before that frame") {
    Range range(EACH_KIND);
    const std::uint64_t number = range.fire(range.at_target("rocket"));
    std::map<Client*, double> last_z;
    for (int frame = 0; frame < 100; ++frame, range.frame()) {
        for (Client* client : {&range.client, &range.other}) {
            for (const hantei_live_attack& live : must(client->live_attacks())) {
                last_z[client] = live.position.z;
            }
        }
    }
    const double impact_z = range.confirm(number).only(HANTEI_CONTACT_EXPLODED).point.z;
    // It flies 0.1625 m in a frame.
    CHECK(last_z[&range.client] == Approx(impact_z).margin(0.17));
    CHECK(last_z[&range.other] == Approx(impact_z).margin(0.17));
}

TEST_CASE("each pellet, a hazard and a blade are live attacks too") {
    Range range;
    const std::uint64_t flak = range.fire(range.aim("flak", {0, 9, 9}));
    range.fire(range.aim("fire", {4, 0, 4}));
    range.fire(range.at_target("sword"));
    range.run(600);
    std::vector<std::uint32_t> pellets;
    const Items<hantei_live_attack> attacks = must(range.client.live_attacks());
    CHECK(attacks.size == 7);
    for (const hantei_live_attack& live : attacks) {
        if (live.number == flak) {
            pellets.push_back(live.pellet);
            // Under quadratic drag, v = v0 / (1 + k v0 t).
            CHECK(distance(live.velocity, {0, 0, 0}) == Approx(30 / (1 + 0.01 * 30 * 0.601)).margin(0.05));
        } else {
            const bool is_fire = live.weapon == range.weapon("fire");
            CHECK(distance(live.position, is_fire ? glm::dvec3{4, 0, 4} : glm::dvec3{0, 1.6, 2}) < 0.06);
        }
    }
    CHECK(pellets == std::vector<std::uint32_t>{0, 1, 2, 3, 4});
    range.confirm(flak);
}
