#pragma once

#include "tools/replay/selector.hpp"

namespace hantei {

struct Excerpt {
    AttackId id;
    /// The attack's verdict depends on others that were live, so all that came before it was kept.
    bool is_from_start = false;
};

/// Writes a recording of one attack, with the poses from a history's length before it to half a second after
/// its verdict, that replays to the same verdict. It replaces whatever `output` holds. One that is larger
/// than `max_buffered_bytes`, as that of a mine can be, is made twice, the second time straight into the
/// file.
[[nodiscard]] Result<Excerpt> cut_excerpt(const std::string& input, const Selector& attack,
                                          const std::string& output,
                                          std::size_t max_buffered_bytes = 32 << 20);

}  // namespace hantei
