#pragma once

#include "shared/match/damage_layer.hpp"
#include "shared/net/snapshot_feed.hpp"
#include "shared/wire/snapshot_encoder.hpp"

namespace hantei {

/// Bodies that snapshots have left out, counted once for each peer and snapshot.
struct WithheldCounts {
    std::uint64_t irrelevant = 0, over_budget = 0;
};

/// Makes each peer's snapshots from a match's history: decides what is relevant to it, keeps it within its
/// budget, and codes the rest against what it has acknowledged. It allocates only when it is made.
class SnapshotSender {
public:
    /// All four must outlive it.
    SnapshotSender(const Game& game, const History& history, const DamageLayer& damage, Relevance& relevance);

    /// A snapshot tick has closed.
    void post(Epoch epoch, Tick tick, Pace pace);
    [[nodiscard]] bool has_news_for(const SnapshotFeed& feed) const { return feed.snapshots_seen != posted_; }

    struct Reader {
        SnapshotFeed& feed;
        /// Null for an observer, who is told of everything and has no budget.
        const Join* player;
        Nanos rtt;
        /// Whether it is sent snapshots now. Without them its relevance still governs its verdicts.
        bool is_listening;
    };
    /// Gives the reader its turn at the oldest snapshot that is news to it. Visits the health of each body
    /// that has become relevant, since the reader has not heard what happened to it meanwhile.
    void begin(const Reader& reader, FunctionRef<void(const HealthChange&)> tell);
    /// The same for a stream that is everyone's: the newest snapshot, whole and without a baseline.
    void begin_broadcast();

    [[nodiscard]] bool has_more() const { return encoder_.has_queued(); }
    /// The next at most `room` bytes of what was begun, which are valid until the next call. They may be none
    /// unless the room is that of a whole `Snapshot`.
    [[nodiscard]] Bytes next(std::size_t room);
    /// The tick that was begun, if it is sent. The changes of props that it shows should go with it.
    [[nodiscard]] std::optional<Tick> tick() const { return tick_; }

    [[nodiscard]] WithheldCounts take_counts() { return std::exchange(counts_, {}); }

private:
    using Record = SnapshotFeed::Record;

    struct Posted {
        Epoch epoch;
        Tick tick;
        Pace pace;
    };

    struct Ranked {
        float rank;
        std::uint32_t ring;
    };

    void decide(const Reader& reader, Record& record, const Record* before);
    /// The newest snapshot must be closed.
    void apply_rules(const Reader& reader, RingSet relevant);
    /// Corrects what was decided by the bodies of a later tick.
    void allow_for_jumps(const Reader& reader, Record& record, Tick later) const;
    void tell_health(const Record& record, const Record& before,
                     FunctionRef<void(const HealthChange&)> tell) const;
    [[nodiscard]] SnapshotHead head_of(const Posted& posted) const;
    [[nodiscard]] SnapshotEncoder::Plan plan_for(const SnapshotFeed& feed, const Record& record,
                                                 Pace pace) const;
    void queue(const Reader& reader, Record& record, Pace pace);
    /// Withholds the least relevant bodies, until the others take at most this many bytes.
    void cut(const Reader& reader, Record& record, const SnapshotEncoder::Plan& plan, std::int64_t bytes);

    const Game& game_;
    const History& history_;
    const DamageLayer& damage_;
    Relevance& relevance_;
    /// A peer's budget for one snapshot, in bytes.
    std::int64_t budget_;
    /// The last few snapshots, by the count of those before them. A peer that is further behind skips the
    /// rest.
    std::array<Posted, 4> recent_{};
    std::uint64_t posted_ = 0;
    /// Rises whenever the ticks start over.
    std::uint64_t timeline_ = 1;
    Posted newest_{Epoch::none, Tick{-1}, {}};
    /// The tick that `relevance_` has begun.
    Tick begun_{-1};
    WithheldCounts counts_;

    SnapshotEncoder encoder_;
    std::vector<Ranked> ranked_;
    /// Of what was begun. The feed is null for a broadcast.
    SnapshotFeed* feed_ = nullptr;
    std::optional<Tick> tick_;
    std::uint16_t broadcast_serial_ = 0;
    std::optional<SnapshotWriter> writer_;
};

}  // namespace hantei
