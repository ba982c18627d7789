#include "client-sim/oracle/sight.hpp"

#include "client-sim/dice.hpp"
#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

/// A humanoid at rest, with its root at z = 10, seen from an eye at the origin.
struct Range {
    Game game = test::arena();
    Sample body{2, test::humanoid, {}, {0, 0, 10}};
    std::vector<Cover> covers;

    explicit Range(const LevelShapes& shapes) {
        game.level = *Level::from(shapes);
        Puppet(game.rigs[body.rig]).pose(stance_of({}), body.ends);
    }

    [[nodiscard]] bool sees() const {
        std::vector<std::uint32_t> faces;
        return is_visible({0, 1.6, 0}, Figure(game.rigs[body.rig], body, nullptr, 0), OpaqueFaces(game),
                          covers, faces);
    }
};

/// Halfway to the body.
LevelBox screen(double left_m, double right_m, double top_m) {
    return {{{(left_m + right_m) / 2, top_m - 5, 5}, {}, {(right_m - left_m) / 2, 5, 0.001}}};
}

}  // namespace

TEST_CASE("A body is in sight as soon as any of its outline is") {
    CHECK(Range({}).sees());
    CHECK_FALSE(Range({.boxes = {screen(-5, 5, 3)}}).sees());

    Range range({});
    const Capsule head = Figure(range.game.rigs[test::humanoid], range.body, nullptr, 0).capsule(0);
    const double crown_m = (1.6 + head.a.y + head.radius) / 2;
    CHECK(Range({.boxes = {screen(-5, 5, crown_m - 0.01)}}).sees());
    CHECK_FALSE(Range({.boxes = {screen(-5, 5, crown_m + 0.01)}}).sees());
    CHECK(Range({.boxes = {screen(-5, 0.02, 3), screen(0.05, 5, 3)}}).sees());
}

TEST_CASE("Glass hides nothing, a door hides what is behind it, and a part that is off is not seen") {
    Range range({.boxes = {screen(-5, 5, 3)}});
    range.game.materials[0].blocks_sight = false;
    CHECK(range.sees());
    range.covers = {{9, screen(-1, 1, 3).box}};
    CHECK_FALSE(range.sees());

    range.covers = {{9, screen(-1, 1, 1.65).box}};
    CHECK(range.sees());
    range.body.status.parts_off.set(0);
    CHECK_FALSE(range.sees());
}

TEST_CASE(
    "Among random triangles the oracle's rays agree with the level's, and remembered faces change nothing") {
    Dice dice(1);
    const auto anywhere = [&](double size_m) {
        return Vec3{dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)} * size_m;
    };
    LevelShapes shapes;
    for (std::uint32_t i = 0; i < 400; ++i) {
        const Vec3 centre = anywhere(15);
        for (int corner = 0; corner < 3; ++corner) {
            const glm::vec3 vertex(centre + anywhere(4));
            shapes.vertices.push_back({vertex.x, vertex.y, vertex.z});
        }
        shapes.triangles.push_back({{3 * i, 3 * i + 1, 3 * i + 2}});
    }
    Range range(shapes);
    const OpaqueFaces opaque_faces(range.game);
    std::vector<std::uint32_t> remembered;
    int seen = 0, blocked = 0;
    constexpr int trials = 2000;
    for (int trial = 0; trial < trials; ++trial) {
        const Vec3 eye = anywhere(15);
        range.body.position = anywhere(15);
        const bool is_blocked = opaque_faces.face_between(eye, range.body.position).has_value();
        REQUIRE(is_blocked == range.game.level.blocks(eye, range.body.position));
        blocked += is_blocked ? 1 : 0;

        const Figure figure(range.game.rigs[test::humanoid], range.body, nullptr, 0);
        std::vector<std::uint32_t> fresh;
        const bool is_seen = is_visible(eye, figure, opaque_faces, {}, fresh);
        remembered.insert(remembered.begin(), fresh.rbegin(), fresh.rend());
        REQUIRE(is_visible(eye, figure, opaque_faces, {}, remembered) == is_seen);
        const Capsule head = figure.capsule(0);
        const Vec3 brow = head.a + glm::normalize(eye - head.a) * head.radius;
        REQUIRE((is_seen || range.game.level.blocks(eye, brow)));
        seen += is_seen ? 1 : 0;
    }
    CHECK(std::min({seen, trials - seen, blocked, trials - blocked}) > trials / 10);
}
