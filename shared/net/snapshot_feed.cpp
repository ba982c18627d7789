#include "shared/net/snapshot_feed.hpp"

#include "base/core/prefetch.hpp"

namespace hantei {

SnapshotFeed::SnapshotFeed(const Game& game) : viewer(game), interval_(game.rules.time.snapshot_interval()) {
    const std::size_t count = history_shape(game.rules).ticks / static_cast<std::size_t>(interval_) + 1;
    const std::size_t words = RingSet::words_for(game.rules.max_bodies);
    words_.resize(2 * count * words);
    records_.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        const auto both = std::span(words_).subspan(2 * i * words, 2 * words);
        records_.push_back({.relevant = RingSet(both.first(words)), .sent = RingSet(both.last(words))});
    }
}

SnapshotFeed::Record& SnapshotFeed::add(Tick tick, Epoch epoch) {
    Record& record = records_[place_of(tick)];
    record.tick = tick;
    record.epoch = epoch;
    record.over_budget = 0;
    record.has_sudden_reveal = false;
    newest_ = std::max(newest_, tick);
    return record;
}

const SnapshotFeed::Record* SnapshotFeed::find(Tick tick) const {
    if (tick < Tick{0}) return nullptr;
    const Record& record = records_[place_of(tick)];
    return record.tick == tick ? &record : nullptr;
}

void SnapshotFeed::prefetch_for(Tick tick) const {
    for (const Tick wanted : {tick, newest_, ack_.tick}) {
        prefetch_record(wanted);
    }
}

void SnapshotFeed::prefetch_record(Tick tick) const {
    if (tick < Tick{0}) return;
    const std::size_t place = place_of(tick), words = words_.size() / records_.size();
    prefetch(&records_[place], sizeof(Record));
    prefetch(&words_[place * words], words * sizeof(std::uint64_t));
}

void SnapshotFeed::clear() {
    for (Record& record : records_) {
        record.tick = Tick{-1};
    }
    newest_ = cut_at = Tick{-1};
    ack_ = {};
    viewer.clear();
}

void SnapshotFeed::acknowledge(const SnapshotAck& ack) {
    // Packets overtake each other. But a client that acknowledges nothing has forgotten its snapshots.
    const bool is_outdated = ack.epoch == ack_.epoch && ack.tick < ack_.tick;
    if (!is_outdated) ack_ = ack;
}

}  // namespace hantei
