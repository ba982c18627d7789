// Bones, relevance and the budget, through the C API and its wrapper.

#include <cmath>
#include <cstring>
#include <glm/gtc/quaternion.hpp>
#include <random>

#include "tests/shared/capi/shooting_range.hpp"

namespace hantei::test {
namespace {

constexpr hantei_entity target = 2;
using Bones = std::vector<hantei_bone>;
using BodyEvents = std::vector<std::pair<hantei_event_type, hantei_entity>>;

struct Arena : ShootingRange {
    Arena() : ShootingRange(HANTEI_ARENA) {}
};

void set_bones(hantei_pose& pose, hantei_space space, const Bones& bones) {
    hantei::set_bones(pose, space, bones.data(), static_cast<std::uint32_t>(bones.size()));
}

double gap_m(const hantei_vec3& a, const hantei_vec3& b) {
    return glm::distance(to_glm(a), to_glm(b));
}

/// The first rig in root space, with each joint bent at random by up to a radian.
Bones bent_skeleton(const Game& game, std::uint32_t seed) {
    std::mt19937 dice(seed);
    const auto any = [&] { return static_cast<double>(dice()) / UINT32_MAX * 2 - 1; };
    Bones bones;
    std::vector<glm::dvec3> rest;
    while (const auto info = game.bone(0, static_cast<std::uint32_t>(bones.size()))) {
        glm::dvec3 position = rest.emplace_back(to_glm(info.value->position));
        const glm::dvec3 axis{any(), any(), any()};
        glm::dquat rotation = glm::angleAxis(any(), glm::normalize(axis));
        if (const std::uint32_t parent = info.value->parent; parent != HANTEI_NO_INDEX) {
            const glm::dquat carried = to_glm(bones.at(parent).rotation);
            position = to_glm(bones[parent].position) + carried * (position - rest[parent]);
            rotation = carried * rotation;
        }
        bones.push_back({to_c(position), to_c(rotation), {1, 1, 1}});
    }
    return bones;
}

hantei_vec3 in_world(const hantei_vec3& point, const hantei_pose& pose) {
    return to_c(to_glm(pose.position) + to_glm(pose.rotation) * (to_glm(point) * pose.scale));
}

Bones in_world(Bones bones, const hantei_pose& pose) {
    for (hantei_bone& bone : bones) {
        bone.position = in_world(bone.position, pose);
        bone.rotation = to_c(to_glm(pose.rotation) * to_glm(bone.rotation));
    }
    return bones;
}

std::vector<hantei_ends> ends_of(const Game& game, const Bones& bones) {
    std::vector<hantei_ends> ends(must(game.rig(0))->capsule_count);
    hantei_pose pose = make_pose(target, 0, {});
    REQUIRE(game.pose_from_bones(pose, HANTEI_ROOT_SPACE, bones.data(),
                                 static_cast<std::uint32_t>(bones.size()), ends.data(),
                                 static_cast<std::uint32_t>(ends.size())));
    return ends;
}

BodyEvents body_events(Client& client) {
    BodyEvents events;
    while (const hantei_event* event = client.poll()) {
        if (event->entity != 0) events.emplace_back(event->type, event->entity);
    }
    return events;
}

TEST_CASE_METHOD(Arena,
                 "a body posed by bones in either space gives them back, on the host and on a client") {
    hantei_pose& pose = add(target, "humanoid", {1, 0, 4});
    pose.rotation = to_c(glm::angleAxis(2.0, glm::dvec3{0, 1, 0}));
    pose.scale = 0.75;
    Bones local = bent_skeleton(game, 1);
    local[2].stretch.y = GENERATE(1.0, 1.25);
    const Bones world = in_world(local, pose);
    const hantei_space given = GENERATE(as<hantei_space>{}, HANTEI_ROOT_SPACE, HANTEI_WORLD_SPACE);
    set_bones(pose, given, given == HANTEI_ROOT_SPACE ? local : world);
    settle();

    for (const Scene& scene : {must(host.scene()), must(client.scene())}) {
        for (const hantei_space space : {HANTEI_ROOT_SPACE, HANTEI_WORLD_SPACE}) {
            const Bones& expected = space == HANTEI_ROOT_SPACE ? local : world;
            const Items<hantei_bone> drawn = must(scene.bones(target, space));
            REQUIRE(drawn.size == 15);
            for (std::size_t i = 0; i < drawn.size; ++i) {
                const hantei_bone& bone = drawn.data[i];
                CHECK(gap_m(bone.position, expected[i].position) < 0.01);
                CHECK(gap_m(bone.stretch, expected[i].stretch) < 0.001);
                // The cosine of half of 1.6 degrees, by which the coarsest steps can be off.
                CHECK(std::abs(glm::dot(to_glm(bone.rotation), to_glm(expected[i].rotation))) ==
                      Approx(1).margin(1e-4));
            }
        }
    }
    CHECK(shoot("rifle", to_glm(must(must(client.scene()).body(target))->eye)).outcome == HANTEI_HIT);
}

TEST_CASE("no capsule's end is further than precision_m from where the game put it, by bones or by ends") {
    const auto [path, limit_m] =
        GENERATE(std::pair(HANTEI_ARENA, 0.01), std::pair(HANTEI_CROWD_GAME, 0.0005));
    const bool by_bones = GENERATE(true, false);
    ShootingRange range(path);
    hantei_pose& pose = range.poses[target] = make_pose(target, 0, {1.2345, 0, 3.21});
    double worst_m = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        const Bones bones = bent_skeleton(range.game, seed);
        const std::vector<hantei_ends> ends = ends_of(range.game, bones);
        pose.rotation = to_c(glm::angleAxis(0.1 * seed, glm::dvec3{0, 1, 0}));
        pose.ends = ends.data();
        pose.end_count = static_cast<std::uint32_t>(ends.size());
        if (by_bones) set_bones(pose, HANTEI_ROOT_SPACE, bones);
        range.run(1);
        const Scene scene = must(range.host.scene());
        REQUIRE(must(scene.bones(target, HANTEI_ROOT_SPACE)).size == (by_bones ? bones.size() : 0));
        const hantei_body& body = *must(scene.body(target));
        for (std::size_t i = 0; i < ends.size(); ++i) {
            worst_m = std::max({worst_m, gap_m(body.capsules[i].a, in_world(ends[i].a, pose)),
                                gap_m(body.capsules[i].b, in_world(ends[i].b, pose))});
        }
    }
    CHECK(worst_m <= limit_m);
}

TEST_CASE_METHOD(Arena, "bones that cannot be used are refused, and the error says why") {
    Bones bones = bent_skeleton(game, 1);
    hantei_pose pose = make_pose(target, 0, {50, 0, 0});
    set_bones(pose, HANTEI_ROOT_SPACE, bones);
    const hantei_ends end{};
    const auto is_refused = [&](const char* words) {
        in_tick([&] { expect_error(host.pose(pose), HANTEI_INVALID_ARGUMENT, words); });
        expect_error(must(host.scene()).bones(target, HANTEI_ROOT_SPACE), HANTEI_NOT_FOUND, "");
    };
    SECTION("too few") {
        --pose.bone_count;
        is_refused("one transform per bone");
    }
    SECTION("for a rig without any") {
        pose.rig = must(game.find(HANTEI_RIGS, "grunt"));
        is_refused("one transform per bone");
    }
    SECTION("null") {
        pose.bones = nullptr;
        is_refused("its bones are null");
    }
    SECTION("with ends") {
        pose.ends = &end;
        pose.end_count = 1;
        is_refused("not both");
    }
    SECTION("in no space") {
        pose.bone_space = 2;
        is_refused("HANTEI_ROOT_SPACE or HANTEI_WORLD_SPACE");
        expect_error(must(host.scene()).bones(1, 2), HANTEI_INVALID_ARGUMENT, "HANTEI_ROOT_SPACE");
    }
    SECTION("in the wrong space") {
        pose.bone_space = HANTEI_WORLD_SPACE;
        is_refused("in the space given?");
    }
    SECTION("with a stretch left at zero") {
        bones[3].stretch = {};
        is_refused("stretch is zero");
    }
    SECTION("not finite") {
        bones[3].position.x = NAN;
        is_refused("must be finite");
    }
}

TEST_CASE_METHOD(Arena, "a pose of the first release's size is read no further than its end") {
    const std::vector<hantei_ends> ends = ends_of(game, bent_skeleton(game, 1));
    hantei_pose pose;
    std::memset(&pose, 0xFF, sizeof pose);
    REQUIRE(hantei_pose_init(&pose, offsetof(hantei_pose, parts_off)) == HANTEI_OK);
    CHECK(pose.bone_count == UINT32_MAX);
    pose.entity = target;
    pose.ends = ends.data();
    pose.end_count = static_cast<std::uint32_t>(ends.size());
    poses[target] = pose;
    settle();
    CHECK(gap_m(must(must(client.scene()).body(target))->capsules[0].a, ends[0].a) < 0.01);
}

TEST_CASE("a body that goes beyond distance_m is withheld until it returns, and the host still has it") {
    ShootingRange range(HANTEI_CROWD_GAME);
    hantei_pose& pose = range.add(target, "walker", {0, 0, 150});
    range.settle();
    CHECK(body_events(range.client).empty());
    for (const bool is_near : {false, true}) {
        pose.position.z = is_near ? 150 : 300;
        ++pose.discontinuity;
        range.run(128);
        CHECK(body_events(range.client) ==
              BodyEvents{{is_near ? HANTEI_EVENT_BODY_SHOWN : HANTEI_EVENT_BODY_WITHHELD, target}});
        CHECK(static_cast<bool>(must(range.client.scene()).body(target)) == is_near);
        CHECK(must(range.host.scene()).body(target));
    }
}

TEST_CASE("the host's word for one player goes before its word for all, and that before the rules") {
    ShootingRange range(HANTEI_CROWD_GAME);
    range.add(target, "walker", {0, 0, 300});
    const auto is_drawn_after = [&](hantei_player player, hantei_entity entity, hantei_relevance relevance) {
        REQUIRE(range.host.set_relevance(player, entity, relevance));
        range.run(128);
        return static_cast<bool>(must(range.client.scene()).body(entity));
    };
    CHECK(is_drawn_after(0, target, HANTEI_ALWAYS_RELEVANT));
    CHECK_FALSE(is_drawn_after(1, target, HANTEI_NEVER_RELEVANT));
    CHECK(is_drawn_after(1, target, HANTEI_BY_RULES));
    CHECK_FALSE(is_drawn_after(0, target, HANTEI_BY_RULES));
    CHECK(is_drawn_after(1, 1, HANTEI_NEVER_RELEVANT));
}

TEST_CASE_METHOD(Arena, "a shot that hits a withheld body is not told where") {
    add(target, "humanoid", {0, 0, 3});
    REQUIRE(host.set_relevance(1, target, HANTEI_NEVER_RELEVANT));
    run(128);
    const hantei_attack attack = make_attack(1, 0, {0, 1.68, 0}, {0, 0, 1});
    CHECK(must(client.attack(attack))->outcome != HANTEI_HIT);
    run(8);
    const hantei_event* event = client.poll();
    while (event != nullptr && event->type != HANTEI_EVENT_VERDICT) {
        event = client.poll();
    }
    REQUIRE(event != nullptr);
    const hantei_verdict& verdict = *event->verdict;
    REQUIRE(verdict.outcome == HANTEI_HIT);
    CHECK(verdict.inexact);
    const hantei_attack_contact& contact = verdict.contacts[0];
    CHECK((contact.entity == target && contact.flags == HANTEI_POSE_HIDDEN));
    CHECK((contact.point.z == 0 && contact.distance == 0));
}

TEST_CASE_METHOD(Arena, "an override that makes no sense is refused") {
    expect_error(host.set_relevance(1, target, 3), HANTEI_INVALID_ARGUMENT, "relevance");
    expect_error(host.set_relevance(1, 0, HANTEI_NEVER_RELEVANT), HANTEI_INVALID_ARGUMENT, "entity");
    HostDef def = embedded();
    def.broadcast = [](void*, const void*, size_t) {};
    expect_error(must(Host::create(game, def)).set_relevance(0, target, HANTEI_NEVER_RELEVANT),
                 HANTEI_NOT_ALLOWED, "broadcast");
}

TEST_CASE("past its budget a client is sent the nearest bodies, and told how many it lacks") {
    constexpr hantei_entity last = 60;
    ShootingRange range(HANTEI_CROWD_GAME);
    Bones bones;
    for (std::uint32_t tick = 0; tick < 192; ++tick) {
        bones = bent_skeleton(range.game, tick);
        for (hantei_entity entity = target; entity <= last; ++entity) {
            set_bones(range.poses[entity] = make_pose(entity, 0, {0, 0, 3.0 * entity}), HANTEI_ROOT_SPACE,
                      bones);
        }
        range.run(1);
    }
    const std::uint32_t lacking = must(range.client.describe())->over_budget;
    const Scene scene = must(range.client.scene());
    CHECK(lacking > last / 2);
    CHECK(must(scene.entities()).size + lacking == Approx(last).margin(3));
    CHECK(scene.body(target));
    CHECK_FALSE(scene.body(last));

    // A body that stands still costs nothing.
    range.run(192);
    CHECK(must(range.client.describe())->over_budget == 0);
    CHECK(must(must(range.client.scene()).entities()).size == last);
}

}  // namespace
}  // namespace hantei::test
