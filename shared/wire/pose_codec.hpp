#pragma once

#include "base/core/bit_stream.hpp"
#include "shared/rig/pose.hpp"

// One pose as bits, without its entity: lossless, and delta-coded against a baseline if there is one.
// docs/snapshots.md specifies the bits.

namespace hantei {

/// The most bytes that a pose of this many values takes, with its entity.
[[nodiscard]] constexpr std::size_t max_coded_bytes(std::size_t values) {
    return 56 + values * sizeof(std::int16_t);
}

/// The most bytes that `write_pose` touches beyond the writer's size.
inline constexpr std::size_t pose_scratch_bytes = 3 * max_coded_bytes(max_values_per_pose);

/// Both poses must be valid. `baseline` may be null.
void write_pose(BitWriter& out, const PoseView& pose, const PoseView* baseline, std::span<const Rig> rigs);

/// Returns whether the bits were a valid pose. If they were not, the reader is no longer sound.
bool read_pose(BitReader& in, EntityId entity, const PoseView* baseline, std::span<const Rig> rigs,
               Pose& pose);

}  // namespace hantei
