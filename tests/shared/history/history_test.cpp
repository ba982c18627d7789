#include <map>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr EntityId first{1}, second{2};

struct Rings {
    Game game = small_game();
    History history{game.rigs, {.ticks = 8, .bodies = 2, .snapshot_interval = 2}};

    Result<void, PoseProblem> put(std::int64_t tick, std::uint32_t entity, double x = 0) {
        return history.store(Tick{tick}, head_at(game, entity, {x, 0, 0}).view());
    }
};

}  // namespace

TEST_CASE_METHOD(Rings, "samples come back as they were stored, in any order of ticks") {
    const Pose pose = pose_of(game, 1, humanoid_rig, {{1, 2, 3}, yaw(30), 1.5});
    REQUIRE(put(12, 1));
    store(history, 10, pose);
    const PoseView stored = history.sample(Tick{10}, first).value();
    CHECK(stored.head == pose.head);
    CHECK(std::equal(stored.ends.begin(), stored.ends.end(), pose.ends.begin(), pose.ends.end()));
    CHECK_FALSE(history.sample(Tick{11}, first));
    CHECK_FALSE(history.sample(Tick{18}, first));
    CHECK_FALSE(history.sample(Tick{10}, second));
}

TEST_CASE_METHOD(Rings, "a refused pose leaves the history unchanged") {
    REQUIRE(put(10, 1, 5));
    REQUIRE(put(10, 2));
    const auto spoilt = [&](auto spoil) {
        Pose pose = head_at(game, 1, {0, 0, 0});
        spoil(pose);
        return history.store(Tick{500}, pose.view());
    };
    CHECK(spoilt([](Pose& pose) { pose.head.rotation = {}; }) == PoseProblem::bad_rotation);
    CHECK(spoilt([](Pose& pose) { pose.head.position.x = 1 << 30; }) == PoseProblem::bad_position);
    CHECK(spoilt([](Pose& pose) { pose.head.scale = 0; }) == PoseProblem::bad_scale);
    CHECK(spoilt([](Pose& pose) { pose.head.rig = 9; }) == PoseProblem::unknown_rig);
    CHECK(spoilt([](Pose& pose) { pose.ends.pop_back(); }) == PoseProblem::wrong_capsule_count);
    CHECK(put(10, 1) == PoseProblem::duplicate);
    CHECK(put(2, 1) == PoseProblem::too_old);
    CHECK(put(max_tick.number + 1, 1) == PoseProblem::too_old);
    CHECK(put(17, 3) == PoseProblem::too_many_bodies);

    CHECK(history.newest_tick() == Tick{10});
    CHECK(history.sample_count(Tick{10}) == 2);
    CHECK(history.rewind(first, view_at(10))->position().x == 5);
}

TEST_CASE_METHOD(Rings, "a body's newest head is never from a tick after the newest closed one") {
    REQUIRE(put(10, 1, 5));
    CHECK(history.contains(first));
    CHECK(history.newest_head(first) == nullptr);
    history.close(Tick{12});
    REQUIRE(put(13, 1, 7));
    REQUIRE(history.newest_head(first) != nullptr);
    CHECK(*history.newest_head(first) == history.sample(Tick{10}, first).value().head);
    CHECK_FALSE(history.contains(second));
    CHECK(history.newest_head(second) == nullptr);
}

TEST_CASE_METHOD(Rings, "a body at a tick is present, absent, unknown or withheld") {
    REQUIRE(put(10, 1));
    CHECK(history.presence(Tick{10}, first) == Presence::present);
    CHECK(history.presence(Tick{10}, second) == Presence::unknown);
    history.close(Tick{10});
    CHECK(history.presence(Tick{10}, second) == Presence::absent);
    CHECK(history.withhold(Tick{10}, second) == PoseProblem::too_old);

    REQUIRE(history.withhold(Tick{12}, second));
    history.close(Tick{12});
    CHECK(history.presence(Tick{11}, first) == Presence::unknown);
    CHECK(history.presence(Tick{12}, first) == Presence::absent);
    CHECK(history.presence(Tick{12}, second) == Presence::withheld);
    CHECK(history.presence(Tick{13}, second) == Presence::unknown);
    CHECK(history.sample_count(Tick{12}) == 1);
    CHECK_FALSE(history.rewind(second, view_at(12)));

    // Tick 20 takes the place of tick 12.
    REQUIRE(put(19, 2));
    REQUIRE(put(20, 1));
    CHECK(history.withhold(Tick{20}, first) == PoseProblem::duplicate);
    CHECK(history.presence(Tick{12}, second) == Presence::unknown);
    CHECK(history.presence(Tick{20}, second) == Presence::unknown);
}

