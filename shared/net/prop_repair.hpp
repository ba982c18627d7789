#pragma once

#include "shared/wire/prop_batch.hpp"

namespace hantei {

/// Sends one peer the changes of props that it asks for: all of them when it joins, and later any that it has
/// lost. Each request is answered with the next few datagrams. If the peer gets no further for a timeout,
/// they start again from where it is.
class PropRepair {
public:
    /// `cursor` is where the peer's own copy ends.
    void ask(const PropCursor& cursor, Nanos timeout, Instant now) {
        const bool has_moved = cursor != asked_;
        const bool is_stuck = !has_moved && now - moved_at_ > timeout;
        if (is_stuck || cursor.generation != asked_.generation || cursor.serial < asked_.serial)
            next_ = cursor.serial;
        if (has_moved || is_stuck) moved_at_ = now;
        next_ = std::max(next_, cursor.serial);
        asked_ = cursor;
        is_due_ = true;
    }

    /// Answers the last request, once. `may_send` is asked before each datagram.
    void send(const Props& props, FunctionRef<bool()> may_send, FunctionRef<void(Payload&)> send) {
        if (!std::exchange(is_due_, false) || asked_.generation != props.cursor().generation) return;
        std::size_t batches = 0;
        // An upper bound on how many there are to send, so that few are paid for and not sent.
        const std::uint64_t unsent = props.cursor().serial - std::min(next_, props.cursor().serial);
        while (batches < std::min(unsent, max_batches) && may_send()) {
            ++batches;
        }
        next_ = for_each_batch(props, next_, batches, [&](const PropChanges& changes) {
            Payload payload = encode(changes);
            send(payload);
        });
    }

private:
    static constexpr std::uint64_t max_batches = 8;

    PropCursor asked_;
    Instant moved_at_;
    std::uint64_t next_ = 0;
    bool is_due_ = false;
};

}  // namespace hantei
