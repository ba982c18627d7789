#pragma once

#include <vector>

#include "shared/host/pace_meter.hpp"
#include "shared/match/clock.hpp"
#include "shared/net/failure.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {

/// Turns a game server's calls into samples: it checks and gathers each tick's poses, keeps the host's clock
/// and pace, and decides when a new epoch begins.
class PoseSource {
public:
    /// The game must outlive it. `seed` makes the generations of its props differ from another host's.
    explicit PoseSource(const Game& game, std::uint32_t seed = 0);

    [[nodiscard]] CallResult open_tick(Tick tick);
    [[nodiscard]] CallResult add(const PoseView& pose);
    [[nodiscard]] CallResult remove_prop(EntityId entity);
    /// Returns all of the tick's samples, which are valid until the next tick opens.
    [[nodiscard]] Result<Samples, Failure> close_tick(Instant now);
    /// Begins an epoch above this one, and above its own. No attack can be dated until its first tick has
    /// closed.
    void begin_epoch_after(Epoch epoch);

    /// The entity's pose so far in the open tick or, while none is open, in the one that closed last.
    [[nodiscard]] std::optional<PoseHead> pose_of(EntityId entity) const;
    /// The tick that is open, or that closed last.
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const Props& props() const { return props_; }
    [[nodiscard]] Epoch epoch() const { return epoch_; }
    [[nodiscard]] const MatchClock& clock() const { return clock_; }

private:
    struct Seen {
        EntityId entity;
        Tick last;
    };

    const Game& game_;
    MatchClock clock_;
    PaceMeter meter_;
    Epoch epoch_{1};
    /// The tick that is open, or that closed last.
    Tick tick_{-1};
    bool is_open_ = false;
    std::vector<PoseHead> heads_;
    std::vector<std::int16_t> ends_;
    /// Every body that is still in the history, in rising order of entity.
    std::vector<Seen> seen_;
    Props props_;
};

}  // namespace hantei
