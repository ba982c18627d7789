#include "shared/world/level.hpp"

#include <limits>

#include "shared/geometry/cast.hpp"
#include "shared/geometry/separation.hpp"
#include "tests/shared/world/sample_levels.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

using test::Dice;

constexpr double infinity = std::numeric_limits<double>::infinity();
const Vec3 up{0, 1, 0}, forward{0, 0, 1};

/// Every kind of primitive, with slivers, exact duplicates and faces that line up with the axes.
LevelShapes clutter(const Vec3& centre) {
    Dice dice(1);
    LevelShapes shapes;
    const auto material = [&] { return static_cast<MaterialIndex>(dice.below(4)); };
    shapes.planes.push_back({{centre - up * 7.0, up}, material()});
    for (int i = 0; i < 12; ++i) {
        shapes.boxes.push_back(
            {{centre + dice.point(8), dice.rotation(), dice.point(0.5) + 0.5}, material()});
    }
    for (int i = 0; i < 60; ++i) {
        const Vec3 a = centre + dice.point(8), b = a + dice.point(3);
        const Triangle triangle{a, b, i % 8 == 0 ? lerp(a, b, 0.3) : a + dice.point(3)};
        test::add_triangle(shapes, triangle, material());
        if (i % 4 == 0) test::add_triangle(shapes, triangle, material());
    }
    test::add_mesh_box(shapes, {centre - 1.0, centre + 1.0}, material());
    return shapes;
}

/// A tree that takes no notice of where things are.
LevelTree careless_tree(const LevelShapes& shapes) {
    const std::uint32_t count = shapes.primitive_count() - shapes.first_box();
    LevelTree tree(2 * count - 1);
    for (std::uint32_t i = 0; i < tree.size(); ++i) {
        tree[i] = i + 1 < count ? LevelNode{0, 2, {2 * i + 2, 2 * i + 1}}
                                : LevelNode{1, 1, {shapes.first_box() + (i + 1 - count)}};
    }
    return tree;
}

/// The least result of a query over every primitive in turn.
template <typename Found, typename Query>
std::optional<Found> brute_force(const LevelShapes& shapes, Query query) {
    std::optional<Found> least;
    for (PrimitiveId id = 0; id < shapes.primitive_count(); ++id) {
        const auto result = shapes.with_shape(id, query);
        if (result && (!least || result->distance < least->distance))
            least = Found{*result, shapes.material(id), id};
    }
    return least;
}

template <typename Found>
bool identical(const std::optional<Found>& a, const std::optional<Found>& b) {
    if (!a || !b) return !a && !b;
    return a->distance == b->distance && a->point == b->point && a->normal == b->normal &&
           a->material == b->material && a->primitive == b->primitive;
}

/// Often exactly at a vertex or along an axis, where rounding decides, and from near and very far.
Ray awkward_ray(const LevelShapes& shapes, const Vec3& centre, Dice& dice) {
    const auto [x, y, z] = shapes.vertices[dice.below(shapes.vertices.size())];
    const Vec3 aim = dice.one_in(2) ? Vec3{x, y, z} : centre + dice.point(8);
    Vec3 direction = dice.direction();
    if (dice.one_in(3)) direction = normalised({direction.x, 0, dice.one_in(2) ? direction.z : 0});
    const double range = dice.magnitude(-4, 12);
    const std::array lengths{range, range + 10, infinity};
    return {aim - direction * range, direction, lengths[dice.below(3)]};
}

std::vector<PrimitiveId> touched(const Level& level, const Capsule& capsule) {
    std::vector<PrimitiveId> ids;
    level.overlap(capsule, [&](const LevelContact& contact) { ids.push_back(contact.primitive); });
    return ids;
}

std::vector<PrimitiveId> touched_by_brute_force(const LevelShapes& shapes, const Capsule& capsule) {
    std::vector<PrimitiveId> ids;
    for (PrimitiveId id = 0; id < shapes.primitive_count(); ++id) {
        if (shapes.with_shape(id, [&](const auto& shape) { return separation(capsule, shape).touching(); }))
            ids.push_back(id);
    }
    return ids;
}

