#include <algorithm>

#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/character/import_steps.hpp"

namespace hantei {
namespace {

constexpr Vec3 x_axis{1, 0, 0}, y_axis{0, 1, 0}, z_axis{0, 0, 1};

/// The level axis, of either sign, that is nearest to `way`.
Vec3 nearest_axis(const Vec3& way) {
    return std::abs(way.x) >= std::abs(way.z) ? x_axis * std::copysign(1.0, way.x)
                                              : z_axis * std::copysign(1.0, way.z);
}

std::optional<Vec3> left_by_names(const Character& character, const std::vector<Vec3>& points,
                                  double height_m) {
    std::vector<std::optional<BodySide>> sides;
    sides.reserve(character.nodes.size());
    for (const SkeletonNode& node : character.nodes) {
        sides.push_back(side_of_name(node));
    }
    std::array<Vec3, 2> sums{Vec3(0), Vec3(0)};
    std::array<double, 2> counts{};
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const auto side = sides[main_node(character, i)];
        if (!side) continue;
        sums[static_cast<std::size_t>(*side)] += points[i];
        ++counts[static_cast<std::size_t>(*side)];
    }
    if (counts[0] == 0 || counts[1] == 0) return std::nullopt;
    const Vec3 way = sums[0] / counts[0] - sums[1] / counts[1];
    if (std::hypot(way.x, way.z) < 0.02 * height_m) return std::nullopt;
    return nearest_axis(way);
}

/// A snake or a fish names no left and right, but its head is far ahead of its middle.
std::optional<Vec3> left_by_head(const Character& character, const std::vector<Vec3>& points,
                                 const AlignedBox& box) {
    std::vector<bool> is_head;
    is_head.reserve(character.nodes.size());
    for (const SkeletonNode& node : character.nodes) {
        is_head.push_back(role_of_name(node) == BodyRole::head || names_a_face(node.name));
    }
    std::vector<Vec3> head;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (is_head[main_node(character, i)]) head.push_back(points[i]);
    }
    if (head.empty()) return std::nullopt;
    const AlignedBox around = box_around(head);
    const Vec3 ahead = (around.min + around.max - box.min - box.max) * Vec3(0.5, 0, 0.5);
    if (length(ahead) < 0.15 * length(box.max - box.min)) return std::nullopt;
    return cross(y_axis, nearest_axis(ahead));
}

/// How far the mirror image across `axis` lies from the points themselves, on average.
double asymmetry_m(const std::vector<Vec3>& points, const Vec3& centre, const Vec3& axis) {
    constexpr std::size_t probes = 128;
    double sum_m = 0;
    for (std::size_t i = 0; i < probes; ++i) {
        const Vec3& point = points[i * points.size() / probes];
        const Vec3 image = point - axis * (2 * dot(point - centre, axis));
        double least = length_squared(image - point);
        for (const Vec3& other : points) {
            least = std::min(least, length_squared(image - other));
        }
        sum_m += std::sqrt(least);
    }
    return sum_m / probes;
}

/// The middle of what lies below this share of the height.
Vec3 middle_below(const std::vector<Vec3>& points, const AlignedBox& box, double share) {
    std::vector<Vec3> low;
    std::copy_if(points.begin(), points.end(), std::back_inserter(low),
                 [&](const Vec3& point) { return point.y <= box.min.y + share * (box.max.y - box.min.y); });
    const AlignedBox around = box_around(low);
    return (around.min + around.max) / 2.0;
}

/// A body is its own mirror image from left to right, and its toes point forward. Without clear evidence it
/// is taken to face +Z already.
Vec3 left_by_shape(const std::vector<Vec3>& points, const AlignedBox& box) {
    const double height_m = box.max.y - box.min.y;
    const Vec3 centre = (box.min + box.max) / 2.0;
    const bool is_sideways =
        asymmetry_m(points, centre, x_axis) > 3 * asymmetry_m(points, centre, z_axis) + 0.001 * height_m;
    const Vec3 left = is_sideways ? z_axis : x_axis;

    std::vector<Vec3> ankles;
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        if (points[i].y < box.min.y + 0.15 * height_m && points[i].y > box.min.y + 0.08 * height_m)
            ankles.push_back(points[i]);
    }
    if (ankles.empty()) return left;
    const AlignedBox shins = box_around(ankles);
    const Vec3 toes = middle_below(points, box, 0.04) - (shins.min + shins.max) / 2.0;
    return dot(toes, cross(left, y_axis)) < -0.01 * height_m ? -left : left;
}

}  // namespace

void stand_at_origin(Character& character) {
    const std::vector<Vec3> points = skin(character, place_nodes(character, rest_pose(character)));
    const AlignedBox box = box_around(points);
    const double height_m = box.max.y - box.min.y;

    const double depth_m = box.max.z - box.min.z;
    character.stands_on_z =
        depth_m > 1.3 * height_m && std::abs(box.min.z) < 0.03 * depth_m && box.min.y < -0.2 * height_m;

    // An origin that is about at the feet is the one that the game uses, and stays.
    const Vec3 feet = middle_below(points, box, 0.25);
    Vec3 root{0};
    if (std::abs(box.min.y) > 0.05 * height_m) root.y = box.min.y;
    if (std::hypot(feet.x, feet.z) > 0.25 * length(box.max - box.min)) root += Vec3(feet.x, 0, feet.z);

    auto named = left_by_names(character, points, height_m);
    if (!named) named = left_by_head(character, points, box);
    const Vec3 left = named ? *named : left_by_shape(points, box);
    const Basis body{left, y_axis, cross(left, y_axis)};
    character.standing = {{body.to_local(x_axis), y_axis, body.to_local(z_axis)}, body.to_local(-root)};
    character.placement = character.standing.after(character.placement);
}

}  // namespace hantei
