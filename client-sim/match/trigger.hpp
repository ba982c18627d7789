#pragma once

#include "client-sim/report/report.hpp"

namespace hantei::sim {

/// Counts the shots that a weapon's rate of fire promises while its trigger is held, and reports those that
/// the library would not make. Times are the game's, which run at `--time-scale`.
class Trigger {
public:
    explicit Trigger(Report& report) : report_(report) {}

    /// The trigger is down in this frame, and has been since the last call unless `release` came between.
    /// `period` must be positive.
    void hold(Instant now, Nanos period) {
        period_ = period;
        if (!std::exchange(is_held_, true)) due_ = std::max(due_, now);
        for (; due_ <= now; due_ += period) {
            ++owed_;
            ++report_.shots_due;
        }
    }

    void release() {
        is_held_ = false;
        if (std::exchange(owed_, 0) >= 0) return;
        // The library's clock let the next shot go a moment before it was due by this one.
        ++report_.shots_due;
        due_ += period_;
    }

    /// Whether a shot is due and not yet made.
    [[nodiscard]] bool owes_shot() const { return owed_ > 0; }

    void fired() { --owed_; }

    /// The library made no shot, for this reason. The two keep time by different clocks, so a shot counts as
    /// not made only once the next one is due as well.
    void denied(const char* status) {
        for (; owed_ > 1; --owed_) {
            ++report_.shots_not_made[status];
        }
    }

private:
    Report& report_;
    bool is_held_ = false;
    /// When the next shot is due.
    Instant due_{};
    Nanos period_{};
    /// Shots that were due, less those that were made.
    int owed_ = 0;
};

}  // namespace hantei::sim
