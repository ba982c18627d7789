#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "shared/rig/bones.hpp"
#include "tools/assets/model/model.hpp"

namespace hantei {

/// Any node of the model's tree, whether or not it moves a vertex.
struct SkeletonNode {
    /// Unique and never empty.
    std::string name;
    /// It comes before its children. Only node 0 has none.
    std::uint32_t parent = no_parent;
    LocalTransform rest;
    /// Its name in VRM's humanoid, such as "leftUpperArm", or empty.
    std::string humanoid_name;
    /// The hit group that the user puts it in, or empty.
    std::string assigned_group;
};

/// An animated model. What the functions below return is in root space: metres, +Y up, facing +Z, with the
/// feet at the origin.
struct Character {
    /// From the file's space to root space.
    Affine placement;
    /// The last step of `placement`: the quarter turns and the shift that make it face +Z on the origin.
    Affine standing;
    std::vector<SkeletonNode> nodes;
    std::vector<SkinJoint> joints;
    std::vector<SkinVertex> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Their names are unique and never empty.
    std::vector<AnimationClip> clips;
    /// How many of them are the model's own. Those from other files come after.
    std::size_t own_clips = 0;
    /// In its file it rests on Z = 0 and reaches below Y = 0, as a body does that was made with Z up.
    bool stands_on_z = false;
    /// The names of the meshes and bones that were left out, such as weapons.
    std::vector<std::string> left_out;
};

/// One per node.
using LocalPose = std::vector<LocalTransform>;
/// Each node in root space.
using NodePose = std::vector<Affine>;

[[nodiscard]] std::vector<std::string> node_names(const Character& character);

[[nodiscard]] LocalPose rest_pose(const Character& character);
/// A time outside the clip gives its first or last pose.
[[nodiscard]] LocalPose sample(const Character& character, const AnimationClip& clip, double time_s);
[[nodiscard]] LocalPose blend(const LocalPose& from, const LocalPose& to, double share);
[[nodiscard]] NodePose place_nodes(const Character& character, const LocalPose& pose);

/// Where each vertex is.
[[nodiscard]] std::vector<Vec3> skin(const Character& character, const NodePose& pose);

/// The node that moves this vertex most.
[[nodiscard]] inline std::uint32_t main_node(const Character& character, std::uint32_t vertex) {
    return character.joints[character.vertices[vertex].joints[0]].node;
}

/// A node as a game hands it to the library, which is without shear.
[[nodiscard]] BoneTransform bone_transform(const Affine& posed, const Affine& rest);

}  // namespace hantei
