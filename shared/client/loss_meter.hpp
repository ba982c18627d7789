#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace hantei {

/// Tells from the serials of the datagrams that arrive whether snapshots are worth repeating.
class LossMeter {
public:
    void add(std::uint16_t serial) {
        // One that was overtaken has been counted as lost, and is taken off again.
        const int ahead = newest_ ? static_cast<std::int16_t>(serial - *newest_) : 1;
        if (ahead == 0) return;
        if (ahead > 0 || ahead < -max_overtaken) newest_ = serial;
        lost_ = std::max(lost_ + (ahead < 0 ? -1 : std::min(ahead - 1, max_burst)), 0.0) * decay;
        count_ = (count_ + 1) * decay;
        is_lossy_ = lost_ > (is_lossy_ ? lossy_until : lossy_from) * count_;
    }
    [[nodiscard]] bool is_lossy() const { return is_lossy_; }

private:
    /// Shares of the datagrams. Below them, a loss seldom falls where a prediction needs it.
    static constexpr double lossy_from = 0.03, lossy_until = 0.015;
    /// The meter remembers about 256 datagrams.
    static constexpr double decay = 1 - 1.0 / 256;
    /// A repeat mends only a short gap, so a longer one counts for no more.
    static constexpr int max_burst = 4;

    /// A serial further behind than this is from another sender.
    static constexpr int max_overtaken = 256;

    std::optional<std::uint16_t> newest_;
    /// It begins as if some had arrived, so that one early loss decides nothing.
    double lost_ = 0, count_ = 64;
    bool is_lossy_ = false;
};

}  // namespace hantei
