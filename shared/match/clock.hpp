#pragma once

#include <algorithm>
#include <optional>

#include "shared/game/rules.hpp"

namespace hantei {

/// The match's present: the newest closed tick, plus the time since it closed, up to `max_stall`.
class MatchClock {
public:
    explicit MatchClock(const TimeRules& rules) : rate_(rules.tick_rate), max_stall_(rules.max_stall) {}

    void close(Tick tick, Instant at) {
        newest_ = tick;
        closed_at_ = at;
    }
    void reset() { newest_.reset(); }

    [[nodiscard]] std::optional<Tick> newest() const { return newest_; }
    /// When the newest tick closed, and how long ago. Neither means anything before the first.
    [[nodiscard]] Instant closed_at() const { return closed_at_; }
    [[nodiscard]] Nanos silence(Instant at) const { return std::max(at - closed_at_, Nanos{0}); }
    [[nodiscard]] bool is_running(Instant at) const { return newest_ && silence(at) <= max_stall_; }
    /// Zero before the first tick.
    [[nodiscard]] MatchTime now(Instant at) const {
        if (!newest_) return {};
        return MatchTime::at(*newest_) + rate_.duration(std::min(silence(at), max_stall_));
    }
    /// The time that packets give clients to set their clocks by. Nothing while the host is stalled.
    [[nodiscard]] std::optional<MatchTime> stamp(Instant at) const {
        return is_running(at) ? std::optional(now(at)) : std::nullopt;
    }

private:
    TickRate rate_;
    Nanos max_stall_;
    std::optional<Tick> newest_;
    Instant closed_at_;
};

}  // namespace hantei
