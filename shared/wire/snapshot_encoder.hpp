#pragma once

#include <memory>
#include <vector>

#include "shared/history/ring_set.hpp"
#include "shared/wire/snapshot_codec.hpp"

namespace hantei {

/// Turns a history's snapshots into datagrams, for one reader after another. Readers mostly share a few
/// baselines, so each body is coded once for each. It allocates only when it is made.
class SnapshotEncoder {
public:
    /// A snapshot as one reader gets it.
    struct Plan {
        SnapshotHead head;
        /// The bodies that the reader is sent in the tick, and that it was sent in the baseline. Any other is
        /// withheld. Without a set, all are sent.
        std::optional<RingSet> sent, sent_in_baseline;
    };

    /// Both must outlive it.
    SnapshotEncoder(const Game& game, const History& history);

    /// Call it whenever a snapshot tick has closed.
    void refresh();

    /// Drops all that was queued, and turns to the next reader.
    void begin_reader();
    /// Queues a snapshot to be sent before any that is queued already. At most two can be. Returns about how
    /// many bytes it adds.
    std::size_t queue(const Plan& plan);
    /// Undoes the last `queue`.
    void unqueue() { queued_.pop_back(); }
    /// About how many bytes the body adds to a plan, if it is sent. It must be present in the tick.
    [[nodiscard]] std::size_t bytes_for(const Plan& plan, std::size_t ring);

    [[nodiscard]] bool has_queued() const { return !queued_.empty(); }
    /// Writes as much of the queue as fits. In a writer with a whole datagram's room, something always does.
    void write(SnapshotWriter& out);

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// One body's pose against one baseline. It has no bits if it is the same as there.
    struct Coded {
        Tick tick, baseline;
        /// Where its bits begin in `arena_`, in bytes, and how many there are.
        std::uint32_t offset, bits;
        /// The same body's entry before this one.
        std::uint32_t earlier;
    };

    struct Named {
        EntityId entity;
        BodyChange change;
        std::uint32_t offset, bits;
    };

    struct Queued {
        SnapshotHead head;
        /// Its bodies in `named_`, and the first that is still to be written.
        std::size_t first, end, next;
    };

    [[nodiscard]] Presence presence(Tick tick, std::size_t ring, const std::optional<RingSet>& sent) const;
    [[nodiscard]] const Coded& code(const Plan& plan, std::size_t ring);
    /// A baseline has left the CPU's cache, and its poses would otherwise be missed one after another.
    void prefetch_poses(Tick tick);
    void clear_cache();

    const Game& game_;
    const History& history_;
    /// Every body that the history has, and its ring, in rising order of entity.
    std::vector<std::pair<EntityId, std::uint32_t>> bodies_;

    /// The most that one snapshot's poses can take of the arena.
    std::size_t snapshot_bytes_;
    std::unique_ptr<std::uint8_t[]> arena_;
    std::size_t arena_used_ = 0;
    std::vector<Coded> coded_;
    /// For each ring, its newest entry in `coded_`.
    std::vector<std::uint32_t> newest_coded_;

    FixedVector<Tick, 8> prefetched_;

    std::vector<Named> named_;
    /// The last is written first.
    FixedVector<Queued, 2> queued_;
};

}  // namespace hantei
