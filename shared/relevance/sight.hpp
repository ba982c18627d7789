#pragma once

#include "shared/relevance/cover.hpp"
#include "shared/relevance/occluders.hpp"

namespace hantei {

enum class CoverSearch : std::uint8_t { patches_only, with_sweeps };

/// Tries to prove that no place in the eye's reach can see any place in the target's.
///
/// First it looks for one patch of mesh that seals the shaft between them. Failing that, it sweeps a plane
/// through the shaft from top to bottom and looks for a barrier in each slice, which any walls that touch can
/// form together. Each slice lies just past the next corner of the last barrier, so that no window is stepped
/// over. If either takes too long, there is no cover.
[[nodiscard]] Cover find_cover(const Occluders& occluders, MovableBoxes boxes, const Reach& eye,
                               const Reach& target, CoverSearch search = CoverSearch::with_sweeps);

/// The point `distance_m` along the unit `direction`, or as far as walls allow.
[[nodiscard]] Vec3 moved(const Occluders& occluders, const Vec3& from, const Vec3& direction,
                         double distance_m);

}  // namespace hantei
