#pragma once

#include "tools/assets/animated_model.hpp"

namespace hantei {

/// The `ClipImporter` for glTF, GLB, VRM and FBX files. The model is placed and scaled to match the rig.
[[nodiscard]] Result<std::unique_ptr<AnimatedModel>> import_clips(const RigFile& rig);

}  // namespace hantei
