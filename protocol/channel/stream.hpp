#pragma once

#include <vector>

#include "base/core/function_ref.hpp"
#include "base/core/instant.hpp"
#include "base/core/payload.hpp"

// A reliable, ordered stream of whole payloads, numbered from 0.

namespace hantei {

struct StreamAck {
    /// Every payload below this has arrived.
    std::uint64_t next = 0;
    /// Bit i: so has payload `next + 1 + i`.
    std::uint64_t later = 0;
};

/// Keeps payloads until they are acknowledged, and says when to send each.
class StreamSender {
public:
    explicit StreamSender(std::size_t capacity);

    [[nodiscard]] std::size_t room() const { return capacity_ - static_cast<std::size_t>(end_ - begin_); }
    /// The number that the next payload must carry.
    [[nodiscard]] std::uint64_t next_sequence() const { return end_; }
    /// There must be room.
    void push(Bytes payload);
    /// An acknowledgement of what was never sent is ignored.
    void acknowledge(const StreamAck& ack);
    /// Sends what is new, what later payloads have overtaken a round trip ago, and what has timed out.
    void flush(Instant now, Nanos rtt, Nanos timeout, FunctionRef<void(Bytes)> send);
    /// Drops everything, and numbers from 0 again.
    void reset();

private:
    struct Entry {
        Payload payload;
        Instant sent_at;
        bool acknowledged;
    };
    Entry& entry(std::uint64_t sequence) { return entries_[(sequence - origin_) % capacity_]; }

    std::size_t capacity_;
    std::vector<Entry> entries_;
    /// The payload in the first entry. The ring starts over whenever it is empty, so it stays in the caches.
    std::uint64_t origin_ = 0;
    std::uint64_t begin_ = 0, unsent_ = 0, end_ = 0;
    /// The newest payload that is known to have arrived.
    std::uint64_t overtaken_below_ = 0;
};

/// Holds payloads that came early until those before them arrive.
class StreamReceiver {
public:
    static constexpr std::size_t window = 64;

    enum class Arrival : std::uint8_t {
        /// The caller uses it now, and then whatever `take_next` gives.
        in_order,
        held,
        /// A duplicate, or beyond the window.
        dropped,
    };

    StreamReceiver() { held_.reserve(window); }

    Arrival receive(std::uint64_t sequence, Bytes payload);
    /// A held payload whose turn has come, valid until the next `receive`; or nothing.
    [[nodiscard]] Bytes take_next();
    [[nodiscard]] StreamAck ack() const;
    void reset();

private:
    struct Held {
        std::uint64_t sequence;
        Payload payload;
    };

    std::uint64_t next_ = 0;
    /// Entries below `next_` are spent and may be reused.
    std::vector<Held> held_;
};

}  // namespace hantei
