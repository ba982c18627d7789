#include <limits>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr double nan = std::numeric_limits<double>::quiet_NaN();

/// By the sandwich product, which the product's matrices do not use.
Vec3 rotated(const Quat& q, const Vec3& v) {
    const Vec3 axis{q.x, q.y, q.z};
    return v + 2 / (length_squared(axis) + q.w * q.w) * cross(axis, cross(axis, v) + q.w * v);
}

}  // namespace

TEST_CASE("a pose that cannot be quantised is refused with its reason") {
    const Game game = small_game();
    const auto problem = [&](const Transform& root, std::vector<CapsuleEnds> ends = {},
                             PoseHead state = {.entity = EntityId{1}}) {
        const auto pose = quantise(state, root, ends, game.rigs);
        return pose;
    };
    CHECK(problem({{100'000, -100'000, 0}}));
    CHECK(problem({{0, nan, 0}}) == PoseProblem::bad_position);
    CHECK(problem({{100'001, 0, 0}}) == PoseProblem::bad_position);
    CHECK(problem({.rotation = {0, 0, 0, 0}}) == PoseProblem::bad_rotation);
    CHECK(problem({.rotation = {nan, 0, 0, 1}}) == PoseProblem::bad_rotation);
    CHECK(problem({.scale = 0}) == PoseProblem::bad_scale);
    CHECK(problem({.scale = nan}) == PoseProblem::bad_scale);
    CHECK(problem({}, {{{0, 0, 0}, {0, 4.1, 0}}}) == PoseProblem::end_out_of_range);
    CHECK(problem({}, {{{nan, 0, 0}, {0, 0, 0}}}) == PoseProblem::end_out_of_range);
    CHECK(problem({}, {{}, {}}) == PoseProblem::wrong_capsule_count);
    CHECK(problem({}, {}, {}) == PoseProblem::no_entity);
    CHECK(problem({}, {}, {.entity = EntityId{1}, .rig = 3}) == PoseProblem::unknown_rig);
}

TEST_CASE("a giant rig takes coarser steps and still reaches its ends") {
    Game game = small_game();
    CHECK(end_step_m(game.rigs[head_rig]) == position_step_m);
    game.rigs[head_rig].reach_m = 30;
    CHECK(end_step_m(game.rigs[head_rig]) == 8 * position_step_m);
    const CapsuleEnds ends{{-30, 1, 2}, {3, 30, 4}};
    const Pose pose = pose_of(game, 1, head_rig, {}, {&ends, 1});
    const CapsuleEnds decoded = decode_ends(pose.view(), game.rigs[head_rig], 0);
    CHECK(decoded.a == ends.a);
    CHECK(decoded.b == ends.b);
}

TEST_CASE("whatever is quantised passes the checks on integers from outside") {
    Dice dice(1);
    for (int i = 0; i < 2000; ++i) {
        REQUIRE(is_valid(quantise_rotation(dice.quaternion()).value()));
        REQUIRE(
            is_valid(quantise_direction(dice.direction() * std::pow(10, dice.between(-300, 300))).value()));
    }
    CHECK_FALSE(quantise_direction({0, 0, 0}));
    CHECK_FALSE(is_valid(FixedDirection{0, 0, 1 << 29}));
    CHECK_FALSE(is_valid(FixedRotation{0, 0, 0, 0}));
    CHECK_FALSE(is_valid(FixedPoint{std::numeric_limits<std::int32_t>::min(), 0, 0}));
}

TEST_CASE("a decoded direction is of unit length to the last bits") {
    Dice dice(3);
    for (int i = 0; i < 2000; ++i) {
        REQUIRE(std::abs(length(decode(quantise_direction(dice.direction()).value())) - 1) < 5e-16);
    }
}

TEST_CASE("a pose and an aim together err by under half a millimetre at 500 m") {
    const Game game = small_game();
    Dice dice(2);
    double worst_m = 0;
    for (int i = 0; i < 20'000; ++i) {
        const Transform root{dice.point(99'000), dice.quaternion(), dice.between(0.5, 1.2)};
        const CapsuleEnds ends{dice.direction() * 2.0, dice.point(1)};
        const Vec3 target = root.position + rotated(root.rotation, ends.a * root.scale);
        const Vec3 direction = dice.direction();
        const Aim aim = aim_of(target - direction * 500.0, direction);

        const Pose pose = pose_of(game, 1, head_rig, root, {&ends, 1});
        const Body body(game.rigs[head_rig], pose.view(), pose.view(), 0);
        const Vec3 reached = decode(aim.origin) + decode(aim.direction) * 500.0;
        worst_m = std::max(worst_m, length(body.capsule(0).a - reached));
    }
    CHECK(worst_m < 0.0005);
}

}  // namespace hantei::test
