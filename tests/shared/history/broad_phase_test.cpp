#include "shared/geometry/direction.hpp"
#include "tests/shared/history/only_target.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"
#include "tests/support/skeleton.hpp"

namespace hantei::test {
namespace {

constexpr std::uint32_t bodies = 300;

/// Bodies that stand, walk, dash, grow, and jump by whole wraps of a circle's centre, stored in no order of
/// ticks.
struct Scene {
    explicit Scene(std::uint64_t seed) : dice(seed) {
        const Vec3 middle = dice.point(90'000);
        for (Vec3& root : roots) {
            root = middle + dice.point(600);
        }
    }

    void play(std::int64_t first, std::int64_t count, std::uint32_t present) {
        for (std::int64_t i = 0; i < count; ++i) {
            const std::int64_t tick = first + (i ^ 1);
            for (std::uint32_t entity = 1; entity <= present; ++entity) {
                Vec3& root = roots[entity - 1];
                if (entity % 4 != 0) root += dice.point(entity % 7 == 0 ? 12 : 0.2);
                const Vec3 leap{entity % 31 == 0 && dice.chance(0.3) ? 1024 : 0, 0, 0};
                const double scale = entity % 29 == 0 ? 40 : 1;
                const auto rig = entity % 2 == 0 ? head_rig : humanoid_rig;
                store(history, tick, pose_of(game, entity, rig, {root + leap, yaw(entity), scale}));
            }
        }
    }

    /// Grazes one capsule of a body by a millimetre, from any side and at any part of a beam of any length.
    [[nodiscard]] bool is_grazed(std::uint32_t entity, const View& view) {
        const Body body = history.rewind(EntityId{entity}, view).value();
        const Capsule capsule = body.capsule(dice.below(body.rig().capsules.size()));
        const Vec3 direction = dice.chance(0.1) ? Vec3{0, 1, 0} : dice.direction();
        const double radius_m = dice.chance(0.5) ? 0 : dice.between(0, 5);
        const double length_m = dice.chance(0.1) ? 0 : dice.between(0, 1400);
        // Level and square to the beam, a graze is as far from the body's circle as it can be.
        const Vec3 aside =
            dice.chance(0.5) ? normalised(Vec3{direction.z + 1e-9, 0, -direction.x}) : dice.direction();
        const Vec3 touch = capsule.b + aside * (capsule.radius + radius_m - 0.001);
        const double along_m = std::clamp(dice.between(-1, 2), 0.0, 1.0) * length_m;
        bool found = false;
        history.for_each_body_near(
            {touch - direction * along_m, direction, length_m}, radius_m, view,
            [&](const Body& near) { found |= near.state().entity == EntityId{entity}; });
        return found;
    }

    void check_grazes(std::uint32_t present, std::int64_t oldest, std::int64_t newest) {
        for (std::uint32_t i = 0; i < 3000; ++i) {
            const auto gap = static_cast<std::uint8_t>(1 + dice.below(9));
            const std::int64_t tick = oldest + dice.below(newest - gap - oldest + 1);
            REQUIRE(is_grazed(1 + i % present, {time_at(tick, dice.between(0, 0.99)), {0, gap}, {}}));
        }
    }

    Dice dice;
    Game game = small_game();
    History history{game.rigs, {.ticks = 20, .bodies = bodies}};
    std::array<Vec3, bodies> roots{};
};

}  // namespace

TEST_CASE("in a crowd the broad phase keeps every body that a beam grazes, on every instruction set") {
    Scene scene(5);
    std::int64_t tick = 0;
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        INFO(hwy::TargetName(target));
        const OnlyTarget only(target);
        scene.play(tick, 38, bodies);
        scene.check_grazes(bodies, tick + 18, tick + 37);

        // Half of them leave, and time jumps.
        tick += 39 + scene.dice.below(100);
        scene.play(tick, 20, bodies / 2);
        scene.check_grazes(bodies / 2, tick, tick + 19);
        scene.history.clear();
        tick = scene.dice.below(8);
    }
}

TEST_CASE("a pose that came as bones is found wherever they put a part, before and after its ends are read") {
    const std::vector rigs{jointed_rig()};
    History history(rigs, {.ticks = 4, .bodies = 1});
    Dice dice(6);
    for (std::int64_t tick = 0; tick < 8000; tick += 2) {
        std::array<Pose, 2> ends;
        for (const int later : {0, 1}) {
            const auto bones = bent_bones(rigs[0], dice, dice.between(0, 3), dice.chance(0.5) ? 0.4 : 0);
            const Transform root{dice.point(1), dice.chance(0.5) ? dice.quaternion() : Quat{}};
            const Pose pose = pose_by_bones(rigs, {.entity = EntityId{1}}, root, bones);
            REQUIRE(history.store(Tick{tick + later}, pose.view()));
            ends[later] = with_ends(pose.view(), rigs[0]);
            if (dice.chance(0.25)) REQUIRE(history.sample(Tick{tick + later}, EntityId{1}));
        }
        const double fraction = static_cast<double>(dice.below(16)) / 16;
        const Body expected(rigs[0], ends[0].view(), ends[1].view(), fraction);
        const std::size_t part = dice.below(rigs[0].capsules.size());
        const Capsule capsule = expected.capsule(part);
        const Vec3 outward = normalised(capsule.b - expected.to_world({0, 1, 0}));
        const Ray point{capsule.b + outward * (capsule.radius - 0.001), Vec3(0), 0};
        std::optional<Vec3> found;
        history.for_each_body_near(point, 0, {time_at(tick, fraction), {0, 1}, {}},
                                   [&](const Body& near) { found = near.capsule(part).b; });
        if (found != capsule.b) FAIL("tick " << tick);
    }
}

TEST_CASE("a window's circle holds its own ticks alone, and two ticks far apart share none") {
    CircleBroadPhase crowd(1, 16, 2);
    for (std::int64_t tick = 0; tick < 100; ++tick) {
        crowd.advance(Tick{tick - 1}, Tick{tick});
        crowd.add(0, Tick{tick}, saturate_point({static_cast<double>(tick), 0, 0}), 0);
    }
    const CircleBlock* circles = crowd.around(Tick{89}, Tick{95});
    REQUIRE(circles != nullptr);
    constexpr double unit_m = CircleBlock::steps_per_unit * position_step_m;
    CHECK(circles->centre[0][0] * unit_m == 88);
    CHECK(circles->radius[0] * unit_m == Approx(7).margin(0.02));
    CHECK(circles->radius[1] == CircleBlock::nowhere);
    CHECK(crowd.around(Tick{89}, Tick{96}) == nullptr);
}

}  // namespace hantei::test
