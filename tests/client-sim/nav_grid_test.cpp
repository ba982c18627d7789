#include <set>

#include "client-sim/motion/walker.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

/// A level rectangle that faces up.
void add_floor(LevelShapes& shapes, float x0, float x1, float z0, float z1, float y) {
    const auto first = static_cast<std::uint32_t>(shapes.vertices.size());
    shapes.vertices.insert(shapes.vertices.end(), {{x0, y, z0}, {x0, y, z1}, {x1, y, z1}, {x1, y, z0}});
    shapes.triangles.push_back({{first, first + 1, first + 2}});
    shapes.triangles.push_back({{first, first + 2, first + 3}});
}

/// Two rooms, 3 m apart in height, that a narrow flight of stairs joins. A larger roof covers both.
Level two_storeys() {
    LevelShapes shapes;
    add_floor(shapes, 0, 10, 0, 10, 0);
    for (int step = 0; step < 15; ++step) {
        const float x = 10 + 0.4F * static_cast<float>(step), y = 0.2F * static_cast<float>(step + 1);
        add_floor(shapes, x, x + 0.4F, 0, 2, y);
    }
    add_floor(shapes, 16, 26, 0, 10, 3);
    add_floor(shapes, -1, 27, -1, 11, 9);
    return *Level::from(shapes);
}

}  // namespace

TEST_CASE("On a mesh, bodies spawn on every storey and not on the roof") {
    const Level level = two_storeys();
    const Ground ground(level, std::nullopt, 1.8);
    Dice dice(1);
    std::set<long> heights_m;
    for (int i = 0; i < 200; ++i) {
        heights_m.insert(std::lround(ground.spawn_point(dice).y));
    }
    CHECK(heights_m == std::set<long>{0, 1, 2, 3});
}

TEST_CASE("On a mesh, a walker runs up and down the stairs and stays on the floor") {
    const Level level = two_storeys();
    const Ground ground(level, std::nullopt, 1.8);
    Walker walker(ground, 1.8, 10, Dice(GENERATE(1U, 2U, 3U)));
    constexpr int hz = 64, seconds = 300;
    int flights = 0;
    double metres = 0;
    bool is_upstairs = walker.stride().position.x > 13;
    for (int tick = 0; tick < hz * seconds; ++tick) {
        const Vec3 before = walker.stride().position;
        walker.step(1.0 / hz);
        const Vec3& now = walker.stride().position;
        metres += glm::length((now - before) * Vec3(1, 0, 1));
        REQUIRE(level.blocks(now + up * 0.5, now - up * 1.2));
        if (is_upstairs ? now.x > 9 : now.x < 17) continue;
        is_upstairs = !is_upstairs;
        ++flights;
    }
    CHECK(flights >= 4);
    CHECK(metres / seconds > 4.5);
}
