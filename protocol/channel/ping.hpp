#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/core/instant.hpp"

namespace hantei {

/// Rides on every packet, so that each end measures the round trip on its own clock. Times are microseconds
/// that wrap at 2^32, and zero is none.
struct Ping {
    std::uint32_t sent_us = 0;
    /// The newest `sent_us` that has come from the other end, and how long ago it came.
    std::uint32_t echo_us = 0;
    std::uint32_t held_us = 0;
};

/// One end's view of the round trip.
class RoundTrip {
public:
    /// For a packet that leaves now.
    [[nodiscard]] Ping stamp(Instant now) const;
    /// Returns the round trip that the packet measures, if it does.
    std::optional<Nanos> receive(const Ping& ping, Instant now);

    /// Zero until measured.
    [[nodiscard]] Nanos smoothed() const { return smoothed_.value_or(Nanos{0}); }
    /// The smoothed value, or after a spike the mean of that and the newest sample. A spike would be over
    /// before the smoothed value alone had followed it.
    [[nodiscard]] Nanos conservative() const {
        return smoothed() + std::max(newest_ - smoothed(), Nanos{0}) / 2;
    }
    /// How long to wait for an answer that the other end sends at once.
    [[nodiscard]] Nanos timeout() const;

private:
    std::optional<Nanos> smoothed_;
    Nanos deviation_{0}, newest_{0};
    std::uint32_t peer_sent_us_ = 0;
    Instant heard_at_;
};

}  // namespace hantei
