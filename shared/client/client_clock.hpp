#pragma once

#include <optional>

#include "base/core/fixed_vector.hpp"
#include "shared/match/clock.hpp"

// A client's estimates of match time. Each is an offset from its local time, which is its own clock run at
// the host's pace.

namespace hantei {

/// Follows a target offset without jumps, as far as it can.
class SlewedOffset {
public:
    /// A gentle one never slews by more than 5 %, and steps back only for what must be a jump of the game's
    /// clock.
    SlewedOffset(TickRate rate, bool is_gentle) : rate_(rate), is_gentle_(is_gentle) {}

    /// Returns `local` plus the offset. `local` must not fall from one call to the next.
    MatchTime advance(MatchTime local, Duration target);
    void restart() { offset_.reset(); }

private:
    TickRate rate_;
    bool is_gentle_;
    std::optional<Duration> offset_;
    MatchTime advanced_at_;
};

/// Estimates the match's present by Cristian's algorithm, from the recent exchange whose round trip was
/// quickest.
class PresentEstimate {
public:
    explicit PresentEstimate(TickRate rate) : rate_(rate) {}

    /// The match's time was `stamp` when it sent a packet that came at `local`.
    void add(MatchTime stamp, Duration rtt, MatchTime local);
    /// How much of a round trip is taken to be the way from the match to the client.
    [[nodiscard]] Duration one_way(Duration rtt) const;
    /// Nothing before five exchanges.
    [[nodiscard]] std::optional<Duration> offset() const;
    /// The round trip of the exchange that `offset` goes by.
    [[nodiscard]] Duration quickest_trip() const { return best_.rtt; }
    /// The least that the true offset can be.
    [[nodiscard]] Duration least_offset() const { return best_.least_offset; }

private:
    struct Exchange {
        MatchTime local;
        Duration rtt;
        /// The true offset lies from this up to one round trip more.
        Duration least_offset;
    };

    TickRate rate_;
    int count_ = 0;
    Exchange best_;
};

/// Estimates the newest time that snapshots have brought, as the median over their recent arrivals.
class SnapshotEstimate {
public:
    explicit SnapshotEstimate(TickRate rate) : rate_(rate) {}

    void add(Tick tick, MatchTime local);
    /// Nothing before five snapshots.
    [[nodiscard]] std::optional<Duration> offset() const { return median_; }

private:
    TickRate rate_;
    Tick newest_{-1};
    MatchTime newest_at_;
    FixedVector<Duration, 31> offsets_;
    std::optional<Duration> median_;
};

/// The times of one frame. None of them falls from one frame to the next.
struct FrameTimes {
    /// The time to draw. It waits at the newest snapshot.
    MatchTime view;
    /// The match's present, once the client has synchronised. It waits a little past the newest snapshot.
    std::optional<MatchTime> clock;
};

/// All of a client's clocks, for one run of the host's ticks.
class ClientClocks {
public:
    /// The rules must outlive it.
    ClientClocks(const TimeRules& rules, Instant now);

    void add_snapshot(Tick tick, Pace pace, Instant now);
    void add_stamp(MatchTime stamp, Nanos rtt, Instant now) {
        present_.add(stamp, duration(rtt), local(now));
    }

    /// `now` must not fall from one call to the next. Nothing until enough snapshots have come.
    [[nodiscard]] std::optional<FrameTimes> begin_frame(Instant now);
    /// After `begin_frame`: moves this frame's view on, as far as its clock. The view then waits there until
    /// it is due.
    [[nodiscard]] FrameTimes skip_to(MatchTime view) {
        FrameTimes& frame = frame_.value();
        frame.view = std::min(view, frame.clock.value_or(view));
        return frame;
    }
    /// Standalone: the date of this frame's poses, late enough that they reach the server before their ticks
    /// close.
    [[nodiscard]] std::optional<MatchTime> date_poses(Nanos rtt, Instant now);
    /// True once, after snapshots have shown that a long gap between two frames was no real time.
    [[nodiscard]] bool take_forward_jump();

    [[nodiscard]] bool is_synchronised() const { return present_.offset().has_value(); }
    /// The match time that passes in this much real time.
    [[nodiscard]] Duration duration(Nanos real) const {
        return rules_->tick_rate.duration(pace_.scale(real));
    }

private:
    /// A gap between two frames that was long enough to be a jump of the game's clock.
    struct Gap {
        Instant at;
        Duration length;
        /// The snapshots' offset before it.
        Duration offset;
        bool is_reported = false;
    };

    [[nodiscard]] MatchTime local(Instant now) const;

    const TimeRules* rules_;
    Pace pace_;
    /// The local time, in nanoseconds, was `local_` at the instant `local_at_`.
    Nanos local_{};
    Instant local_at_;
    Tick newest_{-1};
    PresentEstimate present_;
    SnapshotEstimate snapshots_;
    SlewedOffset clock_, view_, poses_;
    std::optional<FrameTimes> frame_;
    Instant frame_at_;
    /// The snapshots' offset in the last frame.
    Duration frame_offset_;
    std::optional<Gap> gap_;
};

}  // namespace hantei