TEST_CASE_METHOD(Rings, "a ring passes on only once its last sample is gone") {
    REQUIRE(put(10, 1));
    REQUIRE(put(17, 2));
    CHECK(put(17, 3) == PoseProblem::too_many_bodies);
    CHECK(put(18, 3));
    CHECK(history.contains(EntityId{3}));
    CHECK_FALSE(history.contains(first));
    CHECK(put(1'000'000, 2));
    CHECK(history.contains(second));
    CHECK_FALSE(history.contains(EntityId{3}));
}

TEST_CASE_METHOD(Rings, "a tick closes when it holds its roster, and then takes no more") {
    history.set_roster_size(Tick{10}, 1);
    CHECK_FALSE(history.newest_closed());
    REQUIRE(put(10, 1));
    CHECK(history.newest_closed() == Tick{10});
    history.set_roster_size(Tick{10}, 2);
    CHECK(put(10, 2) == PoseProblem::too_old);
    history.close(Tick{9});
    CHECK(history.newest_closed() == Tick{10});
    REQUIRE(put(18, 1));
    CHECK_FALSE(history.newest_closed());
    CHECK_FALSE(history.is_closed(Tick{18}));

    history.clear();
    CHECK(put(0, 2));
    CHECK_FALSE(history.contains(first));
    CHECK(history.sample_count(Tick{0}) == 1);
}

TEST_CASE("a history agrees with a plain map through joins, leaves and jumps in time") {
    const Game game = small_game();
    History history(game.rigs, {.ticks = 5, .bodies = 40});
    std::map<std::pair<std::int64_t, std::uint32_t>, double> model;
    Dice dice(3);
    std::int64_t now = 5, newest = 0;
    for (int step = 0; step < 6000; ++step) {
        now += dice.chance(0.07) + (dice.chance(0.003) ? 4 : 0);
        const std::int64_t tick = now - static_cast<std::int64_t>(dice.below(7));
        const auto entity = static_cast<std::uint32_t>(1 + dice.below(70) * 1000);
        const std::int64_t oldest = std::max(newest, tick) - 4;
        std::set<std::uint32_t> owners{entity};
        for (auto kept = model.lower_bound({oldest, 0}); kept != model.end(); ++kept) {
            owners.insert(kept->first.second);
        }
        const bool fits = tick >= std::max<std::int64_t>(oldest, 0) && owners.size() <= 40 &&
                          !model.contains({tick, entity});
        REQUIRE(static_cast<bool>(history.store(Tick{tick}, head_at(game, entity, {step, 0, 0}).view())) ==
                fits);
        if (!fits) continue;
        model[{tick, entity}] = step;
        newest = std::max(newest, tick);
        std::erase_if(model, [&](const auto& item) { return item.first.first < oldest; });

        decltype(model) held;
        for (std::int64_t at = oldest - 1; at <= newest + 1; ++at) {
            history.for_each_sample(Tick{at}, [&](const PoseView& pose) {
                const PoseView found = history.sample(Tick{at}, pose.head.entity).value();
                held[{at, static_cast<std::uint32_t>(pose.head.entity)}] = decode(found.head.position).x;
            });
        }
        REQUIRE((held == model));
    }
}

TEST_CASE_METHOD(Rings, "a snapshot view spans the nearest closed snapshots") {
    for (const std::int64_t tick : {10, 11, 12, 13, 15, 16, 17}) {
        history.close(Tick{tick});
    }
    CHECK(history.snapshot_view(time_at(11, 0.5))->placement == Placement{1, 1});
    CHECK(history.snapshot_view(time_at(12))->placement == Placement{0, 0});
    CHECK(history.snapshot_view(time_at(14))->placement == Placement{2, 2});
    CHECK_FALSE(history.snapshot_view(time_at(16, 0.5)));
    CHECK_FALSE(history.snapshot_view(time_at(9, 0.5)));
    CHECK(history.closest_view(time_at(16, 0.5))->placement == Placement{0, 1});
    CHECK(history.closest_view(time_at(14))->placement == Placement{1, 1});
}

