#include "protocol/channel/stream.hpp"

namespace hantei {
namespace {

/// Allows for the receiver's delay in answering, and for a little reordering.
constexpr Nanos resend_margin = Millis(5);

}  // namespace

StreamSender::StreamSender(std::size_t capacity) : capacity_(capacity) {
    entries_.reserve(capacity);
}

void StreamSender::push(Bytes payload) {
    if (begin_ == end_) origin_ = end_;
    if ((end_ - origin_) % capacity_ == entries_.size()) entries_.emplace_back();
    Entry& added = entry(end_++);
    added.payload.assign(payload.data(), payload.size());
    added.acknowledged = false;
}

void StreamSender::acknowledge(const StreamAck& ack) {
    if (ack.next > unsent_) return;
    begin_ = std::max(begin_, ack.next);
    for (std::uint64_t sequence = ack.next + 1, bits = ack.later; bits != 0; ++sequence, bits >>= 1) {
        if ((bits & 1) == 0 || sequence < begin_ || sequence >= unsent_) continue;
        entry(sequence).acknowledged = true;
        overtaken_below_ = std::max(overtaken_below_, sequence);
    }
}

void StreamSender::flush(Instant now, Nanos rtt, Nanos timeout, FunctionRef<void(Bytes)> send) {
    const auto send_entry = [&](Entry& due) {
        due.sent_at = now;
        send(due.payload);
    };
    // The receiver would drop what lies further beyond a hole.
    const std::uint64_t resend_end = std::min(unsent_, begin_ + StreamReceiver::window);
    for (std::uint64_t sequence = begin_; sequence < resend_end; ++sequence) {
        Entry& sent = entry(sequence);
        const Nanos patience = (sequence < overtaken_below_ ? rtt : timeout) + resend_margin;
        if (!sent.acknowledged && now - sent.sent_at >= patience) send_entry(sent);
    }
    while (unsent_ < end_) {
        send_entry(entry(unsent_++));
    }
}

void StreamSender::reset() {
    entries_.clear();
    begin_ = unsent_ = end_ = overtaken_below_ = 0;
}

StreamReceiver::Arrival StreamReceiver::receive(std::uint64_t sequence, Bytes payload) {
    if (sequence == next_) {
        ++next_;
        return Arrival::in_order;
    }
    if (sequence < next_ || sequence - next_ > window) return Arrival::dropped;
    Held* place = nullptr;
    for (Held& held : held_) {
        if (held.sequence == sequence) return Arrival::dropped;
        if (held.sequence < next_) place = &held;
    }
    if (place == nullptr) place = &held_.emplace_back();
    place->sequence = sequence;
    place->payload.assign(payload.data(), payload.size());
    return Arrival::held;
}

Bytes StreamReceiver::take_next() {
    for (const Held& held : held_) {
        if (held.sequence != next_) continue;
        ++next_;
        return held.payload;
    }
    return {};
}

StreamAck StreamReceiver::ack() const {
    StreamAck ack{next_, 0};
    for (const Held& held : held_) {
        if (held.sequence > next_) ack.later |= std::uint64_t{1} << (held.sequence - next_ - 1);
    }
    return ack;
}

void StreamReceiver::reset() {
    next_ = 0;
    held_.clear();
}

}  // namespace hantei
