#pragma once

#include <array>
#include <span>

#include "base/core/result.hpp"
#include "tools/assets/mesh.hpp"
#include "tools/assets/model/animation.hpp"

// A model file in one form, whatever its format. Every index in it is valid and every number is finite.

namespace hantei {

inline constexpr std::uint32_t no_parent = UINT32_MAX;

struct ModelNode {
    /// As the file spells it, or made up. Nodes may share a name.
    std::string name;
    /// It comes before its children. Only node 0 has none.
    std::uint32_t parent = no_parent;
    LocalTransform rest;
    /// `rest` as a matrix, with any shear that the file gives it.
    Affine matrix;
    /// False if `name` is made up.
    bool is_named = true;
    /// False if the file hides the node or one above it.
    bool is_visible = true;
    /// Its name in VRM's humanoid, such as "leftUpperArm", or empty.
    std::string humanoid_name;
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

    /// Keeps the four heaviest, as engines do.
    void add_weight(std::uint32_t joint, double weight);
    /// Makes the weights sum to 1. A vertex that has none follows joint 0.
    void normalise_weights();
    /// Linear blend skinning. `matrices` has each joint's `node_in_root.after(inverse_bind)`.
    [[nodiscard]] Vec3 skinned(std::span<const Affine> matrices) const;
};

/// Triangles of one material.
struct ModelMesh {
    /// As the file names the mesh itself, which may be empty.
    std::string name;
    std::string material;
    std::vector<SkinVertex> vertices;
    /// Anticlockwise as seen from the front.
    std::vector<std::array<std::uint32_t, 3>> triangles;
    /// Empty for a rigid mesh. Otherwise the joints alone place the vertices, and the mesh's node plays no
    /// part.
    std::vector<SkinJoint> joints;
};

/// A mesh that a node holds.
struct MeshInstance {
    std::uint32_t node = 0, mesh = 0;
    /// Applied to the vertices first: a glTF instance's transform, or FBX's geometric transform.
    Affine offset;
};

struct Model {
    std::vector<ModelNode> nodes;
    std::vector<ModelMesh> meshes;
    /// In order of node.
    std::vector<MeshInstance> instances;
    /// Names may be empty or shared.
    std::vector<AnimationClip> clips;
    /// The file's unit and axes. Only FBX states them: glTF is in metres with Y up, and others are taken to
    /// be.
    double metres_per_unit = 1;
    Basis upright;
};

/// Which parts of a file the caller needs. A reader may leave the others out.
enum class ModelParts : std::uint8_t { meshes, clips, all };

/// Reads OBJ, glTF, GLB, VRM or FBX by the path's extension, and BVH if only clips are needed. An error
/// begins with the path.
[[nodiscard]] Result<Model> load_model(const std::string& path, ModelParts parts);

/// Whether the path's extension is that of glTF, FBX or BVH.
[[nodiscard]] bool may_hold_clips(const std::string& path);

/// From the file's space to metres with +Y up. What is given overrides what the file says.
[[nodiscard]] Affine upright_in_metres(const Model& model, std::optional<double> metres_per_unit = {},
                                       std::optional<UpAxis> up = {});

/// The name that an artist knows an instance by: its node's, or else its mesh's, or else that of the node's
/// parent, since optimisers move a mesh to an unnamed node below its own.
[[nodiscard]] const std::string& name_of(const Model& model, const MeshInstance& instance);

}  // namespace hantei
