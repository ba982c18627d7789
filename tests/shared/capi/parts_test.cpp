// Parts and props through the C API and its wrapper, in the game of parts_game/.

#include <array>
#include <cmath>
#include <cstring>
#include <glm/gtc/quaternion.hpp>

#include "tests/shared/capi/shooting_range.hpp"

namespace hantei::test {
namespace {

constexpr std::uint32_t knight_rig = 1, crate_rig = 2;
constexpr std::uint32_t head = 0, helmet = 1, arm = 2, banner = 96, shield = 97, lid = 97;
constexpr hantei_entity knight = 2, crate = 3;
constexpr double quarter_turn = 1.5707963267948966;

struct Range : ShootingRange {
    Range() : ShootingRange(HANTEI_PARTS_GAME) {}

    const hantei_body& on_host(hantei_entity entity, hantei_time time = HANTEI_NOW) {
        return *must(must(host.scene(time)).body(entity));
    }
};

bool is_near(const hantei_vec3& found, const glm::dvec3& expected) {
    return glm::distance(to_glm(found), expected) < 1e-3;
}

hantei_bone bone_at(const glm::dvec3& position, const glm::dquat& rotation) {
    return {to_c(position), to_c(rotation), {1, 1, 1}};
}

TEST_CASE("rigs and parts are described, and parts are found by name") {
    const Game game = must(Game::open(HANTEI_PARTS_GAME));
    CHECK(must(game.describe())->max_props == 4);
    const hantei_rig_info& rig = *must(game.rig(knight_rig));
    CHECK(std::string(rig.name) == "knight");
    CHECK((rig.capsule_count == 3 && rig.box_count == 2 && rig.health == 200 && !rig.prop));
    CHECK(must(game.rig(0))->health == 100);
    CHECK(must(game.rig(crate_rig))->prop);

    CHECK(must(game.find_part(knight_rig, "arm")) == arm);
    CHECK(must(game.find_part(knight_rig, "shield")) == shield);
    const hantei_part_info& box = *must(game.part(knight_rig, shield));
    CHECK(std::string(box.name) == "shield");
    CHECK(
        (box.group == 2 && box.material == 0 && box.health == 80 && box.body_share == 0.25 && box.removable));
    const hantei_part_info& soft = *must(game.part(knight_rig, head));
    CHECK((soft.material == HANTEI_NO_INDEX && soft.health == 0 && soft.body_share == 1 && !soft.removable));
    CHECK(must(game.part(knight_rig, helmet))->body_share == 0);
    const hantei_part_info& unnamed = *must(game.part(crate_rig, HANTEI_FIRST_BOX));
    CHECK((*unnamed.name == '\0' && unnamed.group == HANTEI_NO_INDEX && unnamed.body_share == 1));
}

TEST_CASE("a rig or a part that the game lacks is an error that says what there is") {
    const Game game = must(Game::open(HANTEI_PARTS_GAME));
    expect_error(game.rig(4), HANTEI_NOT_FOUND, "rig");
    expect_error(game.part(4, 0), HANTEI_NOT_FOUND, "no such rig");
    for (const std::uint32_t part : {3U, 95U, 98U, 255U, 256U, 256U + shield, UINT32_MAX}) {
        expect_error(game.part(knight_rig, part), HANTEI_NOT_FOUND, "no such part");
    }
    expect_error(game.find_part(knight_rig, "Arm"), HANTEI_NOT_FOUND,
                 "\"Arm\" is not one of: head, helmet, arm, banner, shield");
    expect_error(game.find_part(crate_rig, ""), HANTEI_NOT_FOUND, "is not one of: lid");
    expect_error(game.find_part(4, "arm"), HANTEI_INVALID_ARGUMENT, "rig");
    expect_error(game.find_part(knight_rig, nullptr), HANTEI_INVALID_ARGUMENT, "null");
    const Game arena = must(Game::open(HANTEI_ARENA));
    expect_error(arena.find_part(must(arena.find(HANTEI_RIGS, "door")), "leaf"), HANTEI_NOT_FOUND,
                 "none of the rig's parts has a name");
}

TEST_CASE("switching a part changes its bit alone, and an index that no rig can have is refused") {
    hantei_pose pose = make_pose(knight, knight_rig, {});
    for (const std::uint32_t part : {0U, 63U, 64U, 79U, 96U, 111U}) {
        REQUIRE(switch_part(pose, part, false));
        CHECK(is_part_off(pose, part));
    }
    REQUIRE(switch_part(pose, 63, true));
    for (const std::uint32_t part : {80U, 95U, 112U, 255U, UINT32_MAX}) {
        expect_error(switch_part(pose, part, false), HANTEI_INVALID_ARGUMENT, "no rig has a part");
        CHECK_FALSE(is_part_off(pose, part));
    }
    CHECK(pose.parts_off[0] == 1);
    CHECK(pose.parts_off[1] == 0x8001'0000'8001);
}

TEST_CASE_METHOD(Range, "a mask with a bit for a part that the rig lacks is refused") {
    in_tick([&] {
        for (std::uint32_t bit = 0; bit < 128; ++bit) {
            hantei_pose pose = make_pose(10 + bit, knight_rig, {});
            pose.parts_off[bit / 64] = std::uint64_t{1} << bit % 64;
            if (bit <= arm || bit == banner || bit == shield) {
                CHECK(host.pose(pose));
            } else {
                expect_error(host.pose(pose), HANTEI_INVALID_ARGUMENT, "a part that the rig does not have");
            }
        }
    });
    CHECK(must(must(host.scene()).entities()).size == 1 + 5);
}

TEST_CASE_METHOD(Range,
                 "queries name the part that they meet, and pass one from the tick in which it is off") {
    hantei_pose& pose = add(knight, "knight", {0, 0, 10});
    REQUIRE((switch_part(pose, helmet, false) && switch_part(pose, banner, false)));
    run(1);
    const auto cast = [&](hantei_time time, double y) {
        return must(must(host.scene(time)).raycast({0, y, 5}, {0, 0, 1}, 10));
    };
    const hantei_time cut = tick * HANTEI_TICK;
    CHECK(cast(cut - 1, 1.6)->part == helmet);
    CHECK(cast(cut, 1.6)->part == head);
    const hantei_scene_hit box = *cast(cut - 1, 2.5);
    CHECK((box.part == banner && box.capsule == HANTEI_NO_INDEX && box.material == 1));
    CHECK(cast(cut, 2.5) == nullptr);
    CHECK_FALSE(is_part_off(on_host(knight, cut - 1), banner));
    const hantei_body& body = on_host(knight, cut);
    CHECK((is_part_off(body, banner) && capsules(body).size == 3 && boxes(body).size == 2));
}

TEST_CASE_METHOD(Range, "a box follows its bone, given in either space") {
    const hantei_space space = GENERATE(as<hantei_space>(), HANTEI_ROOT_SPACE, HANTEI_WORLD_SPACE);
    // A half turn is where a quaternion's w is 0.
    const double angle = GENERATE(0.0, 0.7, 2 * quarter_turn, 4.0);
    const glm::dvec3 root{1, 0, 10}, hand{0.3, 1.2, 0.4};
    const glm::dquat facing = glm::angleAxis(2.0, glm::dvec3(0, 1, 0));
    const glm::dquat grip = glm::angleAxis(angle, glm::normalize(glm::dvec3(1, 2, 3))) *
                            glm::angleAxis(quarter_turn, glm::dvec3(0, 1, 0));
    hantei_pose& pose = add(knight, "knight", root);
    pose.rotation = to_c(facing);
    pose.scale = 2;
    const auto given = [&](const glm::dvec3& position, const glm::dquat& rotation) {
        return space == HANTEI_ROOT_SPACE ? bone_at(position, rotation)
                                          : bone_at(root + facing * (2.0 * position), facing * rotation);
    };
    const std::array bones{given({0, 1.5, 0}, {1, 0, 0, 0}), given(hand, grip)};
    std::array<hantei_ends, 4> ends{};
    expect_error(game.pose_from_bones(pose, space, bones.data(), 2, ends.data(), 3), HANTEI_INVALID_ARGUMENT,
                 "each box that follows a bone");
    REQUIRE(game.pose_from_bones(pose, space, bones.data(), 2, ends.data(), 4));
    settle();

    const glm::dvec3 centre = root + facing * (2.0 * (hand + grip * glm::dvec3(0, 0, 0.2)));
    for (const Scene& scene : {must(host.scene()), must(client.scene())}) {
        const hantei_box box = must(scene.body(knight))->boxes[1];
        CHECK(is_near(box.centre, centre));
        CHECK(is_near(box.size, {1.2, 2, 0.08}));
        for (const glm::dvec3& axis : {glm::dvec3(1, 0, 0), glm::dvec3(0, 0, 1)}) {
            CHECK(is_near(to_c(to_glm(box.rotation) * axis), facing * grip * axis));
        }
        const glm::dvec3 out = facing * grip * glm::dvec3(0, 0, 1);
        const hantei_scene_hit* hit = must(scene.raycast(centre + out * 0.1, -out, 1));
        REQUIRE(hit != nullptr);
        CHECK((hit->part == shield && is_near(hit->point, centre + out * 0.04)));
    }
}

TEST_CASE_METHOD(Range, "a bone may have any value once the parts that follow it are off") {
    const hantei_space space = GENERATE(as<hantei_space>(), HANTEI_ROOT_SPACE, HANTEI_WORLD_SPACE);
    hantei_pose& pose = add(knight, "knight", {0, 0, 0});
    const std::array bones{
        GENERATE(hantei_bone{}, bone_at(glm::dvec3(NAN), {1, 0, 0, 0}), bone_at({0, 900, 0}, {1, 0, 0, 0})),
        bone_at({0, 1, 0}, {1, 0, 0, 0})};
    std::array<hantei_ends, 4> ends{};
    const auto place = [&] { return game.pose_from_bones(pose, space, bones.data(), 2, ends.data(), 4); };
    REQUIRE(switch_part(pose, head, false));
    CHECK(place().code == HANTEI_INVALID_ARGUMENT);
    REQUIRE(switch_part(pose, helmet, false));
    REQUIRE(place());
    run(1);
    CHECK(is_near(on_host(knight).capsules[head].a, {0, 1.6, 0}));
    CHECK(is_near(on_host(knight).boxes[1].centre, {0, 1, 0.2}));
}

TEST_CASE_METHOD(Range, "ends for the capsules alone leave a box on a bone at rest") {
    std::array<hantei_ends, 5> ends{};
    hantei_pose& pose = add(knight, "knight", {0, 0, 10});
    pose.ends = ends.data();
    pose.end_count = 3;
    in_tick([&] {
        hantei_pose bad = pose;
        bad.end_count = 5;
        expect_error(host.pose(bad), HANTEI_INVALID_ARGUMENT, "may add one for each box");
        bad.end_count = 4;
        ends[3].b = {1, 1, 0};
        expect_error(host.pose(bad), HANTEI_INVALID_ARGUMENT, "a box's turn");
    });
    CHECK(is_near(on_host(knight).boxes[1].centre, {0.7, 1, 10}));
}

TEST_CASE_METHOD(Range, "a pose of release 0.1's size has every part on, and nothing after it is touched") {
    constexpr std::size_t released_size = 104;
    hantei_pose pose;
    std::memset(&pose, 0xFF, sizeof pose);
    REQUIRE(hantei_pose_init(&pose, released_size) == HANTEI_OK);
    pose.entity = knight;
    pose.rig = knight_rig;
    expect_error(switch_part(pose, arm, true), HANTEI_INVALID_ARGUMENT, "a header that has no parts_off");
    const std::array bones{bone_at({0, 1, 0}, {1, 0, 0, 0}), bone_at({0, 1, 0}, {1, 0, 0, 0})};
    std::array<hantei_ends, 4> ends{};
    REQUIRE(game.pose_from_bones(pose, HANTEI_ROOT_SPACE, bones.data(), 2, ends.data(), 4));
    in_tick([&] { REQUIRE(host.pose(pose)); });
    const hantei_body& body = on_host(knight);
    CHECK((body.parts_off[0] == 0 && body.parts_off[1] == 0 && is_near(body.capsules[head].a, {0, 1.1, 0})));
    CHECK((pose.parts_off[0] == UINT64_MAX && pose.parts_off[1] == UINT64_MAX));
}

TEST_CASE_METHOD(Range, "a contact with a box names it, and host and client read the healths that it left") {
    add(knight, "knight", {0, 0, 10});
    // At rest the shield is edge-on to +Z.
    const hantei_attack_contact contact = shoot("pistol", {0.7, 1, 9.7}).only();
    CHECK((contact.kind == HANTEI_CONTACT_STOPPED && !contact.hit && !contact.broke));
    CHECK((contact.part == shield && contact.capsule == HANTEI_NO_INDEX && contact.group == 2));
    CHECK((contact.damage == 10 && contact.part_health == 70));
    CHECK((contact.dealt == 2.5 && contact.health == 197.5));
    CHECK((must(host.health(knight, shield)) == 70 && must(client.health(knight, shield)) == 70));
    CHECK((must(host.health(knight)) == 197.5 && must(client.health(knight)) == 197.5));
    CHECK(must(client.health(knight, arm)) == 40);
}

TEST_CASE_METHOD(Range, "a part breaks once, its health can be set, and a new life mends it") {
    hantei_pose& pose = add(knight, "knight", {0, 0, 10});
    const glm::dvec3 at{-0.4, 1.1, 10};
    REQUIRE(host.set_part_health(knight, arm, 15));
    CHECK(must(host.health(knight, arm)) == 15);
    settle();
    CHECK(must(client.health(knight, arm)) == 15);
    const hantei_attack_contact first = shoot("pistol", at).only(), second = shoot("pistol", at).only();
    CHECK((first.broke && first.part_health == 0 && first.capsule == arm && first.part == arm));
    CHECK((second.hit && !second.broke && second.health == 180));

    ++pose.life;
    settle();
    CHECK((must(host.health(knight, arm)) == 40 && must(client.health(knight, arm)) == 40));
}

TEST_CASE_METHOD(Range, "a health that does not exist, or is no number, is an error") {
    add(knight, "knight", {0, 0, 10});
    settle();
    for (const std::uint32_t part : {head, 3U, 98U, 254U, 256U + arm, 256U + HANTEI_NO_INDEX, UINT32_MAX}) {
        expect_error(host.health(knight, part), HANTEI_NOT_FOUND, "gives this part no health");
        expect_error(client.health(knight, part), HANTEI_NOT_FOUND, "gives this part no health");
    }
    expect_error(host.health(9), HANTEI_NOT_FOUND, "no body has this entity");
    expect_error(host.set_part_health(9, arm, 1), HANTEI_NOT_FOUND, "no body has this entity");
    expect_error(host.set_part_health(knight, head, 1), HANTEI_NOT_FOUND, "gives this part no health");
    expect_error(host.set_part_health(knight, 98, 1), HANTEI_NOT_FOUND, "gives this part no health");
    for (const std::uint32_t part : {80U, 112U, 255U, 256U + arm}) {
        expect_error(host.set_part_health(knight, part, 1), HANTEI_INVALID_ARGUMENT, "no rig has a part");
    }
    for (const double health : {-1.0, 2e9, double{NAN}}) {
        expect_error(host.set_part_health(knight, arm, health), HANTEI_INVALID_ARGUMENT, "from 0 to 1e9");
    }
    expect_error({hantei_host_health(host.get(), knight, arm, nullptr)}, HANTEI_INVALID_ARGUMENT, "null");
    CHECK((must(host.health(knight, arm)) == 40 && must(host.health(knight)) == 200));
}

TEST_CASE("without the damage layer, a part's contact has damage, and healths cannot be read or set") {
    ShootingRange range(HANTEI_ARENA);
    range.add(2, "zombie", {0, 0, 10});
    const std::uint32_t part = range.part(2, "helmet");
    const hantei_attack_contact contact = range.shoot("rifle", {0, 1.8, 10}).contacts.at(0);
    CHECK((contact.part == part && contact.damage == 100 && contact.part_health == 0 && !contact.broke));
    expect_error(range.host.health(2), HANTEI_NOT_ALLOWED, "no damage layer");
    expect_error(range.client.health(2, part), HANTEI_NOT_ALLOWED, "no damage layer");
    expect_error(range.host.set_part_health(2, part, 1), HANTEI_NOT_ALLOWED, "no damage layer");
}

TEST_CASE_METHOD(Range, "a prop outlasts the history, is rewound after its removal, and comes back whole") {
    const hantei_pose& pose = add(crate, "crate", {0, 0, 10});
    run(200);
    CHECK(shoot("pistol", {0, 1.1, 9.5}).only().broke);
    CHECK((must(host.health(crate)) == 30 && must(client.health(crate, lid)) == 0));

    in_tick([&] { REQUIRE(host.remove(crate)); });
    CHECK(must(host.scene()).body(crate).code == HANTEI_NOT_FOUND);
    CHECK(is_near(on_host(crate, tick * HANTEI_TICK - 1).boxes[0].centre, {0, 0.5, 10}));
    CHECK(shoot("pistol", {0, 0.5, 10}).outcome == HANTEI_MISS);

    in_tick([&] { REQUIRE(host.pose(pose)); });
    settle();
    CHECK((must(host.health(crate)) == 50 && must(client.health(crate, lid)) == 10));

    tick = 0;
    REQUIRE((host.open_tick(tick, 1000 * tick_ns) && host.close_tick()));
    CHECK(must(must(host.scene()).entities()).size == 0);
}

TEST_CASE_METHOD(Range, "a prop's capsule stays where its bone last put it") {
    hantei_pose& pose = add(2, "dummy", {0, 0, 10});
    const hantei_bone neck = bone_at({2, 0.5, 0}, {1, 0, 0, 0});
    hantei_ends ends{};
    REQUIRE(game.pose_from_bones(pose, HANTEI_ROOT_SPACE, &neck, 1, &ends, 1));
    in_tick([&] { REQUIRE(host.pose(pose)); });
    run(200);
    CHECK(shoot("pistol", {0, 1.6, 10}).outcome == HANTEI_MISS);
    CHECK(shoot("pistol", {2, 0.6, 10}).only().health == 80);
}

TEST_CASE_METHOD(Range, "a blast and a fire list the boxes that they reach, and that is no hit") {
    add(crate, "crate", {0, 0, 11.5});
    const Shot blast = shoot("bomb", {0, 1.1, 10});
    CHECK(blast.outcome == HANTEI_MISS);
    REQUIRE(blast.contacts.size() == 3);
    for (const hantei_attack_contact& contact : {blast.contacts[1], blast.contacts[2]}) {
        CHECK((contact.kind == HANTEI_CONTACT_ABSORBED && !contact.hit && contact.damage == 30));
        CHECK(contact.broke == (contact.part == lid));
    }
    add(4, "crate", {5, 0, 10});
    // The pulses are at 0, 100 and 200 ms.
    CHECK(shoot("fire", {5, 0.3, 9.5}).contacts.size() == 3);
    CHECK(must(host.health(4)) == 50 - 3 * 4);
}

TEST_CASE_METHOD(Range, "only a prop is removed, only in an open tick, and no entity is both kinds of body") {
    add(crate, "crate", {0, 0, 10});
    expect_error(host.remove(crate), HANTEI_NOT_ALLOWED, "no tick is open");
    expect_error(client.remove(crate), HANTEI_NOT_ALLOWED, "standalone");
    in_tick([&] {
        expect_error(host.remove(1), HANTEI_NOT_FOUND, "other bodies leave by not being posed");
        expect_error(host.remove(9), HANTEI_NOT_FOUND, "no prop has this entity");
        expect_error(host.pose(make_pose(crate, knight_rig, {})), HANTEI_INVALID_ARGUMENT,
                     "remove the prop first");
        REQUIRE(host.remove(crate));
        expect_error(host.remove(crate), HANTEI_NOT_FOUND, "no prop has this entity");
        CHECK(host.pose(make_pose(crate, knight_rig, {})));
    });
    CHECK(on_host(crate).rig == knight_rig);
}

TEST_CASE_METHOD(Range, "the limits on props are named when they are met, and lift as the history passes") {
    const auto put = [&](hantei_entity entity, double x) {
        return host.pose(make_pose(entity, crate_rig, {x, 0, 9}));
    };
    in_tick([&] {
        REQUIRE((put(11, 0) && put(12, 0) && put(13, 0) && put(14, 0)));
        expect_error(put(15, 0), HANTEI_FULL, "max_props");
    });
    for (int step = 1; step <= 8; ++step) {
        in_tick([&] { REQUIRE((put(11, step) && put(12, 0))); });
    }
    in_tick([&] { expect_error(put(11, 9), HANTEI_FULL, "max_prop_changes"); });
    run(80);
    in_tick([&] {
        REQUIRE(host.remove(11));
        expect_error(put(15, 0), HANTEI_FULL, "until it has left the history");
    });
    run(80);
    in_tick([&] { CHECK(put(15, 0)); });
}

}  // namespace
}  // namespace hantei::test
