#include <utility>

#include "protocol/channel/stream.hpp"

namespace hantei {
namespace {

/// When more rows than this wait for their groups, the oldest gives way.
constexpr std::size_t max_rows_held = 4 * max_parity_rows;

}  // namespace

StreamReceiver::StreamReceiver(std::uint32_t window)
    : window_(window), slots_(window + max_parity_group, no_slot) {
    payloads_.reserve(slots_.size());
    free_.reserve(slots_.size());
    rows_.reserve(max_rows_held);
}

StreamReceiver::Arrival StreamReceiver::receive(std::uint64_t sequence, Bytes payload) {
    if (sequence >= next_ + window_) return Arrival::dropped;
    if (sequence < next_ || find(sequence) != nullptr) {
        --repairs_;
        return Arrival::dropped;
    }
    const bool is_next = sequence == next_;
    if (!is_next || has_seen_parity_) keep(sequence, payload);
    const auto row = std::ranges::find_if(
        rows_, [&](const Row& held) { return sequence >= held.first && sequence < held.first + held.count; });
    if (row != rows_.end()) repair(row->first, row->count);
    if (!is_next) return Arrival::held;
    advance();
    return Arrival::in_order;
}

void StreamReceiver::receive(const Parity& parity) {
    has_seen_parity_ = true;
    const std::uint64_t end = parity.first + parity.count;
    const auto is_same = [&](const Row& held) {
        return held.first == parity.first && held.count == parity.count && held.sum.row == parity.row;
    };
    if (end <= next_ || end > next_ + window_ || std::ranges::any_of(rows_, is_same)) return;
    if (rows_.size() == max_rows_held) rows_.erase(rows_.begin());
    rows_.push_back({parity.first, parity.count, {parity.row, copy_payload(parity.bytes)}});
    repair(parity.first, parity.count);
}

void StreamReceiver::repair(std::uint64_t first, std::size_t count) {
    const auto is_of_group = [&](const Row& held) { return held.first == first && held.count == count; };
    FixedVector<std::size_t, max_parity_group> lost;
    for (std::size_t column = 0; column < count; ++column) {
        if (find(first + column) == nullptr) lost.push_back(column);
    }
    // A payload that was taken before any parity came was not kept, and the rows are of no use without it.
    if (!lost.empty() && first + lost.front() >= next_) {
        if (static_cast<std::size_t>(std::ranges::count_if(rows_, is_of_group)) < lost.size()) return;
        FixedVector<ParitySum, max_parity_rows> sums;
        for (const Row& held : rows_) {
            if (is_of_group(held) && sums.size() < lost.size()) sums.push_back(held.sum);
        }
        for (std::size_t column = 0; column < count; ++column) {
            const Payload* payload = find(first + column);
            for (std::size_t i = 0; payload != nullptr && i < sums.size(); ++i) {
                sums[i].add(column, *payload);
            }
        }
        rebuild(sums, lost);
        for (std::size_t i = 0; i < lost.size(); ++i) {
            keep(first + lost[i], sums[i].bytes);
            ++repairs_;
        }
    }
    std::erase_if(rows_, is_of_group);
}

const Payload* StreamReceiver::find(std::uint64_t sequence) const {
    if (sequence < kept_from_ || sequence >= end_) return nullptr;
    const Slot slot = slots_[sequence % slots_.size()];
    return slot == no_slot ? nullptr : &payloads_[slot].payload;
}

void StreamReceiver::keep(std::uint64_t sequence, Bytes payload) {
    if (free_.empty()) {
        free_.push_back(static_cast<Slot>(payloads_.size()));
        payloads_.emplace_back();
    }
    Held& kept = payloads_[free_.back()];
    kept.payload.assign(payload.data(), payload.size());
    kept.follows.reset();
    kept.is_taken = false;
    scanned_to_ = std::min(scanned_to_, sequence);
    slots_[sequence % slots_.size()] = free_.back();
    free_.pop_back();
    end_ = std::max(end_, sequence + 1);
}

void StreamReceiver::advance() {
    scanned_to_ = ++next_;
    for (; kept_from_ + (has_seen_parity_ ? max_parity_group : 0) < next_; ++kept_from_) {
        if (find(kept_from_) != nullptr)
            free_.push_back(std::exchange(slots_[kept_from_ % slots_.size()], no_slot));
    }
}

Bytes StreamReceiver::take_next() {
    while (const Payload* payload = find(next_)) {
        const bool was_taken = held(next_).is_taken;
        advance();
        if (!was_taken) return *payload;
    }
    return {};
}

Bytes StreamReceiver::peek_early(FunctionRef<std::uint16_t(Bytes)> follows) {
    for (; scanned_to_ < end_; ++scanned_to_) {
        if (find(scanned_to_) == nullptr || held(scanned_to_).is_taken) continue;
        Held& early = held(scanned_to_);
        if (!early.follows) early.follows = follows(early.payload);
        if (*early.follows == 0) continue;
        if (*early.follows > scanned_to_ - next_) return early.payload;
        const std::uint64_t needed = scanned_to_ - *early.follows;
        if (find(needed) != nullptr && held(needed).is_taken) return early.payload;
    }
    return {};
}

StreamAck StreamReceiver::ack() const {
    StreamAck ack{next_, {}, window_, repairs_};
    while (find(ack.next) != nullptr) {
        ++ack.next;
    }
    for (std::uint64_t bit = 0; bit < StreamAck::reach && ack.next + 1 + bit < end_; ++bit) {
        if (bit % 64 == 0) ack.later.push_back(0);
        if (find(ack.next + 1 + bit) != nullptr) ack.later.back() |= std::uint64_t{1} << bit % 64;
    }
    return ack;
}

void StreamReceiver::reset() {
    next_ = end_ = scanned_to_ = kept_from_ = repairs_ = 0;
    has_seen_parity_ = false;
    std::ranges::fill(slots_, no_slot);
    payloads_.clear();
    free_.clear();
    rows_.clear();
}

}  // namespace hantei
