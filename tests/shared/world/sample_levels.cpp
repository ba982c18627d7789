#include "tests/shared/world/sample_levels.hpp"

#include <fstream>
#include <sstream>

#include "shared/geometry/direction.hpp"

namespace hantei::test {
namespace {

std::array<float, 3> floats(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

Vec3 rounded_to_floats(const Vec3& v) {
    const auto [x, y, z] = floats(v);
    return {x, y, z};
}

}  // namespace

LevelShapes read_obj(const std::string& path) {
    LevelShapes shapes;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string word;
        words >> word;
        if (word == "v") {
            auto& vertex = shapes.vertices.emplace_back();
            words >> vertex[0] >> vertex[1] >> vertex[2];
        } else if (word == "f") {
            std::vector<std::uint32_t> corners;
            while (words >> word) {
                corners.push_back(static_cast<std::uint32_t>(std::stoul(word) - 1));
            }
            for (std::size_t i = 2; i < corners.size(); ++i) {
                shapes.triangles.push_back({{corners[0], corners[i - 1], corners[i]}});
            }
        }
    }
    return shapes;
}

LevelShapes terrain(std::uint32_t cells) {
    LevelShapes shapes;
    Dice dice(cells);
    const std::uint32_t side = cells + 1;
    for (std::uint32_t z = 0; z < side; ++z) {
        for (std::uint32_t x = 0; x < side; ++x) {
            const Vec3 hill{x, 4 * std::sin(x * 0.21) * std::cos(z * 0.17), z};
            shapes.vertices.push_back(floats(hill + dice.point(0.2)));
            if (x == cells || z == cells) continue;
            const std::uint32_t here = z * side + x;
            shapes.triangles.push_back({{here, here + side, here + 1}});
            shapes.triangles.push_back({{here + 1, here + side, here + side + 1}});
        }
    }
    return shapes;
}

void add_triangle(LevelShapes& shapes, const Triangle& triangle, MaterialIndex material) {
    const auto first = static_cast<std::uint32_t>(shapes.vertices.size());
    shapes.vertices.insert(shapes.vertices.end(),
                           {floats(triangle.a), floats(triangle.b), floats(triangle.c)});
    shapes.triangles.push_back({{first, first + 1, first + 2}, material});
}

void add_mesh_box(LevelShapes& shapes, const AlignedBox& box, MaterialIndex material) {
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 u(0), v(0);
        u[(axis + 1) % 3] = (box.max - box.min)[(axis + 1) % 3];
        v[(axis + 2) % 3] = (box.max - box.min)[(axis + 2) % 3];
        add_triangle(shapes, {box.min, box.min + v, box.min + u + v}, material);
        add_triangle(shapes, {box.min, box.min + u + v, box.min + u}, material);
        add_triangle(shapes, {box.max, box.max - u, box.max - u - v}, material);
        add_triangle(shapes, {box.max, box.max - u - v, box.max - v}, material);
    }
}

Ray shot_in(const LevelShapes& shapes, Dice& dice) {
    const auto [a, b, c] = shapes.triangle(shapes.first_triangle() + dice.below(shapes.triangles.size()));
    const Vec3 on_edge = lerp(a, b, dice.between(0, 1));
    const Vec3 on_face = lerp(on_edge, c, dice.between(0, 1));
    const Vec3 origin = on_face + common_perpendicular(b - a, c - a) * dice.between(0.5, 2);
    return {rounded_to_floats(origin), normalised(rounded_to_floats(dice.direction())), 100};
}

}  // namespace hantei::test
