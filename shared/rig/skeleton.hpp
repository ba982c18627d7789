#pragma once

#include "shared/rig/bones.hpp"

// Poses in the forms of `PoseForm`, and the game's precision. docs/protocol.md gives the same arithmetic for
// other implementations.

namespace hantei {

/// Sets the steps in which the rig's poses are quantised, so that no end lies further than this from where
/// the game gave it, at scale 1. Zero gives the finest steps.
void set_precision(Rig& rig, double precision_m);

/// Rounds a pose's capsule ends to the rig's precision, which makes them cheaper to send. It must have the
/// form `ends`.
void round_ends(Pose& pose, const Rig& rig);

/// Gives the form `rest` to a pose.
void set_at_rest(Pose& pose, const Rig& rig);

/// Replaces the ends of a pose by the bones that they came from, which are in root space before the scale.
/// The ends stay, rounded, if the bones are too many for a datagram or too far from rest to keep the
/// precision.
void set_bones(Pose& pose, const Rig& rig, std::span<const BoneTransform> bones);

/// The pose in the form that is judged.
[[nodiscard]] Pose with_ends(const PoseView& pose, const Rig& rig);

/// The unit of a bone's offset, in metres.
[[nodiscard]] double offset_step_m(const Rig& rig);

/// How far from a point in root space the rig's capsules, and its boxes that follow a bone, can get by turns
/// alone. Each bone's offset can add its own length.
[[nodiscard]] double reach_by_turns_m(const Rig& rig, const Vec3& from);

/// Fills `bones`, one for each of the rig's, in root space before the scale. The form must not be `ends`.
void place_bones(const PoseView& pose, const Rig& rig, std::span<BoneTransform> bones);

/// Interpolates the bones of two poses that have the same rig and the same form, which is not `ends`.
/// Everything else is the first's.
[[nodiscard]] Pose blend_bones(const PoseView& from, const PoseView& to, double fraction, const Rig& rig);

/// Keeps the parts that are off where an earlier pose of the same rig had them. A game may tuck a severed
/// limb away, and a view just before the cut must not blend the limb toward that place.
void hold_parts_off(Pose& pose, const PoseView& before, const Rig& rig);

}  // namespace hantei
