#include <map>

#include "tests/shared/world/embree_level.hpp"
#include "tests/shared/world/sample_levels.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_data.hpp"

namespace hantei {
namespace {

using test::Agreement;
using test::Dice;

/// An edge, and the far corners of the two triangles that share it.
struct Seam {
    Vec3 from, to, left, right;
};

std::vector<Seam> seams_of(const LevelShapes& shapes) {
    using Position = std::array<float, 3>;
    const auto wide = [](const Position& p) { return Vec3{p[0], p[1], p[2]}; };
    std::map<std::pair<Position, Position>, Position> far_corners;
    std::vector<Seam> seams;
    for (const LevelTriangle& triangle : shapes.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const auto corner = [&](std::size_t step) {
                return shapes.vertices[triangle.vertices[(i + step) % 3]];
            };
            const Position from = corner(0), to = corner(1);
            const auto [earlier, is_new] = far_corners.emplace(std::minmax(from, to), corner(2));
            if (!is_new) seams.push_back({wide(from), wide(to), wide(earlier->second), wide(corner(2))});
        }
    }
    return seams;
}

/// Whether the triangles lie on opposite sides of the edge, seen along the direction. Otherwise the edge is
/// an outline, which a ray may rightly pass.
bool seen_from_the_front(const Seam& seam, const Vec3& direction) {
    const Vec3 sideways = cross(seam.to - seam.from, direction);
    return dot(seam.left - seam.from, sideways) * dot(seam.right - seam.from, sideways) < -1e-9;
}

void check_seams(const Level& level, int rays) {
    const std::vector<Seam> seams = seams_of(level.shapes());
    Dice dice(1);
    int slipped = 0, stopped_at_seam = 0;
    for (int cast = 0; cast < rays;) {
        const Seam& seam = seams[dice.below(seams.size())];
        const Vec3 direction = dice.direction();
        if (!seen_from_the_front(seam, direction)) continue;
        ++cast;
        const Vec3 aim = lerp(seam.from, seam.to, dice.between(0.001, 0.999));
        const double range = dice.magnitude(-8, 4);
        const auto hit = level.cast({aim - direction * range, direction, range + 1e-6});
        slipped += !hit;
        stopped_at_seam += hit && hit->distance > range - 1e-6;
    }
    CHECK(slipped == 0);
    CHECK(stopped_at_seam > rays / 2);
}

void check_against_embree(const Level& level, int rays) {
    const test::EmbreeLevel embree(level.shapes());
    Dice dice(2);
    std::map<Agreement, int> counts;
    int hits = 0;
    for (int i = 0; i < rays; ++i) {
        const Ray ray = test::shot_in(level.shapes(), dice);
        ++counts[test::compare(level, embree, ray)];
        hits += level.cast(ray).has_value();
    }
    CHECK(counts[Agreement::different] == 0);
    CHECK(counts[Agreement::near_edge] <= rays / 1000);
    CHECK(hits > rays / 3);
}

TEST_CASE("No ray slips through an edge of a terrain") {
    check_seams(*Level::from(test::terrain(24)), 50'000);
}

TEST_CASE("No ray slips through a vertex of a terrain, and each meets one wall there") {
    constexpr std::uint32_t cells = 24;
    const Level level = *Level::from(test::terrain(cells));
    Dice dice(3);
    int wrong = 0;
    for (int i = 0; i < 20'000; ++i) {
        const std::uint32_t row = 1 + dice.below(cells - 1);
        const auto [x, y, z] = level.shapes().vertices[row * (cells + 1) + 1 + dice.below(cells - 1)];
        const Vec3 down = normalised(Vec3{0, -1, 0} + (i % 2 ? dice.point(0.1) : Vec3(0)));
        const Ray ray{Vec3{x, y, z} - down * 8.0, down, 16};
        int walls = 0;
        level.for_each_wall(ray, 0, [&](const Wall&) { return ++walls > 0; });
        wrong += !level.cast(ray) || walls != 1;
    }
    CHECK(wrong == 0);
}

TEST_CASE("Rays over a terrain agree with Embree") {
    check_against_embree(*Level::from(test::terrain(40)), 20'000);
}

TEST_CASE("A million rays through the dungeon agree with Embree, and a million more find no crack",
          "[data]") {
    const auto path = test::data_file("levels/dungeon.obj");
    if (!path) return;
    const Level level = *Level::from(test::read_obj(*path));
    REQUIRE(level.shapes().triangles.size() == 10'133);
    check_against_embree(level, 1'000'000);
    check_seams(level, 1'000'000);
}

}  // namespace
}  // namespace hantei
