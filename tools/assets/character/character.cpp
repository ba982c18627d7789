#include "tools/assets/character/character.hpp"

namespace hantei {

std::vector<std::string> node_names(const Character& character) {
    std::vector<std::string> names;
    names.reserve(character.nodes.size());
    for (const SkeletonNode& node : character.nodes) {
        names.push_back(node.name);
    }
    return names;
}

LocalPose rest_pose(const Character& character) {
    LocalPose pose;
    pose.reserve(character.nodes.size());
    for (const SkeletonNode& node : character.nodes) {
        pose.push_back(node.rest);
    }
    return pose;
}

LocalPose sample(const Character& character, const AnimationClip& clip, double time_s) {
    LocalPose pose = rest_pose(character);
    for (const Track& track : clip.tracks) {
        pose[track.node] = track.at(time_s, pose[track.node]);
    }
    return pose;
}

LocalPose blend(const LocalPose& from, const LocalPose& to, double share) {
    LocalPose pose(from.size());
    for (std::size_t i = 0; i < pose.size(); ++i) {
        pose[i] = blend(from[i], to[i], share);
    }
    return pose;
}

NodePose place_nodes(const Character& character, const LocalPose& pose) {
    NodePose placed(pose.size());
    for (std::size_t i = 0; i < pose.size(); ++i) {
        const std::uint32_t parent = character.nodes[i].parent;
        placed[i] = (parent == no_parent ? character.placement : placed[parent]).after(affine_of(pose[i]));
    }
    return placed;
}

std::vector<Vec3> skin(const Character& character, const NodePose& pose) {
    std::vector<Affine> joints;
    joints.reserve(character.joints.size());
    for (const SkinJoint& joint : character.joints) {
        joints.push_back(pose[joint.node].after(joint.inverse_bind));
    }
    std::vector<Vec3> points(character.vertices.size(), Vec3(0));
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = character.vertices[i].skinned(joints);
    }
    return points;
}

BoneTransform bone_transform(const Affine& posed, const Affine& rest) {
    const auto share = [](const Vec3& now, const Vec3& before) {
        return length_squared(before) > 0 ? length(now) / length(before) : 1;
    };
    BoneTransform bone{posed.origin,
                       decompose(posed).rotation,
                       {share(posed.axes.x, rest.axes.x), share(posed.axes.y, rest.axes.y),
                        share(posed.axes.z, rest.axes.z)}};
    // Y and Z give the rotation, so a mirror counts as a negative scale along X.
    if (posed.mirrors() != rest.mirrors()) bone.stretch.x = -bone.stretch.x;
    return bone;
}

}  // namespace hantei
