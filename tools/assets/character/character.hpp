#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "shared/rig/bones.hpp"
#include "tools/assets/affine.hpp"

namespace hantei {

/// A node's place under its parent, in the file's units.
struct LocalTransform {
    Vec3 position{0};
    Quat rotation;
    Vec3 scale{1};
};

inline constexpr std::uint32_t no_parent = UINT32_MAX;

/// Any node of the model's tree, whether or not it moves a vertex.
struct SkeletonNode {
    /// Unique and never empty.
    std::string name;
    /// It comes before its children. Only node 0 has none.
    std::uint32_t parent = no_parent;
    LocalTransform rest;
};

/// How a node moves the vertices of one mesh: to `node_in_root.after(inverse_bind)` of where they are stored.
struct SkinJoint {
    std::uint32_t node = 0;
    Affine inverse_bind;
};

struct SkinVertex {
    /// In its mesh's own space.
    Vec3 position{0};
    /// Indices into the joints, heaviest first. The weights sum to 1. A rigid part has one joint.
    std::array<std::uint32_t, 4> joints{};
    std::array<double, 4> weights{};
};

template <typename Value>
struct Keyframe {
    double time_s;
    Value value;
};

/// The keys of one node, in order of time. Where a list is empty, the node stays as at rest.
struct Track {
    std::uint32_t node = 0;
    std::vector<Keyframe<Vec3>> positions, scales;
    std::vector<Keyframe<Quat>> rotations;
};

struct CharacterClip {
    /// Never empty.
    std::string name;
    /// Zero for a clip that is a single pose.
    double length_s = 0;
    std::vector<Track> tracks;
};

/// An animated model. What the functions below return is in root space: metres, +Y up, facing +Z, with the
/// feet at the origin.
struct Character {
    /// From the file's space to root space.
    Affine placement;
    std::vector<SkeletonNode> nodes;
    std::vector<SkinJoint> joints;
    std::vector<SkinVertex> vertices;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    std::vector<CharacterClip> clips;
    /// The names of the meshes that were left out, such as weapons.
    std::vector<std::string> left_out;
};

/// One per node.
using LocalPose = std::vector<LocalTransform>;
/// Each node in root space.
using NodePose = std::vector<Affine>;

[[nodiscard]] LocalPose rest_pose(const Character& character);
/// A time outside the clip gives its first or last pose.
[[nodiscard]] LocalPose sample(const Character& character, const CharacterClip& clip, double time_s);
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
