#pragma once

#include <algorithm>
#include <optional>

#include "shared/game/rules.hpp"
#include "shared/match/pace.hpp"

namespace hantei {

/// The furthest that a client's clock runs past the newest snapshot that it has. It then waits for the next.
[[nodiscard]] inline Duration max_clock_lead(const TimeRules& rules) {
    return Duration::ticks(rules.snapshot_interval()) + rules.tick_rate.duration(rules.max_stall);
}

/// The match's present: the newest closed tick, plus the time since it closed at the host's pace, up to
/// `max_stall`.
class MatchClock {
public:
    /// The rules must outlive the clock.
    explicit MatchClock(const TimeRules& rules) : rules_(rules) {}

    void close(Tick tick, Instant at, Pace pace) {
        const Duration passed = newest_ ? elapsed(at) : Duration{};
        late_ = newest_ ? passed - Duration::ticks(tick - *newest_) : Duration{};
        // A client slews its clock back by at least 5 %, so 4 % is what every client has made up by now.
        const Duration made_up{std::min(passed, Duration::ticks(1)).fractions / 25};
        lost_ =
            std::clamp(lost_ + late_ - made_up, Duration{}, rules_.tick_rate.duration(rules_.max_view_age));
        newest_ = tick;
        closed_at_ = at;
        pace_ = pace;
    }
    /// For when the ticks start over.
    void reset() {
        newest_.reset();
        lost_ = {};
    }
    /// For when the host has confirmed a stall. Its players' clocks have then waited for it.
    void limit_lost_time() { lost_ = std::min(lost_, max_clock_lead(rules_)); }

    [[nodiscard]] std::optional<Tick> newest() const { return newest_; }
    [[nodiscard]] Pace pace() const { return pace_; }
    /// The real time since the newest tick closed. It means nothing before the first.
    [[nodiscard]] Nanos silence(Instant at) const { return std::max(at - closed_at_, Nanos{0}); }
    /// False before the first tick, and while the host is stalled.
    [[nodiscard]] bool is_running(Instant at) const { return newest_ && elapsed(at) <= stall(); }
    /// Zero before the first tick.
    [[nodiscard]] MatchTime now(Instant at) const {
        return newest_ ? MatchTime::at(*newest_) + std::min(elapsed(at), stall()) : MatchTime{};
    }
    /// What `now` would be if the ticks that are missing were only delayed on their way here.
    [[nodiscard]] MatchTime free_running(Instant at) const {
        return newest_ ? MatchTime::at(*newest_) + elapsed(at) : MatchTime{};
    }
    /// How far honest clocks may be ahead of this one, because recent ticks came late and were not made up.
    [[nodiscard]] Duration lost_time() const { return lost_; }
    /// How much later the newest tick closed than the tick before it led one to expect.
    [[nodiscard]] Duration lateness() const { return late_; }
    /// The time that packets give clients to set their clocks by. Nothing while the host is stalled, nor on
    /// its first tick afterward, when nobody knows yet whether it will make up the ticks that it missed.
    [[nodiscard]] std::optional<MatchTime> stamp(Instant at) const {
        const bool is_sure = is_running(at) && late_ <= rules_.tick_rate.duration(rules_.max_future);
        return is_sure ? std::optional(now(at)) : std::nullopt;
    }

private:
    [[nodiscard]] Duration elapsed(Instant at) const {
        return rules_.tick_rate.duration(pace_.scale(silence(at)));
    }
    [[nodiscard]] Duration stall() const { return rules_.tick_rate.duration(rules_.max_stall); }

    const TimeRules& rules_;
    std::optional<Tick> newest_;
    Instant closed_at_;
    Pace pace_;
    Duration late_, lost_;
};

}  // namespace hantei