TEST_CASE_METHOD(Rings, "a fast turn takes the short way and keeps the body's size") {
    const CapsuleEnds hand{{0, 1, 1}, {0, 1, 1}};
    store(history, 10, pose_of(game, 1, head_rig, {.rotation = yaw(0)}, {&hand, 1}));
    store(history, 11, pose_of(game, 1, head_rig, {.rotation = yaw(190)}, {&hand, 1}));
    const Body body = history.rewind(first, view_at(10, 0.5)).value();
    const SinCos turn = sin_cos_degrees(-85);
    CHECK(length(body.capsule(0).a - Vec3{turn.sin, 1, turn.cos}) < 1e-4);
    CHECK(length(body.at(0).eye() - hand.a) < 1e-12);
}

TEST_CASE_METHOD(Rings, "a door cannot be claimed absent, until it has left") {
    store_tick(history, 10, {pose_of(game, 1, door_rig, {{0, 0, 5}}), head_at(game, 2, {7, 0, 0})});
    View view = view_at(11, 0.5);
    if (GENERATE(true, false)) {
        view.placement = {0, 0, true};
    } else {
        view.overrides = {{first, {0, 0, true}}, {second, {0, 0, true}}};
    }
    CHECK(history.rewind(first, view)->box(0).centre.z == 5.05);
    CHECK_FALSE(history.rewind(second, view));
    CHECK(history.rewind_always(second, view)->position().x == 7);
    CHECK(history.state_of(second, view)->entity == second);

    history.close(Tick{11});
    CHECK_FALSE(history.rewind(first, view));
    CHECK_FALSE(history.rewind_always(second, view));
    CHECK(history.state_of(second, view) == nullptr);
}

TEST_CASE("the broad phase keeps a body near any part of its blend, and drops those far away") {
    const Game game = small_game();
    History history(game.rigs, {.ticks = 2, .bodies = 1100});
    Dice dice(4);
    for (std::uint32_t entity = 1; entity <= 1100; ++entity) {
        const Vec3 root = Vec3{90'000, 0, -90'000} + dice.point(200);
        const double scale = dice.between(0.3, 3);
        const auto rig = static_cast<std::uint8_t>(dice.below(3));
        for (const std::int64_t tick : {0, 1}) {
            store(history, tick,
                  pose_of(game, entity, rig, {root + dice.point(1), dice.quaternion(), scale}));
        }
    }
    const View view = view_at(0, 0.25);
    std::size_t visits = 0;
    for (std::uint32_t entity = 1; entity <= 1100; ++entity) {
        const Body body = history.rewind(EntityId{entity}, view)->at(dice.between(0, 1));
        const std::size_t capsules = body.rig().capsules.size();
        const Vec3 on_body = capsules > 0 ? body.capsule(dice.below(capsules)).b
                                          : body.to_world(Vec3{1, 2.5, 0} * body.scale());
        bool found = false;
        history.for_each_body_near({on_body + dice.direction() * 0.5, {0, 0, 0}, 0}, 0.5, view,
                                   [&](const Body& near) {
                                       found = found || near.state().entity == EntityId{entity};
                                       ++visits;
                                   });
        REQUIRE(found);
    }
    CHECK(visits < 2 * 1100);
}

TEST_CASE("the broad phase keeps, once, a body whose rig or scale changes, whatever the order of storing") {
    const Game game = small_game();
    const std::uint32_t bodies = GENERATE(100, 600);
    History history(game.rigs, {.ticks = 4, .bodies = bodies});
    Dice dice(5);
    for (std::uint32_t entity = 1; entity <= bodies; ++entity) {
        const Vec3 root = Vec3{90'000, 0, -90'000} + dice.point(2000);
        const std::uint32_t order = dice.below(4);
        for (std::uint32_t i = 0; i < 4; ++i) {
            const auto rig = static_cast<std::uint8_t>(dice.below(3));
            // A body that is large while it is curled up, and small while it is spread, is widest halfway.
            const double scale = dice.chance(0.3) ? 1 : dice.magnitude(-4, 3), spread_m = dice.between(0, 3);
            std::vector<CapsuleEnds> ends(game.rigs[rig].capsules.size());
            std::generate(ends.begin(), ends.end(), [&] {
                return CapsuleEnds{Vec3(0), dice.point(spread_m)};
            });
            const Quat turn = dice.chance(0.5) ? Quat{} : dice.quaternion();
            store(history, i ^ order, pose_of(game, entity, rig, {root + dice.point(1), turn, scale}, ends));
        }
    }
    std::size_t visits = 0;
    for (std::uint32_t i = 0; i < 3000; ++i) {
        const EntityId entity{1 + i % bodies};
        const View view{time_at(dice.below(2), 0.25), {0, static_cast<std::uint8_t>(1 + dice.below(2))}, {}};
        const Body body = history.rewind(entity, view)->at(dice.between(0, 1));
        const std::size_t capsules = body.rig().capsules.size();
        const Vec3 on_body = capsules > 0 ? body.capsule(dice.below(capsules)).b
                                          : body.to_world(Vec3{1, 2.5, 0} * body.scale());
        int found = 0;
        history.for_each_body_near({on_body, {0, 0, 0}, 0}, 0, view, [&](const Body& near) {
            found += near.state().entity == entity ? 1 : 0;
            ++visits;
        });
        REQUIRE(found == 1);
    }
    CHECK(visits < 2 * 3000);
}

