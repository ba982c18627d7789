#pragma once

#include <array>
#include <string>

#include "shared/geometry/vector.hpp"
#include "tests/support/scratch_folder.hpp"

namespace hantei::test {

/// The hips, the spine and the head; then for the left and for the right, the arm's three and the leg's
/// three.
inline constexpr std::size_t figure_bones = 15;
using BoneNames = std::array<std::string, figure_bones>;

/// `limbs` are the upper arm, forearm, hand, thigh, shin and foot, with % where the side goes.
[[nodiscard]] BoneNames bone_names(const std::array<std::string, 3>& trunk,
                                   const std::array<std::string, 6>& limbs, const std::string& left,
                                   const std::string& right);

/// A person of tubes, 1.8 m tall in a T-pose, and the ways in which a file can hold it.
///
/// Clip n lasts a second. Half way, it has bent the left elbow forward by 90 degrees less 10 n, and swung the
/// legs.
struct Figure {
    BoneNames names =
        bone_names({"hips", "spine", "head"},
                   {"upperarm.%", "forearm.%", "hand.%", "thigh.%", "shin.%", "foot.%"}, "L", "R");
    int clips = 4;
    /// Each clip is its middle pose alone.
    bool zero_length_clips = false;
    bool named_clips = true;

    double units_per_m = 1;
    bool z_up = false;
    /// A root node undoes those two, as exporters write it.
    bool root_undoes = true;
    /// Quarter turns about the upright, and where the feet are.
    int turns = 0;
    Vec3 feet{0};

    /// The bones have this scale, which their positions and bind matrices undo.
    double bone_scale = 1;
    double weight_sum = 1;
    /// The node that holds the skinned mesh is moved and scaled, which glTF says to ignore.
    bool moved_mesh_node = false;
    /// No skin: each tube hangs from its bone.
    bool rigid = false;
    bool missing_texture = false;
    /// Rigid parts: "Hat" on the head, and "Torch" in the right hand.
    bool props = false;
};

/// Writes hero.gltf and hero.bin, and returns the path of the first.
std::string write_figure(const ScratchFolder& folder, const Figure& figure = {});

/// A skinned FBX file in centimetres with Z up: one triangle, 2 m tall, whose top follows the bone "top". Its
/// clip moves that bone 0.5 m along X in a second.
[[nodiscard]] std::string skinned_fbx();

}  // namespace hantei::test
