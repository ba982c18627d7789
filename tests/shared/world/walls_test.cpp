#include <string>

#include "shared/world/mesh_shells.hpp"
#include "tests/shared/world/sample_levels.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

constexpr MaterialIndex wood = 1, steel = 2, glass = 3;

/// Along +z, and so exactly through the diagonal that splits each face of a mesh slab.
const Ray shot{{0, 0, 0}, {0, 0, 1}, 100};

void add_box_slab(LevelShapes& shapes, double from, double to, MaterialIndex material) {
    shapes.boxes.push_back({{{0, 0, (from + to) / 2}, {}, {1, 1, (to - from) / 2}}, material});
}

void add_mesh_slab(LevelShapes& shapes, double from, double to, MaterialIndex material) {
    test::add_mesh_box(shapes, {{-1, -1, from}, {1, 1, to}}, material);
}

void add_sheet(LevelShapes& shapes, double z, bool facing_the_shot, MaterialIndex material) {
    const double x = facing_the_shot ? 1 : -1;
    test::add_triangle(shapes, {{x, -1, z}, {-x, -1, z}, {0, 1, z}}, material);
}

/// Each wall as "material entry+thickness", in centimetres.
std::string walls(const LevelShapes& shapes, const Ray& ray = shot, double radius = 0) {
    const auto centimetres = [](double metres) {
        return std::isinf(metres) ? "endless" : std::to_string(std::lround(metres * 100));
    };
    const std::array<std::string, 4> names{"stone", "wood", "steel", "glass"};
    const Level level = *Level::from(shapes);
    bool is_crossed = false;
    level.for_each_wall(ray, radius, [&](const Wall& wall) { return !(is_crossed = wall.thickness > 0); });
    std::string text;
    level.for_each_wall(ray, radius, [&](const Wall& wall) {
        // A thick ray also grazes the triangles of a mesh that it crosses.
        if (is_crossed && radius > 0 && wall.thickness == 0) return true;
        if (!text.empty()) text += ", ";
        text += names[wall.entry.material] + " " + centimetres(wall.entry.distance) + "+" +
                centimetres(wall.thickness);
        return true;
    });
    return text;
}

TEST_CASE("Boxes and closed meshes make the same walls") {
    const auto add_slab = GENERATE(&add_box_slab, &add_mesh_slab);
    LevelShapes shapes;
    add_slab(shapes, 2, 3, wood);

    SECTION("in order of entry") {
        add_slab(shapes, 1, 1.25, steel);
        shapes.planes.push_back({{{0, 0, 9}, {0, 0, -1}}});
        CHECK(walls(shapes) == "steel 100+25, wood 200+100, stone 900+endless");
    }
    SECTION("one hidden inside another") {
        add_slab(shapes, 2.25, 2.5, steel);
        CHECK(walls(shapes) == "wood 200+100, steel 225+25");
    }
    SECTION("partly overlapping") {
        add_slab(shapes, 2.5, 4, steel);
        CHECK(walls(shapes) == "wood 200+100, steel 250+150");
    }
    SECTION("back to back") {
        add_slab(shapes, 3, 3.5, steel);
        CHECK(walls(shapes) == "wood 200+100, steel 300+50");
    }
    SECTION("with the whole thickness when the ray ends inside, and nothing beyond its end") {
        add_slab(shapes, 5, 6, steel);
        CHECK(walls(shapes, {shot.origin, shot.direction, 2.5}) == "wood 200+100");
    }
    SECTION("thicker at a slant") {
        CHECK(walls(shapes, {{-0.75, 0.1, 1.5}, {0.6, 0, 0.8}, 10}) == "wood 63+125");
    }
    SECTION("entered sooner by a thick ray, and still once") {
        CHECK(walls(shapes, shot, 0.25) == "wood 175+100");
        CHECK(walls(shapes, {{0.9, 0, 0}, shot.direction, 10}, 0.25) == "wood 175+100");
        CHECK(walls(shapes, {shot.origin, shot.direction, 1.8}, 0.25) == "wood 175+100");
    }
    SECTION("without thickness when only the radius grazes") {
        const Ray beside{{1.3, 0, 0}, shot.direction, 10};
        CHECK(walls(shapes, beside, 0.5) == "wood 160+0");
        CHECK(walls(shapes, beside, 0.25).empty());
    }
}

