#include "tests/shared/judge/range.hpp"

namespace hantei::test {
namespace {

using Kinds = std::vector<ContactKind>;
using enum ContactKind;

Kinds kinds_of(const Ruling& ruling) {
    Kinds kinds;
    for (const Contact& contact : ruling.contacts) {
        kinds.push_back(contact.kind);
    }
    return kinds;
}

LevelBox wall_at(double front_z, double thickness, std::uint8_t material) {
    return {{{0, 0, front_z + thickness / 2}, {}, {5, 5, thickness / 2}}, material};
}

void build(Game& game, std::vector<LevelBox> walls) {
    game.level = *Level::from({.boxes = std::move(walls)});
}

/// An arm entered at 9.6 in front of a chest entered at 9.8.
struct ArmAndChest : Range {
    ArmAndChest() {
        const double y = head_height_m;
        game.rigs[0] = rig_of("guard", {bone("chest", torso_group, 0.2, {0, y, 0}, {0, y, 0}),
                                        bone("arm", limb_group, 0.05, {-0.3, y, -0.35}, {0.3, y, -0.35})});
        history = history_of(game);
        store_tick(history, 0, {head(0)});
    }
};

}  // namespace

TEST_CASE_METHOD(Range, "a hit gives the point, the normal and the damage") {
    game.weapons[rifle].falloff = {4.92, 14.92, 0.2};
    store_tick(history, 0, {pose_of(game, 1, head_rig, {{0, 0, 10}, yaw(70)})});
    const Ruling ruling = fire(view_at(0), 0.06);
    REQUIRE(kinds_of(ruling) == Kinds{hit});
    const Contact& contact = ruling.contacts[0];
    CHECK(length(decode(contact.point) - Vec3{0.06, 1.7, 9.92}) < 0.0005);
    CHECK(length(decode(contact.normal) - Vec3{0.6, 0, -0.8}) < 0.002);
    CHECK(contact.damage == Approx(25 * 4 * 0.6).epsilon(1e-4));
    CHECK(ruling.reason == Reason::none);
}

TEST_CASE_METHOD(Range, "range, thickness and layers decide what a ray reaches") {
    store_tick(history, 0, {head(0)});
    CHECK(judge(attack_of(view_at(0), {0, 1.7, 10})).contacts[0].distance_m == 0);
    CHECK(fire(view_at(0), 0.29).outcome == Outcome::miss);
    ballistics().radius_m = 0.2;
    CHECK(fire(view_at(0), 0.29).outcome == Outcome::hit);
    CHECK(fire(view_at(0), 0.31).outcome == Outcome::miss);
    ballistics().range_m = 9.71;
    CHECK(fire(view_at(0)).contacts[0].distance_m == metres(9.7));
    game.weapons[rifle].layers = 2;
    CHECK(fire(view_at(0)).outcome == Outcome::miss);
    game.weapons[rifle].layers = 3;
    ballistics().range_m = 9.69;
    CHECK(fire(view_at(0)).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range, "a shot passes its attacker, its own shield, the dead and its team") {
    Pose attacker = head(0, 0, 100), shield = pose_of(game, 2, door_rig, {{0, 0, 1}});
    Pose corpse = head(0, 3, 3), mate = head(0, 5, 4), enemy = head(0, 10, 5);
    attacker.head.team = mate.head.team = 1;
    enemy.head.team = 2;
    shield.head.parent = EntityId{100};
    corpse.head.flags = pose_flags::dead;
    store_tick(history, 0, {attacker, shield, corpse, mate, enemy});
    CHECK(fire(view_at(0)).contacts[0].entity == EntityId{5});
    game.rules.friendly_fire = true;
    CHECK(fire(view_at(0)).contacts[0].entity == EntityId{4});
}

TEST_CASE_METHOD(Range, "an invulnerable body stops even a piercing shot") {
    ballistics().pierce_bodies = 4;
    Pose rolling = head(0, 5, 2);
    rolling.head.flags = pose_flags::invulnerable;
    store_tick(history, 0, {head(0), rolling});
    const Ruling ruling = fire(view_at(0));
    CHECK(ruling.outcome == Outcome::blocked);
    CHECK(ruling.reason == Reason::invulnerable);
    REQUIRE(kinds_of(ruling) == Kinds{stopped});
    CHECK(ruling.contacts[0].damage == 0);
}

TEST_CASE_METHOD(ArmAndChest, "an arm and the chest behind it are both listed, and the weapon picks") {
    const Ruling first = fire(view_at(0));
    REQUIRE(kinds_of(first) == Kinds{hit, crossed});
    CHECK(first.contacts[0].distance_m == metres(9.6));
    CHECK(first.contacts[1].distance_m == metres(9.8));
    CHECK(first.contacts[0].damage == 12.5);

    ballistics().counts = CapsuleRule::best;
    const Ruling best = fire(view_at(0));
    REQUIRE(kinds_of(best) == Kinds{crossed, hit});
    CHECK(best.contacts[0].damage == 0);
    CHECK(best.contacts[1].damage == 25);
}

TEST_CASE_METHOD(ArmAndChest, "a chest behind a wall or a door does not count for the arm in front") {
    ballistics().counts = CapsuleRule::best;
    if (GENERATE(true, false)) {
        build(game, {wall_at(9.72, 0.02, stone)});
        store_tick(history, 1, {head(0)});
    } else {
        store_tick(history, 1, {head(0), pose_of(game, 2, door_rig, {{0, 1.68, 9.75}, {}, 0.02})});
    }
    const Ruling ruling = fire(view_at(1));
    REQUIRE(kinds_of(ruling) == Kinds{hit});
    CHECK(ruling.contacts[0].group == limb_group);
}

TEST_CASE_METHOD(Range, "a shot pierces as many bodies as its weapon says, and weakens") {
    ballistics().pierce_bodies = 2;
    store_tick(history, 0, {head(0, 16, 1), head(0, 12, 2), head(0, 10, 3), head(0, 14, 4)});
    const Ruling ruling = fire(view_at(0));
    REQUIRE(kinds_of(ruling) == Kinds{hit, hit, hit});
    CHECK(ruling.contacts[0].damage == 100);
    CHECK(ruling.contacts[1].damage == 50);
    CHECK(ruling.contacts[2].damage == 25);
    CHECK(ruling.contacts[2].entity == EntityId{4});
}

TEST_CASE_METHOD(Range, "walls and doors are pierced by material and thickness") {
    store_tick(history, 0, {head(0), pose_of(game, 2, door_rig, {{0, 0, 5}})});
    build(game, {wall_at(2, 0.2, wood)});
    CHECK(fire(view_at(0)).reason == Reason::wall);
    ballistics().pierce_walls_m = 0.29;
    CHECK(kinds_of(fire(view_at(0))) == Kinds{pierced, stopped});
    CHECK(fire(view_at(0)).reason == Reason::blocker);
    ballistics().pierce_walls_m = 0.31;
    REQUIRE(kinds_of(fire(view_at(0))) == Kinds{pierced, pierced, hit});
    CHECK(fire(view_at(0)).contacts[2].damage == 25);
    game.materials[wood].resistance = 2;
    CHECK(kinds_of(fire(view_at(0))) == Kinds{stopped});

    ballistics().pierce_walls_m = 100;
    build(game, {wall_at(2, 0.001, stone)});
    CHECK(fire(view_at(0)).contacts[0].material == stone);
    CHECK(fire(view_at(0)).outcome == Outcome::blocked);
    build(game, {wall_at(1, 0.1, wood), wall_at(2, 0.1, wood), wall_at(3, 0.1, wood), wall_at(8, 0.1, wood)});
    CHECK(kinds_of(fire(view_at(0))) == Kinds{pierced, pierced, pierced, pierced, stopped});
}

TEST_CASE("a pattern depends on the seed and the attack's number, not on aim or time") {
    const Weapon shotgun{.kind = RayWeapon{.pellets = 11, .spread_degrees = 5}};
    Attack attack = attack_of(view_at(0), {0, 0, 0});
    attack.number = 42;
    const Pellets pattern = pellet_directions(attack, SpreadSeed{7}, shotgun);
    REQUIRE(pattern.size() == 11);
    CHECK(pattern != pellet_directions(attack, SpreadSeed{8}, shotgun));

    Attack elsewhere = attack_of(view_at(500, 0.3), {4, 5, 6}, {1, 0, 0});
    elsewhere.number = 42;
    const Pellets turned = pellet_directions(elsewhere, SpreadSeed{7}, shotgun);
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        CHECK(turned[i] == FixedDirection{pattern[i].z, pattern[i].y, -pattern[i].x});
    }
    attack.number = 41;
    CHECK(pattern != pellet_directions(attack, SpreadSeed{7}, shotgun));
}

TEST_CASE("pellets fill their cone evenly, even aimed straight up") {
    const Weapon shotgun{.kind = RayWeapon{.pellets = max_pellets, .spread_degrees = 60}};
    Attack attack = attack_of(view_at(0), {0, 0, 0}, {0, 1, 0});
    // The cone reaches down to y 0.5, so y 0.75 halves its area.
    std::array<int, 8> cells{};
    double lowest = 1;
    for (attack.number = 1; attack.number <= 500; ++attack.number) {
        for (const FixedDirection& pellet : pellet_directions(attack, SpreadSeed{1}, shotgun)) {
            lowest = std::min(lowest, decode(pellet).y);
            ++cells[(decode(pellet).y > 0.75) * 4 + (pellet.x > 0) * 2 + (pellet.z > 0)];
        }
    }
    CHECK(lowest == Approx(0.5005).margin(0.0005));
    for (const int count : cells) {
        CHECK(count == Approx(2000).margin(150));
    }
}

TEST_CASE_METHOD(Range, "an attack's own pellets replace the weapon's, and one hit makes it a hit") {
    store_tick(history, 0, {head(0), pose_of(game, 2, door_rig, {{5, 0, 5}})});
    Attack attack = attack_of(view_at(0), {0, 1.7, 0}, {0, 1, 0});
    attack.pellets = {*quantise_direction({1, 0, 1}), *quantise_direction({-1, 0, 1}),
                      *quantise_direction({0, 0, 1})};
    const Ruling ruling = judge(attack);
    REQUIRE(kinds_of(ruling) == Kinds{stopped, hit});
    CHECK(ruling.contacts[1].pellet == 2);
    CHECK(ruling.outcome == Outcome::hit);
    CHECK(ruling.reason == Reason::none);
}

TEST_CASE_METHOD(Range, "the largest shot keeps every hit, and drops only crossed capsules") {
    game.rigs[0] = rig_of("heap", std::vector(max_capsules_per_rig, head_bone()));
    history = history_of(game);
    ballistics() = {.pellets = max_pellets, .pierce_bodies = max_pierced};
    for (std::uint32_t entity = 1; entity <= 8; ++entity) {
        store(history, 0, head(0, 20 - entity, entity));
    }
    const Kinds kinds = kinds_of(fire(view_at(0)));
    CHECK(std::count(kinds.begin(), kinds.end(), hit) == 32 * 5);
    CHECK(std::count(kinds.begin(), kinds.end(), crossed) > 200);
}

}  // namespace hantei::test
