#pragma once

#include <cstdint>

#include "base/core/instant.hpp"

namespace hantei {

/// Interrupt moderation for a socket. Waking a thread costs more than handling a datagram, so under load the
/// reader sleeps between reads and takes several at once. A quiet socket is read as soon as anything arrives.
class ReadModeration {
public:
    /// The longest that this keeps a datagram waiting.
    static constexpr std::chrono::microseconds interval{500};

    /// Call it when a read has emptied the socket. Returns when the next read should begin at the earliest.
    [[nodiscard]] Instant after_read(Instant began, std::uint64_t datagrams) {
        if (began - window_start_ >= window) {
            const std::uint64_t intervals = (began - window_start_) / interval;
            is_loaded_ = in_window_ >= intervals * least_per_interval;
            window_start_ = began;
            in_window_ = 0;
        }
        in_window_ += datagrams;
        return is_loaded_ ? began + interval : began;
    }

private:
    /// The load is counted over this long. With fewer datagrams than this, sleeping would add wake-ups.
    static constexpr Millis window{20};
    static constexpr std::uint64_t least_per_interval = 2;

    Instant window_start_;
    std::uint64_t in_window_ = 0;
    bool is_loaded_ = false;
};

}  // namespace hantei
