#pragma once

#include <vector>

#include "shared/match/clock.hpp"
#include "shared/net/failure.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {

/// Turns a game server's calls into samples: it checks and gathers each tick's poses, keeps the host's clock,
/// and decides when a new epoch begins.
class PoseSource {
public:
    /// The game must outlive it.
    explicit PoseSource(const Game& game);

    [[nodiscard]] CallResult open_tick(Tick tick, Instant now);
    [[nodiscard]] CallResult add(const PoseView& pose);
    /// Returns all of the tick's samples, which are valid until the next tick opens.
    [[nodiscard]] Result<Samples, Failure> close_tick(Instant now);
    /// Begins an epoch above this one, and above its own.
    void begin_epoch_after(Epoch epoch);

    [[nodiscard]] Epoch epoch() const { return epoch_; }
    [[nodiscard]] const MatchClock& clock() const { return clock_; }

private:
    struct Seen {
        EntityId entity;
        Tick last;
    };

    /// Whether clients' clocks are now too far ahead, given that the tick that opens is `ticks` after the
    /// last.
    [[nodiscard]] bool has_lost_time(std::int64_t ticks, Instant now);

    const Game& game_;
    MatchClock clock_;
    Epoch epoch_{1};
    /// How far late ticks have put clients' clocks ahead, and since when that has been too far.
    Nanos lag_{};
    Instant lagging_since_;
    /// The tick that is open, or that closed last.
    Tick tick_{-1};
    bool is_open_ = false;
    std::vector<PoseHead> heads_;
    std::vector<std::int16_t> ends_;
    /// Every body that is still in the history, in rising order of entity.
    std::vector<Seen> seen_;
};

}  // namespace hantei
