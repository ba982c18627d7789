#pragma once

#include <set>

#include "tools/assets/fit/toml_tree.hpp"

// A rig file holds a checksum of each value and comment that the fit wrote. So the next fit can do a
// three-way merge: what still has its checksum is the fit's to replace, and the rest is the user's.

namespace hantei {

using Checksums = std::set<std::string>;

/// Of a rig as the fit wrote it.
[[nodiscard]] Checksums checksums_of(const TomlTree& rig);

struct MergedRig {
    TomlTree rig;
    /// The user's changes that it holds, such as "head.radius_m" or "left_hand (removed)".
    std::vector<std::string> edits;
    /// The bones that its parts follow, and those that the user added to the skeleton.
    std::vector<std::string> bones;
};

/// The `fresh` rig with all that the user changed, added or removed in the `earlier` one, comments included.
/// The values in the tables model, fit and skeleton are always the fresh ones.
[[nodiscard]] MergedRig keep_hand_edits(const TomlTree& earlier, const Checksums& written,
                                        const TomlTree& fresh);

}  // namespace hantei
