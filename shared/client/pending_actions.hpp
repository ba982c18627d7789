#pragma once

#include "shared/wire/codec.hpp"

namespace hantei {

/// A client's actions that the match has not acknowledged, and which of them each packet repeats.
class PendingActions {
public:
    [[nodiscard]] bool empty() const { return actions_.empty(); }
    [[nodiscard]] bool full() const { return actions_.full(); }
    /// Steers leave a quarter of the room free, so that a player who holds a beam can still attack and let
    /// go.
    [[nodiscard]] bool has_room_for_steer() const { return 4 * actions_.size() < 3 * max_pending_attacks; }
    /// There must be room.
    void add(const PlayerAction& action) {
        actions_.push_back(action);
        sent_at_.push_back(std::nullopt);
    }
    /// The first that has never been sent and passes `test`, or null.
    [[nodiscard]] PlayerAction* find_unsent(FunctionRef<bool(const PlayerAction&)> test);
    /// Forgets those below this number.
    void acknowledge(AttackNumber next);
    void clear() {
        actions_.clear();
        sent_at_.clear();
    }

    /// Calls `send` for each packet that is to leave now, and at least once. Usually one holds all of them.
    /// If it cannot, as for a fast weapon at a high ping, the newest go, and the older ones only once the
    /// oldest has been unanswered for `timeout`. Otherwise no more than one packet of them could arrive in a
    /// round trip.
    void for_each_packet(Instant now, Nanos timeout,
                         FunctionRef<void(std::span<const PlayerAction>, bool is_last)> send);

private:
    /// Both oldest first. An action's time is that of its first sending, or of the last resending of them
    /// all.
    FixedVector<PlayerAction, max_pending_attacks> actions_;
    FixedVector<std::optional<Instant>, max_pending_attacks> sent_at_;
};

}  // namespace hantei
