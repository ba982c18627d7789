#pragma once

#include <hwy/cache_control.h>

#include <atomic>
#include <cstddef>

namespace hantei {

/// Starts to load the cache lines of these bytes, which need not be in use. A shard has many matches, so one
/// match's state has left the cache by its next datagram, and would otherwise be missed a line at a time.
inline void prefetch(const void* start, std::size_t bytes) {
    constexpr std::size_t line_bytes = 64;
    const auto* first = static_cast<const std::byte*>(start);
    for (std::size_t at = 0; at < bytes; at += line_bytes) {
        hwy::Prefetch(first + at);
    }
    hwy::Prefetch(first + bytes - 1);
    // It emits nothing. Without it GCC drops any call that does nothing but prefetch.
    std::atomic_signal_fence(std::memory_order_seq_cst);
}

}  // namespace hantei
