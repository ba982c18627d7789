#include <utility>

#include "protocol/channel/stream.hpp"

namespace hantei {
namespace {

/// Allows for the receiver's delay in answering, and for a little reordering.
constexpr Nanos resend_margin = Millis(5);
/// How many of the oldest payloads a timeout resends. The answer to them shows what else was lost, so an
/// outage is not met with a flood.
constexpr std::uint64_t probes = 4;
constexpr Nanos loss_half_life = Millis(4000);

}  // namespace

void StreamSender::push(Bytes payload, bool ends_group) {
    Entry& added = entries_.push_back();
    added.payload.assign(payload.data(), payload.size());
    added.ends_group = ends_group;
    added.is_acknowledged = added.was_resent = false;
}

void StreamSender::acknowledge(const StreamAck& ack, Instant now, Nanos rtt) {
    if (ack.next > unsent_) return;
    window_ = std::max(ack.window, StreamAck::least_window);
    const auto repaired = static_cast<std::int32_t>(ack.repairs - std::exchange(repairs_, ack.repairs));
    lost_ = std::max(lost_ + repaired, 0.0);

    const auto note_arrival = [&](Entry& arrived) {
        if (std::exchange(arrived.is_acknowledged, true)) return;
        // So soon after a resend, it is the earlier copy that has arrived.
        if (arrived.was_resent && now - arrived.sent_at < rtt / 2) return;
        newest_arrived_ = std::max(newest_arrived_, arrived.transmission);
    };
    for (; begin_ < ack.next; ++begin_) {
        note_arrival(entries_[0]);
        entries_.pop_front();
    }
    for (std::size_t word = 0; word < ack.later.size(); ++word) {
        std::uint64_t sequence = ack.next + 1 + 64 * word;
        for (std::uint64_t bits = ack.later[word]; bits != 0; ++sequence, bits >>= 1) {
            if ((bits & 1) != 0 && sequence >= begin_ && sequence < unsent_) note_arrival(entry(sequence));
        }
    }
}

void StreamSender::flush(Instant now, const Link& link) {
    if (now >= halve_at_) {
        halve_at_ = now + loss_half_life;
        sent_ /= 2;
        lost_ /= 2;
    }
    resend_lost(now, link);
    for (; unsent_ < std::min(next_sequence(), begin_ + window_) && pace_.take(now); ++unsent_) {
        transmit(entry(unsent_), now, link);
        protect(unsent_, link);
    }
}

// Loss detection by time, as in RACK (RFC 8985): a payload is lost once a later transmission has arrived and
// a round trip has passed.
void StreamSender::resend_lost(Instant now, const Link& link) {
    const std::uint64_t end = std::min(unsent_, begin_ + StreamAck::reach);
    for (std::uint64_t sequence = begin_; sequence < end; ++sequence) {
        Entry& sent = entry(sequence);
        const bool is_overtaken = sent.transmission < newest_arrived_;
        if (sent.is_acknowledged || (!is_overtaken && sequence >= begin_ + probes)) continue;
        if (now - sent.sent_at < (is_overtaken ? link.rtt : link.timeout) + resend_margin) continue;
        if (!pace_.take(now)) return;
        sent.was_resent = true;
        ++lost_;
        transmit(sent, now, link);
    }
}

void StreamSender::transmit(Entry& entry, Instant now, const Link& link) {
    entry.sent_at = now;
    entry.transmission = ++transmissions_;
    ++sent_;
    link.send(entry.payload);
}

void StreamSender::protect(std::uint64_t sequence, const Link& link) {
    const Entry& sent = entry(sequence);
    if (sent.payload.size() > max_parity_bytes) return end_group(link);
    if (group_size_ == 0) {
        group_first_ = sequence;
        // A receiver that knows no parity takes a row for payload 0, so none is sent until it has that one.
        const std::size_t rows = begin_ > 0 ? parity_rows_for(max_parity_group, loss()) : 0;
        while (rows_.size() < rows) {
            rows_.push_back({static_cast<std::uint8_t>(rows_.size()), {}});
        }
    }
    for (ParitySum& sum : rows_) {
        sum.add(group_size_, sent.payload);
    }
    if (++group_size_ == max_parity_group || sent.ends_group) end_group(link);
}

void StreamSender::end_group(const Link& link) {
    if (!rows_.empty()) rows_.truncate(parity_rows_for(group_size_, loss()));
    for (const ParitySum& sum : rows_) {
        link.send_parity({group_first_, static_cast<std::uint8_t>(group_size_), sum.row, sum.bytes});
    }
    rows_.clear();
    group_size_ = 0;
}

void StreamSender::reset() {
    entries_.clear();
    rows_.clear();
    begin_ = unsent_ = group_size_ = repairs_ = 0;
    window_ = StreamAck::least_window;
}

}  // namespace hantei
