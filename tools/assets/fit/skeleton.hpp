#pragma once

#include "tools/assets/character/character.hpp"

namespace hantei {

/// The index in `bones` of the named node's nearest ancestor among them, or `no_bone`.
[[nodiscard]] std::uint8_t nearest_ancestor(const std::string& name, std::span<const RigBone> bones,
                                            const Character& character);

/// The bones with their parents set, in the order of `earlier` and then in their own. A bone moves only to
/// come before the first that it carries.
[[nodiscard]] std::vector<RigBone> linked_bones(std::vector<RigBone> bones, std::span<const RigBone> earlier,
                                                const Character& character);

/// Whether any bone that both lists have is at another index in the second.
[[nodiscard]] bool is_renumbered(std::span<const RigBone> earlier, std::span<const RigBone> later);

}  // namespace hantei
