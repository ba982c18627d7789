#include "server/agones/policy.hpp"

#include <algorithm>
#include <utility>

namespace hantei {

AgonesPolicy::Steps AgonesPolicy::decide(const Reading& reading, Instant now) {
    // A changed count is taken to mean that the last subtraction was applied. If it was not, those rooms
    // expire after `hold_`; subtracting them twice would free another match's room.
    if (asked_at_count_ && reading.rooms && reading.rooms->count != *asked_at_count_) counted();
    freed_ += static_cast<std::int64_t>(reading.ended - std::exchange(ended_, reading.ended));
    Steps steps;
    std::int64_t count = 0;
    if (reading.rooms) {
        // Keep the capacity that the fleet set, unless it is more than the server can hold.
        const std::int64_t capacity = reading.is_draining ? 0 : std::min(reading.rooms->capacity, capacity_);
        if (capacity != reading.rooms->capacity) steps.capacity = capacity;
        count = std::min(reading.rooms->count, capacity);
        steps.count_diff = count_diff(count - std::min(reading.running, capacity), now);
        if (steps.count_diff < 0) asked_at_count_ = reading.rooms->count;
    }
    // Uses the count before `count_diff`, so a server is treated as empty only once a reading confirms it.
    steps.move = move(reading, reading.running == 0 && count == 0, now);
    return steps;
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
        // Agones may delete a Ready game server at any time, so one with matches allocates itself.
        return reading.state == State::ready && !is_empty ? Move::allocate : Move::none;
    }
    unallocated_at_ = std::min(unallocated_at_, now);
    was_used_ |= !is_empty;
    if (!is_empty || reading.is_draining || !(was_used_ || now - unallocated_at_ >= hold_)) return Move::none;
    return when_empty_ == WhenEmpty::ready ? Move::ready : Move::shut_down;
}

}  // namespace hantei
