#include "tools/assets/fit/study.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <numbers>
#include <set>

#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/pose_split.hpp"

namespace hantei {
namespace {

constexpr std::size_t spot_count = 3000;
constexpr int flexed_poses = 8;
constexpr double limb_flex_radians = 0.6, trunk_flex_radians = 0.15;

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

/// The node that a capsule over each node's skin may follow: itself, or for a finger its palm. A capsule on a
/// finger would swing off the hand when the fist closes.
std::vector<std::uint32_t> carriers_of(const Character& character, const Anatomy& anatomy) {
    const std::vector<std::size_t>& parts = anatomy.part_of_node;
    std::vector<int> children(parts.size());
    for (std::size_t i = 1; i < parts.size(); ++i) {
        ++children[character.nodes[i].parent];
    }
    std::vector<std::uint32_t> carriers(parts.size());
    for (std::uint32_t i = 1; i < parts.size(); ++i) {
        const std::uint32_t above = carriers[character.nodes[i].parent];
        carriers[i] = anatomy.part_at(above).role == BodyRole::hand && children[above] >= 3 ? above : i;
    }
    return carriers;
}

std::vector<std::vector<std::uint32_t>> loose_limbs_of(const Character& character, const Study& study) {
    const std::set<std::uint32_t> with_skin(study.node_of_spot.begin(), study.node_of_spot.end());
    const std::vector<std::size_t>& parts = study.anatomy.part_of_node;
    std::vector<std::vector<std::uint32_t>> limbs(parts.size());
    for (const std::uint32_t node : with_skin) {
        const std::size_t limb = study.anatomy.part_at(node).limb;
        std::uint32_t above = node;
        while (above != no_parent && parts[above] != limb) {
            above = character.nodes[above].parent;
        }
        if (above != no_parent) continue;
        std::copy_if(with_skin.begin(), with_skin.end(), std::back_inserter(limbs[node]),
                     [&](std::uint32_t other) { return parts[other] == limb; });
    }
    return limbs;
}

/// How far a made-up pose bends each node. Only the bones on the way to the head, the hands and the feet
/// bend, and fingers, tails and wings: a twist bone or an exporter's helper node is no joint.
std::vector<double> flex_of_nodes(const Character& character, const Anatomy& anatomy) {
    using enum BodyRole;
    const std::vector<std::size_t>& parts = anatomy.part_of_node;
    std::vector<bool> is_joint(parts.size());
    for (std::size_t i = parts.size(); i-- > 1;) {
        const std::uint32_t parent = character.nodes[i].parent;
        const BodyRole role = anatomy.part_at(i).role;
        const bool is_tip = role == head || role == foot;
        if (is_joint[i] || role == hand || role == tail || role == wing ||
            (is_tip && parts[parent] != parts[i]))
            is_joint[i] = is_joint[parent] = true;
    }
    std::vector<double> radians(parts.size());
    for (const SkinJoint& joint : character.joints) {
        const BodyRole role = anatomy.part_at(joint.node).role;
        const bool is_trunk = role == torso || role == head || role == tail || role == other;
        if (is_joint[joint.node]) radians[joint.node] = is_trunk ? trunk_flex_radians : limb_flex_radians;
    }
    return radians;
}

/// The rest pose with each joint bent. Over the `flexed_poses`, the bends go evenly round.
NodePose flexed(const Character& character, const std::vector<double>& radians, int index) {
    LocalPose pose = rest_pose(character);
    for (std::size_t i = 0; i < pose.size(); ++i) {
        // Towards the corners of a cube, in an order that differs from one node to the next.
        const std::size_t corner = (index * (2 * (i % 4) + 1) + i) % flexed_poses;
        const auto sign = [corner](std::size_t bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
        const Quat& rest = pose[i].rotation;
        const glm::dquat q =
            glm::dquat(rest.w, rest.x, rest.y, rest.z) *
            glm::angleAxis(radians[i], Vec3(sign(1), sign(2), sign(4)) * std::numbers::inv_sqrt3);
        pose[i].rotation = {q.x, q.y, q.z, q.w};
    }
    return place_nodes(character, pose);
}

StudyPose study_pose(const Character& character, const NodePose& nodes, const NodePose& rest,
                     const std::vector<Spot>& spots) {
    StudyPose pose{frames_of(nodes, rest), skin(character, nodes), {}};
    for (const auto& [corners, w] : spots) {
        pose.spots.push_back(pose.vertices[corners[0]] * w.x + pose.vertices[corners[1]] * w.y +
                             pose.vertices[corners[2]] * w.z);
    }
    return pose;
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

    Study result{.anatomy = guess_anatomy(character), .size_m = std::max({sides.x, sides.y, sides.z})};
    const std::vector<std::uint32_t> carriers = carriers_of(character, result.anatomy);
    for (const auto& [corners, w] : spots) {
        const std::size_t nearest = w.x >= std::max(w.y, w.z) ? 0 : w.y >= w.z ? 1 : 2;
        result.node_of_spot.push_back(carriers[main_node(character, corners[nearest])]);
    }
    result.loose_limb_of_node = loose_limbs_of(character, result);
    for (const Moment& moment : split_poses(character).fitting) {
        result.poses.push_back(study_pose(character, pose_at(character, moment), rest, spots));
    }
    // A game bends elbows whether or not the file's clips do, and many files hold only a T-pose.
    const std::vector<double> radians = flex_of_nodes(character, result.anatomy);
    for (int i = 0; i < flexed_poses; ++i) {
        result.poses.push_back(study_pose(character, flexed(character, radians, i), rest, spots));
    }
    return result;
}

}  // namespace hantei
