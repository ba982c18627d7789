#pragma once

#include <array>
#include <optional>

#include "shared/history/time.hpp"
#include "shared/match/pace.hpp"

namespace hantei {

/// Measures the host's real tick rate. It follows a change within about half a second, and ignores a hitch, a
/// pause, and the burst of ticks that makes up for either.
class PaceMeter {
public:
    explicit PaceMeter(TickRate rate);

    /// Ticks must rise from one call to the next, unless `restart` is called between them.
    void add(Tick tick, Instant now);
    void restart() { start_.reset(); }
    [[nodiscard]] Pace pace() const { return pace_; }

private:
    struct Window {
        double match_s, real_s;

        [[nodiscard]] double ratio() const { return match_s / real_s; }
    };

    TickRate rate_;
    /// The tick and the instant at which the present window began.
    std::optional<std::pair<Tick, Instant>> start_;
    /// Newest first.
    std::array<Window, 8> windows_{};
    Pace pace_;
};

}  // namespace hantei
