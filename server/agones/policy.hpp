#pragma once

#include <cstdint>
#include <optional>

#include "base/core/instant.hpp"

namespace hantei {

enum class WhenEmpty : std::uint8_t { ready, shutdown };

/// Decides what to tell Agones. It has no I/O and no clock.
///
/// The allocator adds one to the `rooms` counter for each match that it sends here, so the counter is the
/// matches that run plus those that are on their way. It is only ever moved by a difference, since setting it
/// would undo an allocation made since it was read. Each round starts from a fresh reading, which also shows
/// whether a request took effect when its response was lost.
class AgonesPolicy {
public:
    enum class State : std::uint8_t { starting, ready, allocated, shutting_down, other };

    struct Rooms {
        std::int64_t count = 0, capacity = 0;
    };

    struct Reading {
        State state = State::starting;
        /// The `rooms` counter, or nothing if the game server has none.
        std::optional<Rooms> rooms;
        std::int64_t running = 0;
        /// How many matches have ended since the server started.
        std::uint64_t ended = 0;
        bool is_draining = false;
        /// Whether the fleet has labelled the game server `hantei-retiring`, so that allocations pass over
        /// it.
        bool is_retiring = false;
    };

    /// The calls to make to the sidecar, in the order of the members.
    struct Steps {
        enum class Move : std::uint8_t { none, ready, allocate, shut_down };

        std::optional<std::int64_t> capacity;
        std::int64_t count_diff = 0;
        Move move = Move::none;
    };

    /// `hold` is how long an allocation may take to become a match.
    AgonesPolicy(std::int64_t capacity, Nanos hold, WhenEmpty when_empty)
        : capacity_(capacity), hold_(hold), when_empty_(when_empty) {}

    [[nodiscard]] Steps decide(const Reading& reading, Instant now);
    /// Call it once the sidecar has accepted the last `count_diff`.
    void counted() {
        freed_ = 0;
        asked_at_count_.reset();
    }

private:
    [[nodiscard]] std::int64_t capacity_for(const Reading& reading, const Rooms& rooms) const;
    [[nodiscard]] std::int64_t count_diff(std::int64_t surplus, Instant now);
    [[nodiscard]] Steps::Move move(const Reading& reading, bool is_empty, Instant now);

    std::int64_t capacity_;
    Nanos hold_;
    WhenEmpty when_empty_;

    /// Stays true if the label is taken off, since the capacity that the fleet set is gone by then.
    bool is_retiring_ = false;
    std::uint64_t ended_ = 0;
    /// Rooms to subtract from the counter: their matches have ended, or never began.
    std::int64_t freed_ = 0;
    /// The counter as it was when `freed_` was to be subtracted. Set until the subtraction is confirmed.
    std::optional<std::int64_t> asked_at_count_;
    /// The minimum, since `waiting_since_`, of the rooms allocated to matches that have not begun. That many
    /// have waited the whole time, and are freed after `hold_`.
    std::int64_t least_waiting_ = 0;
    Instant waiting_since_;
    /// Whether the present allocation has had a match, or a room for one.
    bool was_used_ = false;
    Instant unallocated_at_ = Instant::max();
    /// The state in the last reading.
    State state_ = State::starting;
    Instant may_ask_ready_at_ = Instant::min();
};

}  // namespace hantei
