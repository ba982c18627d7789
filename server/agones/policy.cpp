#include "server/agones/policy.hpp"

#include <algorithm>
#include <utility>

namespace hantei {
namespace {

/// The sidecar answers a request for Ready before it has changed the state, and retries the change itself. A
/// second request could land after an allocation and undo it, so one is sent only after this long.
constexpr std::chrono::seconds ready_patience{5};

}  // namespace

AgonesPolicy::Steps AgonesPolicy::decide(const Reading& reading, Instant now) {
    // A changed count is taken to mean that the last subtraction was applied. If it was not, those rooms
    // expire after `hold_`; subtracting them twice would free another match's room.
    if (asked_at_count_ && reading.rooms && reading.rooms->count != *asked_at_count_) counted();
    freed_ += static_cast<std::int64_t>(reading.ended - std::exchange(ended_, reading.ended));
    is_retiring_ |= reading.is_retiring;
    Steps steps;
    std::int64_t count = 0;
    if (reading.rooms) {
        const std::int64_t capacity = capacity_for(reading, *reading.rooms);
        if (capacity != reading.rooms->capacity) steps.capacity = capacity;
        count = std::min(reading.rooms->count, capacity);
        steps.count_diff = count_diff(count - std::min(reading.running, capacity), now);
        if (steps.count_diff < 0) asked_at_count_ = reading.rooms->count;
    }
    // Uses the count before `count_diff`, so a server is treated as empty only once a reading confirms it.
    steps.move = move(reading, reading.running == 0 && count == 0, now);
    if (reading.state != std::exchange(state_, reading.state)) may_ask_ready_at_ = now;
    if (steps.move == Steps::Move::ready) {
        if (now < may_ask_ready_at_) {
            steps.move = Steps::Move::none;
        } else {
            may_ask_ready_at_ = now + ready_patience;
        }
    }
    return steps;
}

std::int64_t AgonesPolicy::capacity_for(const Reading& reading, const Rooms& rooms) const {
    if (reading.is_draining) return 0;
    // A Counter autoscaler adds up the free rooms of all game servers, even those that no allocation selects.
    if (is_retiring_) return std::min(std::max(rooms.count, reading.running), capacity_);
    // Keep the capacity that the fleet set, unless it is more than the server can hold.
    return std::min(rooms.capacity, capacity_);
}

std::int64_t AgonesPolicy::count_diff(std::int64_t surplus, Instant now) {
    freed_ = std::clamp<std::int64_t>(surplus, 0, freed_);
    const std::int64_t waiting = std::max<std::int64_t>(surplus, 0) - freed_;
    least_waiting_ = std::min(least_waiting_, waiting);
    if (least_waiting_ == 0 || now - waiting_since_ >= hold_) {
        freed_ += least_waiting_;
        least_waiting_ = waiting - least_waiting_;
        waiting_since_ = now;
    }
    // A negative surplus counts matches that began without an allocation. They are added to the counter.
    return surplus < 0 ? -surplus : -freed_;
}

AgonesPolicy::Steps::Move AgonesPolicy::move(const Reading& reading, bool is_empty, Instant now) {
    using Move = Steps::Move;
    if (reading.state != State::allocated) {
        was_used_ = false;
        unallocated_at_ = now;
        if (reading.state == State::starting) return reading.is_draining ? Move::none : Move::ready;
        if (reading.state != State::ready) return Move::none;
        // Agones may delete a Ready game server at any time, so one with matches allocates itself.
        if (!is_empty) return Move::allocate;
        return is_retiring_ ? Move::shut_down : Move::none;
    }
    unallocated_at_ = std::min(unallocated_at_, now);
    was_used_ |= !is_empty;
    if (!is_empty || reading.is_draining || !(was_used_ || now - unallocated_at_ >= hold_)) return Move::none;
    // Agones never takes its label off, so a retiring server would be Ready and yet never allocated.
    return when_empty_ == WhenEmpty::ready && !is_retiring_ ? Move::ready : Move::shut_down;
}

}  // namespace hantei