std::vector<std::tuple<double, double, PrimitiveId>> walls(const Level& level, const Ray& ray,
                                                           double radius) {
    std::vector<std::tuple<double, double, PrimitiveId>> all;
    level.for_each_wall(ray, radius, [&](const Wall& wall) {
        all.emplace_back(wall.entry.distance, wall.thickness, wall.entry.primitive);
        return true;
    });
    return all;
}

TEST_CASE("Any tree gives the bits that brute force gives") {
    const Vec3 centre = GENERATE(0.0, 10'000.0) * Vec3{1, 0.1, -1};
    const LevelShapes shapes = clutter(centre);
    const std::array levels{*Level::from(shapes), *Level::from(shapes, careless_tree(shapes))};
    Dice dice(2);

    SECTION("for rays, thin and thick") {
        for (int i = 0; i < 6000; ++i) {
            const Ray ray = awkward_ray(shapes, centre, dice);
            const double radius = i % 4 == 0 ? dice.magnitude(-12, 1) : 0;
            const auto expected = brute_force<LevelHit>(
                shapes, [&](const auto& shape) { return sphere_cast(ray, radius, shape); });
            for (const Level& level : levels) {
                REQUIRE(identical(level.cast(ray, radius), expected));
            }
            const auto met = walls(levels[0], ray, radius);
            REQUIRE(met == walls(levels[1], ray, radius));
            REQUIRE(met.empty() == !expected);
            if (expected) REQUIRE(std::get<0>(met[0]) == Approx(expected->distance).epsilon(0).margin(1e-6));
        }
    }
    SECTION("for lines of sight") {
        for (int i = 0; i < 2000; ++i) {
            const Vec3 from = centre + dice.point(8), to = centre + dice.point(8);
            const bool expected =
                levels[0].cast({from, normalised(to - from), length(to - from)}).has_value();
            REQUIRE(levels[1].blocks(from, to) == expected);
        }
    }
    SECTION("for capsules") {
        for (int i = 0; i < 600; ++i) {
            const Vec3 a = centre + dice.point(10), direction = dice.direction();
            const Capsule capsule{a, a + dice.point(2), dice.between(0, 1)};
            const double within = i % 8 == 0 ? infinity : dice.between(-0.5, 4);
            const auto hit = brute_force<LevelHit>(
                shapes, [&](const auto& shape) { return capsule_cast(capsule, direction, 9, shape); });
            auto least = brute_force<LevelContact>(
                shapes, [&](const auto& shape) { return std::optional(separation(capsule, shape)); });
            if (least.value().distance > within) least.reset();
            for (const Level& level : levels) {
                REQUIRE(identical(level.cast(capsule, direction, 9), hit));
                REQUIRE(identical(level.nearest(capsule, within), least));
                REQUIRE(touched(level, capsule) == touched_by_brute_force(shapes, capsule));
            }
        }
    }
}

TEST_CASE("A capsule that touches a thousand triangles is told of each once, in order") {
    const Level level = *Level::from(test::terrain(30));
    const Capsule huge{{15, 0, 12}, {15, 0, 18}, 13};
    CHECK(touched(level, huge).size() > 1000);
    CHECK(touched(level, huge) == touched_by_brute_force(level.shapes(), huge));
}

TEST_CASE("An empty level stops nothing") {
    const Capsule capsule{up, -up, 1};
    for (const Level& level : {Level{}, *Level::from({}, {})}) {
        CHECK_FALSE(level.cast({up, forward, 10}, 1));
        CHECK_FALSE(level.cast(capsule, forward, 10));
        CHECK_FALSE(level.blocks(up, -up));
        CHECK_FALSE(level.nearest(capsule, infinity));
        CHECK(touched(level, capsule).empty());
        CHECK(walls(level, {up, forward, 10}, 0).empty());
    }
}

TEST_CASE("A line of sight without length is blocked only inside something") {
    const Level level = *Level::from({.planes = {{{{0, 0, 0}, up}}}});
    CHECK_FALSE(level.blocks(up, up));
    CHECK(level.blocks(-up, -up));
}

TEST_CASE("Queries allocate nothing") {
    const Level level = *Level::from(clutter(Vec3(0)));
    const Ray ray{{0, 0, -20}, forward, 40};
    const Capsule capsule{up, -up, 2};
    int found = 0;
    const std::size_t before = test::allocation_count();
    found += level.cast(ray) && level.cast(ray, 0.1) && level.cast(capsule, up, 5);
    found += level.blocks(ray.origin, up * 0.5) && level.nearest(capsule, 5);
    level.overlap(capsule, [&](const LevelContact&) { ++found; });
    level.for_each_wall(ray, 0.1, [&](const Wall&) { return ++found > 0; });
    const std::size_t after = test::allocation_count();
    CHECK(after == before);
    CHECK(found > 14);
}

TEST_CASE("Shapes that defeat the area heuristic still fit the depth limit") {
    LevelShapes shapes;
    for (int exponent = -1000; exponent < 16; ++exponent) {
        const double size = std::ldexp(1, exponent);
        shapes.boxes.insert(shapes.boxes.end(), 5, {{{size, 0, 0}, {}, Vec3(size)}});
    }
    const auto level = Level::from(shapes);
    REQUIRE(level);
    CHECK(level->cast({{0, 0, -1e5}, forward, infinity}));
}

std::string refusal(const LevelShapes& shapes, const LevelTree& tree) {
    const auto level = Level::from(shapes, tree);
    return level ? "accepted" : level.error().message;
}

TEST_CASE("A faulty shape is refused by name, when baking and when loading") {
    const auto check = [](const std::string& expected, auto damage) {
        LevelShapes shapes = clutter(Vec3(0));
        const LevelTree tree = *build_level_tree(shapes);
        damage(shapes);
        CHECK_THAT(refusal(shapes, tree), ContainsSubstring(expected));
        CHECK_FALSE(build_level_tree(shapes));
    };
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    check("vertex 5: each coordinate", [](LevelShapes& s) { s.vertices[5][1] = nan; });
    check("within 100000 m", [](LevelShapes& s) { s.vertices[5][2] = 1e6; });
    check("triangle 3: uses vertex 9999", [](LevelShapes& s) { s.triangles[3].vertices[2] = 9999; });
    check("plane 0: the normal", [](LevelShapes& s) { s.planes[0].plane.normal.y = 2; });
    check("plane 0: each coordinate", [](LevelShapes& s) { s.planes[0].plane.point.x = infinity; });
    check("box 1: each coordinate", [](LevelShapes& s) { s.boxes[1].box.centre.z = nan; });
    check("box 1: each half size", [](LevelShapes& s) { s.boxes[1].box.half_size.x = -1; });
    check("box 2: the axes", [](LevelShapes& s) { s.boxes[2].box.axes.x = s.boxes[2].box.axes.y; });
    check("65 planes; the limit is 64", [](LevelShapes& s) { s.planes.resize(max_level_planes + 1); });
    check("65537 boxes", [](LevelShapes& s) { s.boxes.resize(max_level_boxes + 1); });
    check("1000001 triangles", [](LevelShapes& s) { s.triangles.resize(max_level_triangles + 1); });
}

TEST_CASE("A faulty tree is refused by name") {
    const LevelShapes shapes = clutter(Vec3(0));
    const auto check = [&](const std::string& expected, auto damage) {
        LevelTree tree = careless_tree(shapes);
        damage(tree);
        CHECK_THAT(refusal(shapes, tree), ContainsSubstring(expected));
    };
    check("leaves out", [](LevelTree& t) { t.clear(); });
    check("node 1: a child is not a later node", [](LevelTree& t) { t[1].items[0] = 0; });
    check("node 1: a child is not a later node", [](LevelTree& t) { t[1].items[0] = 1U << 31; });
    check("two parents", [](LevelTree& t) { t[2].items[0] = t[1].items[0]; });
    check("no earlier node", [](LevelTree& t) { t[0].count = 1; });
    check("no items or too many", [](LevelTree& t) { t[0].count = 5; });
    check("neither", [](LevelTree& t) { t[0].is_leaf = 2; });
    check("not a box or a triangle", [](LevelTree& t) { t.back().items[0] = 0; });
    check("not a box or a triangle", [](LevelTree& t) { t.back().items[0] = 9999; });
    check("twice", [](LevelTree& t) { t.back().items[0] = 1; });
    check("more than two nodes", [](LevelTree& t) { t.resize(9999); });
    check("node 32: it is too deep", [](LevelTree& t) {
        for (std::uint32_t i = 0; i < 40; ++i) {
            t[i] = {0, 1, {i + 1}};
        }
    });
}

}  // namespace
}  // namespace hantei
