#include "tools/assets/fit/silhouette.hpp"

#include <algorithm>
#include <numbers>

#include "tools/assets/character/bounds.hpp"

namespace hantei {
namespace {

constexpr std::size_t silhouette_count = 256;
constexpr double pixels_per_body = 100;
/// Bounds the image of a pose that throws a part far away.
constexpr double max_pixels_per_side = 3 * pixels_per_body;

/// A Fibonacci spiral over the upper half, since opposite directions give the same silhouette.
Basis camera(std::size_t index) {
    const auto n = static_cast<double>(index);
    const double y = (n + 0.5) / silhouette_count, turn = n * 2 * std::numbers::pi * std::numbers::phi;
    const Vec3 across{std::cos(turn), 0, std::sin(turn)};
    const Vec3 forward = Vec3(-across.z, 0, across.x) * std::sqrt(1 - y * y) + Vec3(0, y, 0);
    return {across, cross(forward, across), forward};
}

/// The triangle must lie within the image.
void fill(Silhouette& image, const ImagePoint& a, const ImagePoint& b, const ImagePoint& c, PartSet part) {
    const auto side = [](const ImagePoint& from, const ImagePoint& to, double x, double y) {
        return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
    };
    const auto first_centre_from = [](double edge) { return static_cast<int>(edge + 1.5) - 1; };
    const int left = first_centre_from(std::min({a.x, b.x, c.x})),
              right = first_centre_from(std::max({a.x, b.x, c.x}));
    const int top = first_centre_from(std::min({a.y, b.y, c.y})),
              bottom = first_centre_from(std::max({a.y, b.y, c.y}));
    for (int row = top; row < bottom; ++row) {
        for (int column = left; column < right; ++column) {
            const double x = column + 0.5, y = row + 0.5;
            const auto [least, most] = std::minmax({side(a, b, x, y), side(b, c, x, y), side(c, a, x, y)});
            if (least >= 0 || most <= 0) image.parts[row * image.width + column] |= part;
        }
    }
}

Silhouette frame(const StudyPose& pose, const Basis& axes, double size_m) {
    std::vector<Vec3> seen(pose.vertices.size());
    std::transform(pose.vertices.begin(), pose.vertices.end(), seen.begin(),
                   [&](const Vec3& point) { return axes.to_local(point); });
    const AlignedBox box = box_around(seen);
    const Vec3 sides = box.max - box.min;
    const double scale =
        1 / std::max(size_m / pixels_per_body, std::max(sides.x, sides.y) / max_pixels_per_side);
    Silhouette image{.pose = &pose,
                     .across = axes.x * scale,
                     .down = axes.y * scale,
                     .root = {1 - box.min.x * scale, 1 - box.min.y * scale},
                     .pixels_per_m = scale,
                     .width = static_cast<int>(sides.x * scale) + 3,
                     .height = static_cast<int>(sides.y * scale) + 3};
    image.parts.resize(image.width * image.height);
    return image;
}

}  // namespace

std::vector<Silhouette> draw_silhouettes(const Character& character, const Study& study) {
    std::vector<PartSet> parts;
    parts.reserve(character.triangles.size());
    for (const auto& corners : character.triangles) {
        parts.push_back(study.part_of(main_node(character, corners[0])));
    }
    std::vector<Silhouette> images;
    std::vector<ImagePoint> points(character.vertices.size());
    for (std::size_t i = 0; i < silhouette_count; ++i) {
        const StudyPose& pose = study.poses[i % study.poses.size()];
        Silhouette& image = images.emplace_back(frame(pose, camera(i), study.size_m));
        std::transform(pose.vertices.begin(), pose.vertices.end(), points.begin(),
                       [&](const Vec3& point) { return image.project(point); });
        for (std::size_t t = 0; t < parts.size(); ++t) {
            const auto& [a, b, c] = character.triangles[t];
            fill(image, points[a], points[b], points[c], parts[t]);
        }
    }
    return images;
}

}  // namespace hantei
