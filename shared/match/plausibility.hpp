#pragma once

#include "shared/judge/reason.hpp"
#include "shared/rig/pose.hpp"

// What a standalone match asks of poses that come from players. An owner can still cheat within these limits.

// The poses must have the form `ends`.

namespace hantei {

/// Whether the rig can take this shape: its scale, the lengths of its bones, and their reach.
[[nodiscard]] Result<void, Reason> check_shape(const PoseView& pose, const Rig& rig);

/// Whether a body can get from one pose to the other in the time. `rig` is that of the second.
[[nodiscard]] Result<void, Reason> check_motion(const PoseView& from, const PoseView& to, double seconds,
                                                const Rig& rig);

}  // namespace hantei