TEST_CASE("A sheet has no thickness from either side, and does not take a wall's back for its own") {
    LevelShapes shapes;
    add_sheet(shapes, 1, false, glass);
    add_sheet(shapes, 2, true, wood);
    add_mesh_slab(shapes, 3, 4, wood);
    add_sheet(shapes, 5, true, glass);
    CHECK(walls(shapes) == "glass 100+0, wood 200+0, wood 300+100, glass 500+0");
}

TEST_CASE("A sheet modelled with two sides counts once") {
    LevelShapes shapes;
    add_sheet(shapes, 1, false, glass);
    add_sheet(shapes, 1, true, glass);
    CHECK(walls(shapes) == "glass 100+0");
}

TEST_CASE("A wall with a different back has the material of its front") {
    LevelShapes shapes;
    add_sheet(shapes, 1, true, wood);
    add_sheet(shapes, 1.5, false, steel);
    CHECK(walls(shapes) == "wood 100+50");
}

TEST_CASE("A ray from inside a box has the rest of it to get through") {
    LevelShapes shapes;
    add_box_slab(shapes, -1, 0.5, wood);
    CHECK(walls(shapes) == "wood 0+50");
}

TEST_CASE("A block whose far face is missing is as thick as its bounds, and has a hole") {
    LevelShapes shapes;
    add_mesh_slab(shapes, 2, 4, wood);
    add_mesh_slab(shapes, 6, 7, wood);
    const auto hole = [&](std::size_t first, std::size_t count, MaterialIndex material) {
        return find_hole(*Level::from(shapes), first, count,
                         [&](MaterialIndex of) { return of == material; });
    };
    CHECK_FALSE(hole(0, 24, wood));
    shapes.triangles.erase(shapes.triangles.begin() + 10, shapes.triangles.begin() + 12);
    CHECK(walls(shapes) == "wood 200+200, wood 600+100");
    CHECK(walls(shapes, {{0, 0, 5}, {0, 0, -1}, 100}) == "wood 300+200");
    CHECK(hole(0, 10, wood).value().z == 4);
    CHECK_FALSE(hole(0, 10, steel));
    CHECK_FALSE(hole(10, 12, wood));
}

TEST_CASE("A hollow in a closed mesh is air, from outside and from within") {
    const double half_m = GENERATE(0.5, 3.0);
    LevelShapes shapes;
    test::add_mesh_box(shapes, {Vec3(-half_m), Vec3(half_m)}, wood);
    for (LevelTriangle& triangle : shapes.triangles) {
        std::swap(triangle.vertices[0], triangle.vertices[1]);
    }
    test::add_mesh_box(shapes, {Vec3(-half_m - 0.25), Vec3(half_m + 0.25)}, wood);
    CHECK(walls(shapes, {{0, 0, half_m - 0.5}, {0, 0, 1}, 100}) == "wood 50+25");
    CHECK(walls(shapes, {{0, 0, -half_m - 1.25}, {0, 0, 1}, 100}) ==
          (half_m < 1 ? "wood 100+25, wood 225+25" : "wood 100+25, wood 725+25"));
}

TEST_CASE("The visit ends when the bullet does") {
    LevelShapes shapes;
    add_box_slab(shapes, 1, 2, wood);
    add_box_slab(shapes, 3, 4, wood);
    int visits = 0;
    Level::from(shapes)->for_each_wall(shot, 0, [&](const Wall&) { return ++visits < 1; });
    CHECK(visits == 1);
}

TEST_CASE("Past the limit on surfaces, a ray is stopped rather than let through") {
    LevelShapes shapes;
    for (std::size_t i = 1; i <= 2 * max_surfaces_per_ray; ++i) {
        add_sheet(shapes, 0.25 * static_cast<double>(i), true, glass);
    }
    CHECK_THAT(walls(shapes), ContainsSubstring("glass 3175+0, glass 3200+0, glass 3200+endless"));
}

}  // namespace
}  // namespace hantei
