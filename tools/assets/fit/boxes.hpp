#pragma once

#include "tools/assets/character/rigged.hpp"
#include "tools/assets/fit/box_shape.hpp"
#include "tools/assets/rig_file.hpp"

// Boxes that follow a bone, for what a character holds or wears and that is no part of its body: a shield.

namespace hantei {

/// What one `BoxRule` names.
struct BoxMesh {
    BoxRule rule;
    /// It has the body's nodes, so it is skinned with the body's poses. Its own placement means nothing.
    Character mesh;
};

/// Reads the mesh of each rule: those meshes that match its pattern, or else all that follows the bones that
/// match it. An error begins with the model's path.
[[nodiscard]] Result<std::vector<BoxMesh>> read_box_meshes(const std::string& model,
                                                           const CharacterOptions& options,
                                                           const std::vector<BoxRule>& rules);

/// The axis-aligned box around the mesh, in root space, while the body is at rest.
[[nodiscard]] AlignedBox bounds_at_rest(const BoxMesh& box, const Character& body);

struct FittedBox {
    BoxRule rule;
    std::string bone;
    /// In the bone's space.
    BoxShape shape;
    /// `bounds_at_rest` of its mesh.
    AlignedBox mesh_bounds{};
};

/// The box follows the bone that carries most of the mesh.
[[nodiscard]] FittedBox fit_box(const BoxMesh& box, const Character& body);

/// Each of the rig's boxes in root space, placed by the same `ends_from_bones` that a game calls.
[[nodiscard]] std::vector<OrientedBox> posed_boxes(const RiggedCharacter& rigged, const NodePose& pose);

}  // namespace hantei
