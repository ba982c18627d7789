#pragma once

#include <vector>

#include "base/core/prefetch.hpp"
#include "shared/game/game.hpp"
#include "shared/net/disclosure.hpp"

namespace hantei {

/// A match's verdicts, each kept once for as long as any peer's queue has an entry for it. It reuses what was
/// freed last, so of the memory that it reserves it touches only as much as the longest backlog needed.
class VerdictLog {
public:
    struct Limits {
        /// At most 2^24 verdicts.
        std::size_t verdicts = 0, contacts = 0;
        /// Of all queues together.
        std::size_t entries = 0;
    };

    /// Names a verdict or an entry.
    using Link = std::uint32_t;
    static constexpr Link no_link = UINT32_MAX;

    /// A singly linked list of entries.
    struct Queue {
        Link first = no_link, last = no_link;
        std::uint32_t verdicts = 0, contacts = 0;

        [[nodiscard]] bool empty() const { return verdicts == 0; }
    };

    /// A verdict without its contacts.
    struct Record {
        std::variant<VerdictHead, PoseRefusal, HealthChange> head;
        /// Rises by one with each verdict that is added.
        std::uint64_t serial;
        Instant added_at;
        Link last_contact;
        /// How many entries it has.
        std::uint16_t holders;
        std::uint8_t contacts;
        std::optional<Aim> launch{};
    };

    explicit VerdictLog(const Limits& limits) : limits_(limits) {}
    /// Takes the memory, if that has not been done. It must come before the first `add`.
    void reserve();
    /// Prefetches what an acknowledgement touches, and what a new verdict does besides.
    void prefetch_entries() const { prefetch(&entries_, sizeof(entries_)); }
    void prefetch_verdicts() const {
        prefetch(&records_, sizeof(records_));
        prefetch(&contacts_, sizeof(contacts_));
    }

    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] bool has_room(const Notice& notice, std::size_t entries) const;
    /// There must be room, and the caller must `enqueue` the verdict at least once.
    [[nodiscard]] Link add(const Notice& notice, Instant now);
    void enqueue(Queue& queue, Link verdict, const Disclosure& told);
    /// Moves the entry that follows `before`, or the first if that is `no_link`, to the end of `to`.
    void move(Queue& from, Link before, Queue& to);
    /// Drops the first entry, and with its last entry a verdict.
    void pop(Queue& queue);

    // Each of these takes an entry.
    [[nodiscard]] Link next(Link entry) const { return entries_[entry].link; }
    [[nodiscard]] const Record& record(Link entry) const {
        return records_[entries_[entry].value.verdict].value;
    }
    /// As far as the entry discloses it.
    [[nodiscard]] Notice notice(Link entry) const;

private:
    /// A pool of singly linked nodes. The free nodes form a list of their own. The first `Near`, which are
    /// all that a match uses while its peers keep up, lie in the pool itself: on a shard with many matches,
    /// each further page that a match touches costs it a TLB miss.
    template <typename T, std::size_t Near>
    class Pool {
    public:
        struct Node {
            T value;
            Link link;
        };

        void reserve(std::size_t capacity) { far_.reserve(capacity - std::min(capacity, Near)); }
        [[nodiscard]] std::size_t size() const { return size_; }
        Node& operator[](Link at) { return at < Near ? near_[at] : far_[at - Near]; }
        const Node& operator[](Link at) const { return at < Near ? near_[at] : far_[at - Near]; }
        Link add(const T& value, Link link);
        /// Removes the list of `count` nodes from `first` to `last`.
        void remove(Link first, Link last, std::size_t count);

    private:
        Link free_ = no_link;
        std::size_t size_ = 0;
        std::vector<Node> far_;
        FixedVector<Node, Near> near_;
    };

    /// A match has one for each peer and verdict, and they are seldom in the cache. So it is small, and has
    /// what a queue needs to know of its verdict.
    struct Entry {
        Link verdict : 24;
        Link contacts : 8;
        Disclosure told;
    };

    [[nodiscard]] Notice verdict_in(const Record& record, Link contact, const Disclosure& told) const;
    void append(Queue& queue, Link entry);
    [[nodiscard]] Link unlink(Queue& queue, Link before);

    Limits limits_;
    std::uint64_t next_serial_ = 0;
    Pool<Entry, 96> entries_;
    /// A record links to its first contact, and a contact to the next.
    Pool<Record, 16> records_;
    Pool<RuledContact, 32> contacts_;
};

/// Room for the game's `reconnect`, with `max_players` attacking as fast as the cooldowns of all their
/// weapons allow. It is at most 262,144 verdicts and 1,048,576 contacts.
[[nodiscard]] VerdictLog::Limits verdict_log_limits(const Game& game);

}  // namespace hantei
