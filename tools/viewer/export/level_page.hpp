#pragma once

#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// Where to stand a body of this height for scale: on the lowest floor with headroom, near the level's
/// middle. Failing that, at the middle of the level's underside.
[[nodiscard]] Vec3 standing_place(const Level& level, double height_m);

}  // namespace hantei::viewer
