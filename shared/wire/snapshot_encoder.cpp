#include "shared/wire/snapshot_encoder.hpp"

#include "base/core/prefetch.hpp"

namespace hantei {
namespace {

constexpr Tick no_baseline{-1};
/// A reader's two snapshots must always fit the cache. The rest of it is for what earlier readers left.
constexpr std::size_t cached_snapshots = 4, cached_per_body = 32;
/// What a body's entity and its kind of change mostly take.
constexpr std::size_t naming_bits = 4;

}  // namespace

SnapshotEncoder::SnapshotEncoder(const Game& game, const History& history)
    : game_(game),
      history_(history),
      snapshot_bytes_(game.rules.max_bodies *
                      max_coded_bytes(most_values_per_pose(game.rigs, PoseForm::stretched_bones))),
      arena_(new std::uint8_t[cached_snapshots * snapshot_bytes_ + pose_scratch_bytes]) {
    const std::size_t bodies = game.rules.max_bodies;
    bodies_.reserve(bodies);
    coded_.reserve(cached_per_body * bodies);
    newest_coded_.reserve(bodies);
    named_.reserve(2 * bodies);
}

void SnapshotEncoder::refresh() {
    bodies_.clear();
    for (std::uint32_t ring = 0; ring < history_.ring_count(); ++ring) {
        if (history_.entity_in(ring) != EntityId::none) bodies_.emplace_back(history_.entity_in(ring), ring);
    }
    std::sort(bodies_.begin(), bodies_.end());
    clear_cache();
}

void SnapshotEncoder::clear_cache() {
    arena_used_ = 0;
    coded_.clear();
    prefetched_.clear();
    newest_coded_.assign(history_.ring_count(), none);
}

void SnapshotEncoder::begin_reader() {
    queued_.clear();
    if (arena_used_ > (cached_snapshots - 2) * snapshot_bytes_ ||
        coded_.size() > (cached_per_body - 2) * game_.rules.max_bodies)
        clear_cache();
}

Presence SnapshotEncoder::presence(Tick tick, std::size_t ring, const std::optional<RingSet>& sent) const {
    if (history_.presence(tick, ring) != Presence::present) return Presence::absent;
    return !sent || sent->has(ring) ? Presence::present : Presence::withheld;
}

const SnapshotEncoder::Coded& SnapshotEncoder::code(const Plan& plan, std::size_t ring) {
    const Tick tick = plan.head.tick;
    Tick baseline = plan.head.baseline.value_or(no_baseline);
    if (presence(baseline, ring, plan.sent_in_baseline) != Presence::present) baseline = no_baseline;
    for (std::uint32_t at = newest_coded_[ring]; at != none; at = coded_[at].earlier) {
        if (coded_[at].baseline == baseline && coded_[at].tick == tick) return coded_[at];
    }

    const PoseView pose = history_.source(tick, ring);
    const PoseView base = baseline != no_baseline ? history_.source(baseline, ring) : PoseView{};
    BitWriter out(&arena_[arena_used_]);
    if (pose != base) write_pose(out, pose, baseline != no_baseline ? &base : nullptr, game_.rigs);
    const auto offset =
        static_cast<std::uint32_t>(std::exchange(arena_used_, arena_used_ + out.size_bytes()));
    const std::uint32_t earlier =
        std::exchange(newest_coded_[ring], static_cast<std::uint32_t>(coded_.size()));
    return coded_.emplace_back(
        Coded{tick, baseline, offset, static_cast<std::uint32_t>(out.size()), earlier});
}

std::size_t SnapshotEncoder::bytes_for(const Plan& plan, std::size_t ring) {
    const std::size_t bits = code(plan, ring).bits;
    return bits == 0 ? 0 : (bits + naming_bits + 7) / 8;
}

std::size_t SnapshotEncoder::queue(const Plan& plan) {
    const std::size_t first = queued_.empty() ? 0 : queued_.back().end;
    named_.resize(first);
    if (plan.head.baseline) prefetch_poses(*plan.head.baseline);
    std::size_t bits = 0;
    for (const auto& [entity, ring] : bodies_) {
        const Presence now = presence(plan.head.tick, ring, plan.sent);
        if (now == Presence::present) {
            const Coded& coded = code(plan, ring);
            if (coded.bits > 0) named_.push_back({entity, BodyChange::pose, coded.offset, coded.bits});
            bits += coded.bits;
        } else if (now != presence(plan.head.baseline.value_or(no_baseline), ring, plan.sent_in_baseline)) {
            named_.push_back(
                {entity, now == Presence::withheld ? BodyChange::withheld : BodyChange::gone, 0, 0});
        }
    }
    queued_.push_back({plan.head, first, named_.size(), first});
    return (bits + naming_bits * (named_.size() - first)) / 8;
}

void SnapshotEncoder::prefetch_poses(Tick tick) {
    if (std::ranges::count(prefetched_, tick) > 0 || !prefetched_.push_back(tick)) return;
    for (const auto& [entity, ring] : bodies_) {
        if (history_.presence(tick, ring) != Presence::present) continue;
        const auto values = history_.source(tick, ring).ends;
        if (!values.empty()) prefetch(values.data(), values.size_bytes());
    }
}

void SnapshotEncoder::write(SnapshotWriter& out) {
    for (; !queued_.empty(); queued_.pop_back()) {
        auto& [head, first, end, next] = queued_.back();
        if (!out.begin_part(head, next == first ? EntityId::none : named_[next - 1].entity)) return;
        for (; next < end; ++next) {
            const Named& body = named_[next];
            if (!out.add(body.entity, body.change, &arena_[body.offset], body.bits))
                return out.end_part(false);
        }
        out.end_part(true);
    }
}

}  // namespace hantei
