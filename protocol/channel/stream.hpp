#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/core/function_ref.hpp"
#include "base/core/rate_limit.hpp"
#include "protocol/channel/lazy_ring.hpp"
#include "protocol/channel/parity.hpp"

// A reliable, ordered stream of whole payloads, numbered from 0. On a lossy link parity repairs most losses
// without a round trip, and selective resends repair the rest. A payload may arrive padded with zeros. One
// that names the only earlier payload that it depends on can be taken ahead of the others.

namespace hantei {

struct StreamAck {
    /// How many payloads beyond `next` it can describe.
    static constexpr std::size_t reach = 1024;
    /// What a sender may assume until it has been told.
    static constexpr std::uint32_t least_window = 64;

    /// Every payload below this has arrived.
    std::uint64_t next = 0;
    /// Bit i of word w: so has payload `next + 1 + 64 w + i`.
    FixedVector<std::uint64_t, reach / 64> later;
    /// Flow control: the receiver has room for the payloads below `next + window`.
    std::uint32_t window = least_window;
    /// How many payloads parity has rebuilt, less how many have arrived twice. It wraps. With the sender's
    /// count of resends, it adds up to the number that the link has lost.
    std::uint32_t repairs = 0;
};

/// Keeps payloads until they are acknowledged, and says what to send when.
class StreamSender {
public:
    /// Where `flush` sends.
    struct Link {
        Nanos rtt;
        /// How long an acknowledgement can take.
        Nanos timeout;
        FunctionRef<void(Bytes)> send;
        FunctionRef<void(const Parity&)> send_parity;
    };

    /// `pace` limits the payloads sent, resends included.
    StreamSender(std::size_t capacity, RateLimit pace) : entries_(capacity), pace_(pace) {}

    [[nodiscard]] std::size_t room() const { return entries_.room(); }
    /// The number that the next payload must carry.
    [[nodiscard]] std::uint64_t next_sequence() const { return begin_ + entries_.size(); }
    /// Every payload below this has arrived.
    [[nodiscard]] std::uint64_t first_unacknowledged() const { return begin_; }
    /// There must be room. Parity follows a payload that `ends_group`, and covers those since the last such.
    void push(Bytes payload, bool ends_group);
    /// An acknowledgement of what was never sent is ignored.
    void acknowledge(const StreamAck& ack, Instant now, Nanos rtt);
    /// Sends what was lost and then what is new, as far as the pace and the receiver's window allow.
    void flush(Instant now, const Link& link);
    /// Drops everything, and numbers from 0 again.
    void reset();

private:
    struct Entry {
        Payload payload;
        bool ends_group;
        bool is_acknowledged;
        bool was_resent;
        /// When it was last sent, by the clock and by the count of all transmissions.
        Instant sent_at;
        std::uint64_t transmission;
    };

    Entry& entry(std::uint64_t sequence) { return entries_[sequence - begin_]; }
    void transmit(Entry& entry, Instant now, const Link& link);
    void resend_lost(Instant now, const Link& link);
    /// Adds the payload that has just been sent for the first time to the open parity group.
    void protect(std::uint64_t sequence, const Link& link);
    void end_group(const Link& link);
    [[nodiscard]] double loss() const { return lost_ / std::max(sent_, 1.0); }

    LazyRing<Entry> entries_;
    RateLimit pace_;
    /// The first payload that is not acknowledged, and the first that has never been sent.
    std::uint64_t begin_ = 0, unsent_ = 0;
    std::uint32_t window_ = StreamAck::least_window;
    std::uint64_t transmissions_ = 0;
    /// The latest transmission that is known to have arrived.
    std::uint64_t newest_arrived_ = 0;

    /// Recent datagrams, which both halve now and then.
    double sent_ = 0, lost_ = 0;
    Instant halve_at_;
    std::uint32_t repairs_ = 0;

    /// The open parity group. It has no rows while the link loses nothing.
    std::uint64_t group_first_ = 0;
    std::size_t group_size_ = 0;
    FixedVector<ParitySum, max_parity_rows> rows_;
};

/// Holds payloads that came early until those before them arrive, and rebuilds lost ones from parity. It
/// reuses the memory that was freed last, so on a clean link it touches almost none.
class StreamReceiver {
public:
    enum class Arrival : std::uint8_t {
        /// The caller uses it now, and then whatever `take_next` gives.
        in_order,
        held,
        /// A duplicate, or beyond the window.
        dropped,
    };

    /// `window` is at least `StreamAck::least_window`, and at most 32,768.
    explicit StreamReceiver(std::uint32_t window);

    Arrival receive(std::uint64_t sequence, Bytes payload);
    /// The row's count, number and length must be within their limits.
    void receive(const Parity& parity);
    /// A held payload whose turn has come, valid until the next `receive`; or nothing.
    [[nodiscard]] Bytes take_next();
    /// While this is false, `take_next` and `peek_early` give nothing.
    [[nodiscard]] bool holds_payloads() const { return end_ > next_; }
    /// The first held payload that may overtake the missing ones, or nothing. `follows` is asked once of
    /// each: how far back the payload lies that must be taken before it, or zero if all must.
    [[nodiscard]] Bytes peek_early(FunctionRef<std::uint16_t(Bytes)> follows);
    /// Takes the payload that `peek_early` has just given, so that `take_next` will pass over it.
    void take_early() { held(scanned_to_).is_taken = true; }
    [[nodiscard]] StreamAck ack() const;
    void reset();

private:
    using Slot = std::uint16_t;
    static constexpr Slot no_slot = 0xFFFF;

    struct Held {
        Payload payload;
        std::optional<std::uint16_t> follows;
        bool is_taken = false;
    };

    /// A parity row whose group still lacks more payloads than it has rows.
    struct Row {
        std::uint64_t first;
        std::size_t count;
        ParitySum sum;
    };

    [[nodiscard]] const Payload* find(std::uint64_t sequence) const;
    /// `find` must have the payload.
    Held& held(std::uint64_t sequence) { return payloads_[slots_[sequence % slots_.size()]]; }
    void keep(std::uint64_t sequence, Bytes payload);
    void advance();
    void repair(std::uint64_t first, std::size_t count);

    std::uint32_t window_;
    /// The next payload to be taken, and the end of those that have arrived.
    std::uint64_t next_ = 0, end_ = 0;
    /// No payload below this can be taken early, until another arrives or is taken in order.
    std::uint64_t scanned_to_ = 0;
    /// Once the sender has sent parity, a group's worth of payloads is kept after they were taken.
    bool has_seen_parity_ = false;
    std::uint64_t kept_from_ = 0;
    std::uint32_t repairs_ = 0;
    /// A ring buffer by sequence: each payload's index in `payloads_`.
    std::vector<Slot> slots_;
    std::vector<Held> payloads_;
    std::vector<Slot> free_;
    std::vector<Row> rows_;
};

}  // namespace hantei
