#pragma once

#include "tools/assets/fit/fit.hpp"

namespace hantei {

/// Where a fitted rig came from.
struct RigSource {
    /// As seen from the rig's own file.
    std::string model;
    std::vector<std::string> leave_out, keep;
};

/// A rig.toml, with comments for whoever edits it. Lengths are rounded to 0.1 mm.
[[nodiscard]] std::string rig_text(const FittedRig& fitted, const RigSource& source);

}  // namespace hantei
