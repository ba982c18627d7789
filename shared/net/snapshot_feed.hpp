#pragma once

#include "shared/relevance/relevance.hpp"
#include "shared/wire/messages.hpp"

namespace hantei {

/// What one player or observer has been told of the bodies, snapshot by snapshot. It allocates only when it
/// is made.
class SnapshotFeed {
public:
    /// The bodies of one snapshot.
    struct Record {
        Tick tick{-1};
        Epoch epoch = Epoch::none;
        /// Those that the peer may know of, and those of them that its budget had room for.
        RingSet relevant, sent;
        std::uint32_t over_budget = 0;
        /// It is sent twice on any link, since its loss would be a pop-in.
        bool has_sudden_reveal = false;
    };

    explicit SnapshotFeed(const Game& game);
    SnapshotFeed(const SnapshotFeed&) = delete;
    SnapshotFeed& operator=(const SnapshotFeed&) = delete;

    /// Takes the place of the record from one history's length before. Its sets are left to the caller.
    Record& add(Tick tick, Epoch epoch);
    /// Null if the tick is no snapshot, or was not recorded, or is too old.
    [[nodiscard]] const Record* find(Tick tick) const;
    [[nodiscard]] const Record* newest() const { return find(newest_); }
    /// Starts to load the records that this tick's snapshot reads and writes.
    void prefetch_for(Tick tick) const;
    void prefetch_newest() const { prefetch_record(newest_); }
    /// Forgets every tick, because the ticks have started over.
    void clear();

    void acknowledge(const SnapshotAck& ack);
    /// The peer has a new client, or has lost all that it was sent.
    void forget_acknowledgement() {
        ack_ = {};
        knows_past_damage = false;
    }
    [[nodiscard]] const SnapshotAck& ack() const { return ack_; }

    Viewer viewer;
    /// How many of the sender's snapshots the peer has had its turn for, and the sender's timeline then.
    std::uint64_t snapshots_seen = 0, timeline = 0;
    /// False until the peer has been told the health that bodies lost before it listened.
    bool knows_past_damage = false;
    /// Of the next datagram.
    std::uint16_t serial = 0;
    /// What the peer has been sent below its budget, in bytes. It is negative after a snapshot that was
    /// larger.
    std::int64_t savings = 0;
    /// The newest tick from which the budget withheld a body.
    Tick cut_at{-1};

private:
    void prefetch_record(Tick tick) const;
    [[nodiscard]] std::size_t place_of(Tick tick) const {
        return static_cast<std::size_t>(tick.number / interval_) % records_.size();
    }

    std::int64_t interval_;
    std::vector<std::uint64_t> words_;
    std::vector<Record> records_;
    Tick newest_{-1};
    SnapshotAck ack_;
};

}  // namespace hantei
