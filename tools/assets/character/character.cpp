#include "tools/assets/character/character.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace hantei {
namespace {

Vec3 mix(const Vec3& from, const Vec3& to, double share) {
    return lerp(from, to, share);
}

Quat mix(const Quat& from, const Quat& to, double share) {
    const glm::dquat q =
        glm::slerp(glm::dquat(from.w, from.x, from.y, from.z), glm::dquat(to.w, to.x, to.y, to.z), share);
    return {q.x, q.y, q.z, q.w};
}

template <typename Value>
void read_keys(const std::vector<Keyframe<Value>>& keys, double time_s, Value& value) {
    if (keys.empty()) return;
    const auto next = std::partition_point(
        keys.begin(), keys.end(), [time_s](const Keyframe<Value>& key) { return key.time_s <= time_s; });
    if (next == keys.begin() || next == keys.end()) {
        value = (next == keys.begin() ? keys.front() : keys.back()).value;
        return;
    }
    const Keyframe<Value>& last = *(next - 1);
    value = mix(last.value, next->value, (time_s - last.time_s) / (next->time_s - last.time_s));
}

Affine affine_of(const LocalTransform& local) {
    const Basis axes = basis_of(local.rotation);
    return {{axes.x * local.scale.x, axes.y * local.scale.y, axes.z * local.scale.z}, local.position};
}

}  // namespace

LocalPose rest_pose(const Character& character) {
    LocalPose pose;
    pose.reserve(character.nodes.size());
    for (const SkeletonNode& node : character.nodes) {
        pose.push_back(node.rest);
    }
    return pose;
}

LocalPose sample(const Character& character, const CharacterClip& clip, double time_s) {
    LocalPose pose = rest_pose(character);
    for (const Track& track : clip.tracks) {
        LocalTransform& local = pose[track.node];
        read_keys(track.positions, time_s, local.position);
        read_keys(track.rotations, time_s, local.rotation);
        read_keys(track.scales, time_s, local.scale);
    }
    return pose;
}

LocalPose blend(const LocalPose& from, const LocalPose& to, double share) {
    LocalPose pose(from.size());
    for (std::size_t i = 0; i < pose.size(); ++i) {
        pose[i] = {mix(from[i].position, to[i].position, share), mix(from[i].rotation, to[i].rotation, share),
                   mix(from[i].scale, to[i].scale, share)};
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
        const SkinVertex& vertex = character.vertices[i];
        for (std::size_t k = 0; k < vertex.joints.size() && vertex.weights[k] > 0; ++k) {
            points[i] += joints[vertex.joints[k]].apply(vertex.position) * vertex.weights[k];
        }
    }
    return points;
}

BoneTransform bone_transform(const Affine& posed, const Affine& rest) {
    const auto share = [](const Vec3& now, const Vec3& before) {
        return length_squared(before) > 0 ? length(now) / length(before) : 1;
    };
    BoneTransform bone{posed.origin,
                       {},
                       {share(posed.axes.x, rest.axes.x), share(posed.axes.y, rest.axes.y),
                        share(posed.axes.z, rest.axes.z)}};
    // Y and Z give the rotation, so a mirror counts as a negative scale along X.
    if (posed.mirrors() != rest.mirrors()) bone.stretch.x = -bone.stretch.x;
    const Vec3 across = cross(posed.axes.y, posed.axes.z);
    if (!(length_squared(across) > 0)) return bone;
    const Vec3 x = normalised(across), y = normalised(posed.axes.y);
    const glm::dquat q = glm::quat_cast(glm::dmat3(x, y, cross(x, y)));
    bone.rotation = {q.x, q.y, q.z, q.w};
    return bone;
}

}  // namespace hantei
