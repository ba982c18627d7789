#pragma once

#include <cstddef>
#include <cstdint>

namespace hantei {

struct HistoryShape {
    /// How many ticks of samples are kept. Each body has a ring buffer of this length: its ring.
    std::size_t ticks = 0;
    /// How many entities have a ring at once. One that leaves keeps its ring until its last sample is gone.
    std::size_t bodies = 0;
    /// Clients are sent the ticks that are multiples of this.
    std::int64_t snapshot_interval = 1;
    /// How many props there can be, and how many changes of them within `ticks`.
    std::size_t props = 0, prop_changes = 0;
    /// Whether only snapshot ticks can have samples, as in a client. The others then take no room for any.
    bool is_snapshots_only = false;
};

}  // namespace hantei
