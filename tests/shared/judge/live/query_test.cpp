#include "shared/judge/query.hpp"

#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

std::vector<QueryHit> overlaps(Stage& stage, const std::vector<Capsule>& capsules,
                               const QueryFilter& filter = {}, const View& view = view_at(0)) {
    std::vector<QueryHit> hits;
    overlap(capsules, filter, view, stage.game, stage.history(),
            [&](const QueryHit& hit) { hits.push_back(hit); });
    return hits;
}

bool is_near(const Vec3& a, const Vec3& b) {
    return length(a - b) < 0.001;
}

}  // namespace

TEST_CASE("a ground check finds how far a character is above the ground or a lift") {
    Stage stage(RayWeapon{});
    stage.add_ground();
    stage.play(100, [&](double ms) { return Poses{pose_of(stage.game, 1, door_rig, {{5, ms * 0.004, 0}})}; });
    const auto drop = [&](double x, const View& view, double length_m = 5) {
        const Capsule character{{x, 3.3, 0.05}, {x, 4.5, 0.05}, 0.3};
        return cast(character, {0, -1, 0}, length_m, {}, view, stage.game, stage.history());
    };

    const QueryHit ground = drop(0, view_at(10)).value();
    CHECK(ground.entity == EntityId::none);
    CHECK(ground.material == stone);
    CHECK(ground.distance_m == Approx(3));
    CHECK(is_near(ground.normal, {0, 1, 0}));
    CHECK_FALSE(drop(0, view_at(10), 2.9));

    const QueryHit lift = drop(5, view_at(10)).value();
    CHECK(lift.entity == EntityId{1});
    CHECK(lift.material == wood);
    CHECK(lift.distance_m == Approx(0.1).margin(0.001));
    CHECK(drop(5, view_at(2, 0.5)).value().distance_m == Approx(0.4).margin(0.001));
}

TEST_CASE("a cast meets the nearest thing that its filter admits, whatever its flags") {
    Stage stage(RayWeapon{});
    stage.add_wall(20);
    stage.stand(0, {stage.head(3, eye + Vec3(0, 0, 25)), pose_of(stage.game, 2, door_rig, {{0, 0, 15}}),
                    stage.head(1, eye + Vec3(0, 0, 10), pose_flags::dead)});
    const auto ray = [&](const QueryFilter& filter) {
        return cast({eye, eye, 0}, forward, INFINITY, filter, view_at(0), stage.game, stage.history())
            .value();
    };
    CHECK(ray({}).part == 0);
    CHECK(is_near(ray({}).point, eye + Vec3(0, 0, 9.9)));
    CHECK(ray({.layers = 2}).entity == EntityId{2});
    CHECK(ray({.layers = 2, .ignore = EntityId{2}}).distance_m == Approx(20));
    CHECK(ray({.walls = false, .ignore = EntityId{1}}).entity == EntityId{3});
}

TEST_CASE("a capsule cast meets a turned body with its far end") {
    Stage stage(RayWeapon{});
    stage.stand(0, {pose_of(stage.game, 1, head_rig, {{4, 0, 10}, yaw(130)})});
    const Capsule pole{eye - Vec3(4, 0, 0), eye + Vec3(4, 0, 0), 0.2};
    const QueryHit hit = cast(pole, forward, 20, {}, view_at(0), stage.game, stage.history()).value();
    CHECK(hit.distance_m == Approx(9.7).margin(0.001));
    CHECK(is_near(hit.normal, -forward));
}

TEST_CASE("characters that bump get a depth and a normal, rewound or now") {
    Stage stage(RayWeapon{});
    stage.game.rigs[head_rig].capsules = {bone("all", torso_group, 0.3, {0, 0.3, 0}, {0, 1.5, 0})};
    stage.play(100, [&](double ms) {
        return Poses{head_at(stage.game, 1, Vec3(0)),
                     pose_of(stage.game, 2, head_rig, {{0.7 - ms * 0.003, 0, 0}, yaw(90)})};
    });
    const auto bumps = [&](const View& view) {
        const Capsule own = stage.history().rewind(EntityId{1}, view).value().capsule(0);
        return overlaps(stage, {own}, {.ignore = EntityId{1}}, view);
    };
    CHECK(bumps(view_at(0)).empty());
    CHECK(bumps(view_at(5, 0.5)).at(0).distance_m == Approx(0.065).margin(0.001));
    const auto now = bumps(view_at(10));
    REQUIRE(now.size() == 1);
    CHECK(now[0].entity == EntityId{2});
    CHECK(now[0].distance_m == Approx(0.2).margin(0.001));
    CHECK(is_near(now[0].normal, {-1, 0, 0}));
}

TEST_CASE("a whole body overlaps each other body and each piece of the level once, at its deepest") {
    Stage stage(RayWeapon{});
    stage.add_ground();
    stage.stand(0, {pose_of(stage.game, 1, humanoid_rig, {{0, -0.1, 0}})});
    const Body body = stage.history().rewind(EntityId{1}, view_at(0)).value();
    std::vector<Capsule> capsules;
    capsules.reserve(body.rig().capsules.size());
    for (std::size_t i = 0; i < body.rig().capsules.size(); ++i) {
        capsules.push_back(body.capsule(i));
    }
    stage.stand(0, {pose_of(stage.game, 2, door_rig, {{0, 0, -0.2}})});

    const auto hits = overlaps(stage, capsules);
    REQUIRE(hits.size() == 2);
    CHECK(hits[0].entity == EntityId{2});
    CHECK(hits[0].distance_m == Approx(0.04).margin(0.001));
    CHECK(hits[1].entity == EntityId::none);
    CHECK(hits[1].distance_m == Approx(0.095).margin(0.001));
    CHECK(overlaps(stage, capsules, {.walls = false}).empty());
    CHECK(overlaps(stage, {}).empty());
}

TEST_CASE("an overlap visits any number of bodies, in order of entity") {
    Stage stage(RayWeapon{});
    Poses crowd;
    for (std::uint32_t i = 0; i < 128; ++i) {
        crowd.push_back(stage.head(1 + i * 37 % 128, eye));
    }
    stage.stand(0, crowd);
    const auto hits = overlaps(stage, {{eye, eye, 1}});
    REQUIRE(hits.size() == 128);
    for (std::uint32_t i = 0; i < 128; ++i) {
        REQUIRE(hits[i].entity == EntityId{i + 1});
    }
}

}  // namespace hantei::test
