#include "tools/assets/fit/study.hpp"

#include <algorithm>

#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/pose_split.hpp"

namespace hantei {
namespace {

constexpr std::size_t spot_count = 3000;

struct Spot {
    std::array<std::uint32_t, 3> corners;
    Vec3 weights;
};

std::vector<Spot> spread_spots(const Character& character, const std::vector<Vec3>& points) {
    std::vector<double> area_up_to;
    area_up_to.reserve(character.triangles.size());
    double area = 0;
    for (const auto& [a, b, c] : character.triangles) {
        area += length(cross(points[b] - points[a], points[c] - points[a]));
        area_up_to.push_back(area);
    }
    std::vector<Spot> spots;
    for (std::size_t i = 0; i < spot_count; ++i) {
        const double n = static_cast<double>(i) + 0.5;
        const auto triangle = std::lower_bound(area_up_to.begin(), area_up_to.end(), area * n / spot_count);
        // Steps by the plastic number fill a square evenly, and folding it fills a triangle.
        double u = std::fmod(n * 0.7548776662466927, 1), v = std::fmod(n * 0.5698402909980532, 1);
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        spots.push_back({character.triangles[triangle - area_up_to.begin()], {u, v, 1 - u - v}});
    }
    return spots;
}

std::vector<Affine> frames_of(const NodePose& pose, const NodePose& rest) {
    std::vector<Affine> frames(pose.size());
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const BoneTransform bone = bone_transform(pose[i], rest[i]);
        const Basis axes = basis_of(bone.rotation);
        frames[i] = {{axes.x * bone.stretch.x, axes.y * bone.stretch.y, axes.z * bone.stretch.z},
                     bone.position};
    }
    return frames;
}

}  // namespace

Vec3 StudyPose::offset_of(const Vec3& point, std::uint32_t node) const {
    const auto& [axes, origin] = frames[node];
    const Vec3 squares{length_squared(axes.x), length_squared(axes.y), length_squared(axes.z)};
    return axes.to_local(point - origin) / glm::max(squares, 1e-12);
}

Study study(const Character& character) {
    const NodePose rest = pose_at(character, {});
    const std::vector<Vec3> at_rest = skin(character, rest);
    const std::vector<Spot> spots = spread_spots(character, at_rest);
    const AlignedBox box = box_around(at_rest);
    const Vec3 sides = box.max - box.min;

    Study result{.part_of_node = guess_anatomy(character), .size_m = std::max({sides.x, sides.y, sides.z})};
    for (const auto& [corners, w] : spots) {
        result.node_of_spot.push_back(main_node(character, corners[w.x >= std::max(w.y, w.z) ? 0
                                                                   : w.y >= w.z              ? 1
                                                                                             : 2]));
    }
    for (const Moment& moment : split_poses(character).fitting) {
        const NodePose nodes = pose_at(character, moment);
        StudyPose pose{frames_of(nodes, rest), skin(character, nodes), {}};
        for (const auto& [corners, w] : spots) {
            pose.spots.push_back(pose.vertices[corners[0]] * w.x + pose.vertices[corners[1]] * w.y +
                                 pose.vertices[corners[2]] * w.z);
        }
        result.poses.push_back(std::move(pose));
    }
    return result;
}

}  // namespace hantei
