#pragma once

#include <optional>

#include "base/core/fixed_vector.hpp"
#include "shared/game/rules.hpp"

namespace hantei {

/// Follows a target offset from the caller's clock without ever running backward: it slews by at most 5 %,
/// and steps only forward, when it is over 100 ms behind.
class SlewedClock {
public:
    explicit SlewedClock(TickRate rate) : rate_(rate) {}

    /// `now` must not fall from one call to the next.
    MatchTime advance(Instant now, Duration target_offset);

private:
    TickRate rate_;
    std::optional<Duration> offset_;
    Instant advanced_at_;
};

/// Estimates the match's present, from the round trip that was quickest and so least uncertain.
class PresentEstimate {
public:
    explicit PresentEstimate(TickRate rate) : rate_(rate) {}

    /// The match's time was `stamp` when it sent a packet that came `now`.
    void add(MatchTime stamp, Nanos rtt, Instant now);
    /// How much of a round trip is taken to be the way down.
    [[nodiscard]] static Nanos one_way(Nanos rtt);
    /// From the caller's clock. Nothing before five samples.
    [[nodiscard]] std::optional<Duration> offset() const;
    /// Of the sample that `offset` trusts, so there must be one.
    [[nodiscard]] Nanos quickest_trip() const { return best_.front().rtt; }

private:
    struct Sample {
        Instant at;
        Nanos rtt;
        /// The true offset lies from this up to one round trip more.
        Duration least_offset;
    };

    TickRate rate_;
    int count_ = 0;
    /// Those that can still become the quickest: in rising order of both time and round trip.
    FixedVector<Sample, 32> best_;
};

/// Estimates the newest time that snapshots have brought, as the median over their recent arrivals.
class SnapshotEstimate {
public:
    explicit SnapshotEstimate(TickRate rate) : rate_(rate) {}

    void add(Tick tick, Instant now);
    /// From the caller's clock. Nothing before five snapshots.
    [[nodiscard]] std::optional<Duration> offset() const { return median_; }

private:
    TickRate rate_;
    Tick newest_{-1};
    FixedVector<Duration, 31> offsets_;
    std::optional<Duration> median_;
};

}  // namespace hantei
