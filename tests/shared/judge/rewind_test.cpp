#include "tests/shared/judge/range.hpp"
#include "tests/support/allocations.hpp"

namespace hantei::test {

TEST_CASE_METHOD(Range, "a hand held far from the root is hit") {
    game.rigs[head_rig].capsules[0].radius_m = 0.05;
    history = history_of(game);
    const CapsuleEnds hand{{0.9, 1, 0}, {0.9, 1, 0}};
    store_tick(history, 100, {pose_of(game, 1, head_rig, {{0, 0, 10}}, {&hand, 1})});
    CHECK(fire(view_at(100), 0.949, 1).outcome == Outcome::hit);
    CHECK(fire(view_at(100), 0.951, 1).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range, "the nearer of two heads is hit, whichever came first") {
    const bool near_first = GENERATE(true, false);
    store_tick(history, 100, {head(0, near_first ? 10 : 12, 1), head(0, near_first ? 12 : 10, 2)});
    const Ruling ruling = fire(view_at(100));
    REQUIRE(ruling.contacts.size() == 1);
    CHECK(ruling.contacts[0].entity == EntityId{near_first ? 1U : 2U});
    CHECK(ruling.contacts[0].distance_m == metres(9.9));
}

TEST_CASE_METHOD(Range, "of two heads in one place the lower entity is hit") {
    const std::uint32_t first = GENERATE(1U, 2U);
    store_tick(history, 100, {head(0, 10, first), head(0, 10, 3 - first)});
    CHECK(fire(view_at(100)).contacts[0].entity == EntityId{1});
}

TEST_CASE_METHOD(Range, "a view between ticks is exact after a month and across every counter's wrap") {
    const std::int64_t tick = GENERATE(as<std::int64_t>(), 100, 30 * 86'400 * 100, 255, 65'535, 0x7FFF'FFFF,
                                       0xFFFF'FFFF, max_tick.number - 2);
    for (int i = 0; i < 3; ++i) {
        store_tick(history, tick + i, {head(0.2 * i)});
    }
    for (const double x : {0.02, 0.18}) {
        const Ruling ruling = fire(view_at(tick, 0.5), x);
        REQUIRE(ruling.outcome == Outcome::hit);
        CHECK(ruling.contacts[0].distance_m == metres(9.94));
    }
}

TEST_CASE_METHOD(Range, "the pose is rewound with the root") {
    const CapsuleEnds crouched{{0, 1.1, 0}, {0, 1.1, 0}};
    for (std::int64_t tick = 100; tick <= 115; ++tick) {
        store_tick(history, tick,
                   {tick < 110 ? head(0) : pose_of(game, 1, head_rig, {{0, 0, 10}}, {&crouched, 1})});
    }
    CHECK(fire(view_at(100), 0, 1.7).contacts[0].group == head_group);
    CHECK(fire(view_at(100), 0, 1.1).outcome == Outcome::miss);
    CHECK(fire(view_at(115), 0, 1.1).outcome == Outcome::hit);
}

TEST_CASE_METHOD(Range, "a hit names the life that was seen, and a respawn is never blended") {
    for (std::int64_t tick = 95; tick <= 105; ++tick) {
        Pose pose = head(tick < 100 ? 0 : 50);
        pose.head.life = tick < 100 ? 65'535 : 0;
        store_tick(history, tick, {pose});
    }
    CHECK(fire(view_at(95)).contacts[0].life == 65'535);
    CHECK(fire(view_at(100), 50).contacts[0].life == 0);
    for (int sixteenth = 0; sixteenth < 160; ++sixteenth) {
        REQUIRE(fire(view_at(95 + sixteenth / 16, sixteenth % 16 / 16.0), 25).outcome == Outcome::miss);
    }
}

TEST_CASE_METHOD(Range, "speed is blended and a teleport is not") {
    const bool teleports = GENERATE(false, true);
    Pose later = head(2);
    later.head.discontinuity = teleports;
    store_tick(history, 100, {head(0)});
    store_tick(history, 105, {later});
    const View midway = history.closest_view(time_at(102, 0.5)).value();
    CHECK(fire(midway, 1).outcome == (teleports ? Outcome::miss : Outcome::hit));
    CHECK(fire(midway, 0).outcome == (teleports ? Outcome::hit : Outcome::miss));
}

TEST_CASE_METHOD(Range, "a client that lost a snapshot hits what it drew") {
    store_tick(history, 0, {head(0)});
    store_tick(history, 5, {head(0.25)});
    store_tick(history, 10, {head(0)});
    View view = view_at(5);
    CHECK(fire(view).outcome == Outcome::miss);
    CHECK(fire({view.time, {5, 5}, {}}).outcome == Outcome::hit);
    view.overrides = {{EntityId{1}, {5, 5}}};
    CHECK(fire(view).outcome == Outcome::hit);
    CHECK(fire(view, 0.25).outcome == Outcome::miss);
    view.overrides = {{EntityId{1}, {0, 0, true}}};
    CHECK(fire(view, 0.25).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range,
                 "before a change of rig the old capsules are hit, unblended, on a root that moves on") {
    std::vector<RigCapsule> five = humanoid().capsules;
    five.resize(5);
    game.rigs.push_back(rig_of("torso", five));
    history = history_of(game);
    store_tick(history, 95, {pose_of(game, 1, humanoid_rig, {{0, 0, 10}})});
    store_tick(history, 100, {pose_of(game, 1, 3, {{1, 0, 10}})});
    const Ruling ruling = fire(history.closest_view(time_at(99)).value(), 0.91, 0.3);
    REQUIRE(ruling.outcome == Outcome::hit);
    CHECK(ruling.contacts[0].rig == humanoid_rig);
    CHECK(game.rigs[humanoid_rig].capsules[ruling.contacts[0].part].name == "left_shin");
    CHECK(fire(view_at(100), 1.11, 0.3).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range, "a runner that grows is hit where its blended root and scale put it") {
    store_tick(history, 0, {pose_of(game, 1, head_rig, {{0, 0, 10}, {}, 1})});
    store_tick(history, 1, {pose_of(game, 1, head_rig, {{2, 0, 10}, {}, 2})});
    CHECK(fire(view_at(0, 0.5), 1, 1.5 * head_height_m).contacts[0].distance_m == metres(10 - 0.15));
    CHECK(fire(view_at(0, 0.5), 1).outcome == Outcome::miss);
    CHECK(fire(view_at(0, 0.5), 0).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range, "facing and flags are those of the view") {
    Pose turned = pose_of(game, 1, head_rig, {{0, 0, 10}, yaw(180)});
    turned.head.flags = pose_flags::blocking;
    store_tick(history, 100, {head(0)});
    store_tick(history, 108, {turned});
    const auto forward_z = [](const Contact& contact) { return basis_of(decode(contact.facing)).z.z; };
    const Contact then = fire(view_at(100)).contacts[0], now = fire(view_at(108)).contacts[0];
    CHECK(forward_z(then) == Approx(1));
    CHECK(then.flags == 0);
    CHECK(forward_z(now) == Approx(-1));
    CHECK(now.flags == pose_flags::blocking);
}

TEST_CASE_METHOD(Range, "a door is rewound like a body") {
    const bool open_first = GENERATE(true, false);
    const auto leaf = [&](bool open) { return pose_of(game, 2, door_rig, {{open ? 3 : 0, 0, 5}}); };
    for (std::int64_t tick = 95; tick <= 110; ++tick) {
        store_tick(history, tick, {head(0), leaf((tick <= 100) == open_first)});
    }
    CHECK(fire(view_at(open_first ? 98 : 110)).outcome == Outcome::hit);
    const Ruling shut = fire(view_at(open_first ? 110 : 98));
    CHECK(shut.outcome == Outcome::blocked);
    CHECK(shut.reason == Reason::blocker);
    REQUIRE(shut.contacts.size() == 1);
    CHECK(shut.contacts[0].kind == ContactKind::stopped);
    CHECK(shut.contacts[0].entity == EntityId{2});
    CHECK(shut.contacts[0].distance_m == metres(5));
}

TEST_CASE_METHOD(Range, "a shooter's own lift does not stop its shot") {
    // Rewound by 150 ms, the lift's roof lies across the eye, where the shooter is now.
    game.rigs.push_back({"lift", {}, {}, {{{{0, 2.3, 0}, {}, {2, 0.05, 2}}, stone}}});
    history = history_of(game);
    for (std::int64_t tick = 100; tick <= 115; ++tick) {
        const Vec3 floor{0, 0.04 * static_cast<double>(tick - 100), 0};
        Pose shooter = head_at(game, 100, floor);
        shooter.head.parent = EntityId{2};
        store_tick(history, tick, {head_at(game, 1, {0, 0.6, 10}), pose_of(game, 2, 3, {floor}), shooter});
    }
    Attack attack = attack_of(view_at(100), {0, 2.3, 0});
    CHECK(judge(attack).outcome == Outcome::hit);
    attack.attacker = EntityId{101};
    CHECK(judge(attack).reason == Reason::blocker);
}

TEST_CASE_METHOD(Range, "a rider is rewound with its vehicle") {
    for (std::int64_t tick = 100; tick <= 110; ++tick) {
        const double x = 0.2 * static_cast<double>(tick - 110);
        Pose rider = head(x);
        rider.head.parent = EntityId{2};
        store_tick(history, tick, {rider, pose_of(game, 2, door_rig, {{x, -1.5, 10}})});
    }
    CHECK(fire(view_at(100), -2).outcome == Outcome::hit);
    CHECK(fire(view_at(100), 0).outcome == Outcome::miss);
}

TEST_CASE_METHOD(Range, "storing, choosing a view and shooting allocate nothing") {
    ballistics() = {.pellets = 11, .spread_degrees = 2, .pierce_bodies = 2, .pierce_walls_m = 1};
    game.level = *Level::from({.boxes = {{{{0, 0, 3}, {}, {9, 9, 0.1}}, wood}}});
    const Pose shut = pose_of(game, 1000, door_rig, {{0, 0, 5}});
    std::size_t hits = 0;
    const std::size_t before = allocation_count();
    for (std::uint32_t tick = 0; tick < 300; ++tick) {
        store_tick(history, tick, {shut, pose_of(game, 1 + tick / 4, humanoid_rig, {{0, 0, 10}})});
        const View view = choose_view(history, time_at(tick), view_limits(game.rules.time)).view;
        hits += fire(view, 0, 1.3).outcome == Outcome::hit;
    }
    CHECK(allocation_count() == before);
    CHECK(hits == 300);
}

}  // namespace hantei::test
