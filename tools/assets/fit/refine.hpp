#pragma once

#include "base/core/function_ref.hpp"
#include "tools/assets/fit/silhouette.hpp"

namespace hantei {

/// Moves the ends and the radius of one capsule at a time, so that together they cover the silhouettes and
/// little else, and each stays on its own parts. There may be up to 64. `progress` gets the share that is
/// done.
void refine(std::vector<DraftCapsule>& capsules, const std::vector<Silhouette>& images, double size_m,
            FunctionRef<void(double)> progress);

}  // namespace hantei
