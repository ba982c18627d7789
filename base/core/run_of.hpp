#pragma once

#include <algorithm>
#include <utility>

namespace hantei {

/// The first and the end of the items with this key, in a range sorted by it. `std::ranges::equal_range` does
/// not compile with Clang 14 and libstdc++ 12.
[[nodiscard]] auto run_of(auto& sorted, const auto& key, auto key_of) {
    return std::pair(std::ranges::lower_bound(sorted, key, {}, key_of),
                     std::ranges::upper_bound(sorted, key, {}, key_of));
}

}  // namespace hantei
