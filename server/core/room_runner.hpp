#pragma once

#include <functional>

#include "protocol/channel/lazy_ring.hpp"
#include "server/core/room.hpp"

namespace hantei {

/// Reads a steady clock. It only divides a shard's time among its matches, and decides no verdict.
using Stopwatch = std::function<Instant()>;

/// Runs a room in time slices. What arrives while the room has work left waits in its backlog, and is later
/// taken at the instant of its arrival. So a match that needs more than its share runs late, as if behind a
/// slow link, and judges as it would have on time.
class RoomRunner {
public:
    /// Decodes a payload from a session, and gives it to the room at that instant.
    using Deliver = FunctionRef<void(Slot slot, std::uint64_t session, Bytes payload, Instant at)>;

    /// What one call on the shard gives its runners.
    struct Turn {
        Instant now;
        /// Counts the shard's updates. A room gets one slice from one update to the next without waiting.
        std::uint64_t round;
        /// If it is empty, no slice ever ends.
        const Stopwatch& stopwatch;
        Deliver deliver;
        RoomOutput& out;
    };

    RoomRunner(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random, Instant now,
               AttackTimes& times);

    [[nodiscard]] Room& room() { return room_; }
    [[nodiscard]] const Room& room() const { return room_; }
    /// The room's own present, which is behind `now` while it has a backlog.
    [[nodiscard]] Instant present(Instant now) const { return backlog_.empty() ? now : backlog_[0].arrival; }
    /// Whether its slice ended before its work did, so that it needs `resume`.
    [[nodiscard]] bool is_behind() const { return is_behind_; }
    /// When the input arrived that it took last.
    [[nodiscard]] Instant last_arrival() const { return last_arrival_; }

    /// Prefetches what `receive` touches.
    void prefetch() const {
        room_.prefetch();
        hantei::prefetch(&is_behind_, sizeof(is_behind_));
    }
    /// Takes the payload now, or puts it in the backlog. Returns false, and drops it, if that is full.
    [[nodiscard]] bool receive(Slot slot, std::uint64_t session, Bytes payload, const Turn& turn);
    /// Gives the room a new slice, for its work, its timers and its backlog.
    void resume(const Turn& turn);

private:
    struct Waiting {
        Payload payload;
        Slot slot;
        std::uint64_t session;
        Instant arrival;
    };

    /// Calls `piece` until it returns false or the slice has ended.
    void run(const Turn& turn, FunctionRef<bool()> piece);

    Room room_;
    LazyRing<Waiting> backlog_;
    bool is_behind_ = false;
    Instant last_arrival_;
    /// When it last worked without a backlog.
    Instant worked_at_;
    /// How much of its slice it has used in this round.
    std::uint64_t round_ = 0;
    Nanos used_{};
};

}  // namespace hantei