TEST_CASE(
    "the broad phase keeps a limb that only the blend of one sample's reach and another's tilt swings out") {
    Game game = small_game();
    game.rigs = {rig_of("ball", {bone("ball", torso_group, 0.05, Vec3{0}, Vec3{0})})};
    History history(game.rigs, {.ticks = 2, .bodies = 1});
    const CapsuleEnds stretched[] = {{{0, 2.9, 0}, {0, 2.9, 0}}};
    const Quat on_its_face{std::sqrt(0.5), 0, 0, std::sqrt(0.5)};
    store(history, 0, pose_of(game, 1, 0, {}, stretched));
    store(history, 1, pose_of(game, 1, 0, {Vec3{0}, on_its_face}));

    const View view = view_at(0, 0.5);
    const Vec3 ball = history.rewind(first, view)->capsule(0).a;
    REQUIRE(ball.z > 1);
    int visits = 0;
    history.for_each_body_near({ball - Vec3{5, 0, 0}, {1, 0, 0}, 10}, 0, view,
                               [&](const Body&) { ++visits; });
    CHECK(visits == 1);
}

TEST_CASE("a beam finds the capsule that it touches, and no body beside it, however steep it is") {
    const Game game = small_game();
    History history(game.rigs, {.ticks = 2, .bodies = 2});
    for (const std::int64_t tick : {0, 1}) {
        store(history, tick, pose_of(game, 1, 0, {}));
        store(history, tick, pose_of(game, 2, 0, {Vec3{0, 0, 1}}));
    }
    for (const double lean : {0.0, 1e-12, 1e-8, 1e-7, 1e-4, 0.1, 0.99, 1.01, 1e9}) {
        for (const double rise : {1.0, -1.0}) {
            const Vec3 direction = normalised({lean, rise, 0});
            const Ray ray{Vec3{0, head_height_m, 0.0999} - direction * 400.0, direction, 400};
            std::vector<EntityId> met;
            history.for_each_body_along(Beam(ray, 0), damage_layer, view_at(0, 0.5), EntityId::none,
                                        [&](const Candidate& candidate) {
                                            met.push_back(candidate.state().entity);
                                            return ray.length;
                                        });
            CHECK(met == std::vector{first});
        }
    }
}

TEST_CASE("a history of snapshots alone keeps each one apart, and takes no other tick") {
    const Game game = small_game();
    const std::int64_t interval = GENERATE(1, 2, 3, 4, 7);
    History history(game.rigs,
                    {.ticks = 10, .bodies = 2, .snapshot_interval = interval, .is_snapshots_only = true});
    for (const std::int64_t first : {0, 1001}) {
        for (Tick tick{first}; tick < Tick{first + 60}; tick = tick + 1) {
            const Pose pose = head_at(game, 1, {static_cast<double>(tick.number), 0, 0});
            CHECK(static_cast<bool>(history.store(tick, pose.view())) == (tick.number % interval == 0));
            for (Tick old = std::max(history.oldest_tick(), Tick{first}); old <= history.newest_tick();
                 old = old + 1) {
                const auto sample = history.sample(old, EntityId{1});
                REQUIRE(sample.has_value() == (old.number % interval == 0));
                if (sample) REQUIRE(decode(sample->head.position).x == static_cast<double>(old.number));
            }
        }
    }
}

}  // namespace hantei::test
