#pragma once

#include <cstddef>

namespace hantei {

/// Writes the indexes below `count` in rising order of `key(index)`, and equals in their own order. No key
/// may be NaN. It takes quadratic time but never branches on a key, so for a handful it is quicker than a
/// sort.
template <typename Index, typename Key>
void rank_few(std::size_t count, Index* order, Key key) {
    for (std::size_t i = 0; i < count; ++i) {
        std::size_t rank = 0;
        for (std::size_t j = 0; j < count; ++j) {
            rank += j < i ? key(j) <= key(i) : key(j) < key(i);
        }
        order[rank] = static_cast<Index>(i);
    }
}

}  // namespace hantei
