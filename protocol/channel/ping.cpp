#include "protocol/channel/ping.hpp"

#include <algorithm>

namespace hantei {
namespace {

using Micros = std::chrono::microseconds;

/// A longer round trip is an outage or a lie, and says nothing of the link.
constexpr Nanos max_round_trip = std::chrono::seconds(10);
constexpr Nanos first_timeout = Millis(200);

std::uint32_t wrapped_us(Nanos span) {
    return static_cast<std::uint32_t>(std::chrono::duration_cast<Micros>(span).count());
}

}  // namespace

Ping RoundTrip::stamp(Instant now) const {
    const std::uint32_t sent_us = std::max(wrapped_us(now.time_since_epoch()), 1U);
    if (peer_sent_us_ == 0 || now - heard_at_ > max_round_trip) return {sent_us};
    return {sent_us, peer_sent_us_, wrapped_us(now - heard_at_)};
}

std::optional<Nanos> RoundTrip::receive(const Ping& ping, Instant now) {
    // The packet that arrived last is echoed, even if it was overtaken: attacks take the slow trips too.
    peer_sent_us_ = ping.sent_us;
    heard_at_ = now;
    if (ping.echo_us == 0) return std::nullopt;
    const Micros since(wrapped_us(now.time_since_epoch()) - ping.echo_us);
    // Two clocks at slightly different rates can make the hold look longer than the whole trip.
    const Nanos sample = std::max<Nanos>(since - Micros(ping.held_us), Nanos{0});
    if (sample > max_round_trip) return std::nullopt;

    newest_ = sample;
    // The estimator of RFC 6298.
    if (smoothed_) {
        deviation_ += (std::chrono::abs(sample - *smoothed_) - deviation_) / 4;
        *smoothed_ += (sample - *smoothed_) / 8;
    } else {
        deviation_ = sample / 2;
        smoothed_ = sample;
    }
    return sample;
}

Nanos RoundTrip::timeout() const {
    return smoothed_ ? *smoothed_ + 4 * deviation_ : first_timeout;
}

}  // namespace hantei
