#pragma once

#include <cstdint>

namespace hantei {

/// What hides a target from an eye, from the weakest to the strongest.
enum class Cover : std::uint8_t {
    /// The eye may see the target.
    none,
    /// A sweep found it, and it holds only while the doors and props stay as they are.
    movable,
    /// A sweep found it in the level.
    level,
    /// One patch of mesh seals the shaft.
    patch,
    /// That patch ends short of the target's reach, so it hides even what is through a wall from the target.
    short_patch,
};

}  // namespace hantei
