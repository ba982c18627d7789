#pragma once

#include "tools/assets/character/rigged.hpp"
#include "tools/viewer/export/page_data.hpp"

namespace hantei::viewer {

/// The mesh, the rest pose and every clip, without the names of files, groups and materials. Clips get so
/// many frames a second, or fewer where they would pass about `budget_bytes`.
[[nodiscard]] RigPage collect(const RiggedCharacter& rigged, std::size_t budget_bytes,
                              double frames_per_second = 30);

}  // namespace hantei::viewer
