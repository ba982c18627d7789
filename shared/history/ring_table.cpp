#include "shared/history/ring_table.hpp"

#include <bit>

namespace hantei {

RingTable::RingTable(std::size_t capacity)
    : capacity_(capacity), entries_(std::bit_ceil(2 * capacity)), mask_(entries_.size() - 1) {
    rings_.reserve(capacity);
}

bool RingTable::has_room(Tick oldest) const {
    return owners_ < capacity_ ||
           std::any_of(rings_.begin(), rings_.end(), [&](const Ring& ring) { return ring.newest < oldest; });
}

std::size_t RingTable::add(EntityId entity, Tick tick) {
    if (owners_ == rings_.size()) rings_.emplace_back();
    const auto free = std::find_if(rings_.begin(), rings_.end(),
                                   [](const Ring& ring) { return ring.entity == EntityId::none; });
    *free = {.entity = entity, .newest = tick};
    const auto ring = static_cast<std::uint32_t>(free - rings_.begin());
    entries_[position_of(entity)] = {entity, ring};
    ++owners_;
    return ring;
}

void RingTable::release_before(Tick oldest) {
    for (Ring& ring : rings_) {
        if (ring.entity == EntityId::none || ring.newest >= oldest) continue;
        forget(ring.entity);
        ring = {};
        --owners_;
    }
    while (!rings_.empty() && rings_.back().entity == EntityId::none) {
        rings_.pop_back();
    }
}

/// Backward-shift deletion: later entries move into the hole, so that no probe ends early.
void RingTable::forget(EntityId entity) {
    std::size_t hole = position_of(entity);
    for (std::size_t at = (hole + 1) & mask_; entries_[at].entity != EntityId::none; at = (at + 1) & mask_) {
        if (((at - home_of(entries_[at].entity)) & mask_) < ((at - hole) & mask_)) continue;
        entries_[hole] = entries_[at];
        hole = at;
    }
    entries_[hole] = {};
}

}  // namespace hantei
