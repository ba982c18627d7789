#include "shared/wire/prop_batch.hpp"

namespace hantei {
namespace {

constexpr std::int64_t repeated_snapshots = 4;
/// A larger burst, such as a level's worth of props, is left to each peer to ask for at its own pace.
constexpr std::size_t max_batches_per_snapshot = 16;

}  // namespace

std::uint64_t for_each_batch(const Props& props, std::uint64_t serial, std::size_t max_batches,
                             FunctionRef<void(const PropChanges&)> visit, std::size_t room) {
    const PropCursor end = props.cursor();
    if (serial >= end.serial || max_batches == 0) return serial;
    FixedVector<PropStamp, max_prop_changes_per_packet> stamps;
    FixedVector<PoseHead, max_prop_changes_per_packet> heads;
    FixedVector<std::int16_t, max_payload_bytes / sizeof(std::int16_t)> ends;
    std::size_t bytes = 0;
    const auto emit = [&](std::uint64_t before) {
        visit({{end.generation, std::exchange(serial, before)}, before, stamps, {heads, ends}});
        stamps.clear();
        heads.clear();
        ends.clear();
        bytes = 0;
        return --max_batches > 0;
    };
    props.for_each_change(serial, [&](const PropChange& change) {
        if (change.serial >= end.serial) return false;
        const std::size_t cost = sizeof(PropStamp) + wire_cost::of(change.pose);
        const bool is_full = !stamps.empty() && (stamps.full() || bytes + cost > room);
        if ((is_full || change.serial - serial > UINT32_MAX) && !emit(change.serial)) return false;
        stamps.push_back({static_cast<std::uint32_t>(change.serial - serial),
                          static_cast<std::uint32_t>(change.tick.number),
                          static_cast<std::uint16_t>(change.tick.number >> 32), change.id,
                          static_cast<std::uint8_t>(change.is_removal)});
        heads.push_back(change.pose.head);
        ends.append(change.pose.ends.data(), change.pose.ends.size());
        bytes += cost;
        return true;
    });
    if (max_batches > 0) emit(end.serial);
    return serial;
}

void for_each_snapshot_batch(const History& history, Tick tick, FunctionRef<void(const PropChanges&)> visit) {
    const Props& props = history.props();
    if (props.empty()) return;
    const auto serial_before = [&](std::int64_t snapshots) {
        // A tick that never came has not said, so an earlier one speaks for it.
        Tick earlier = tick - snapshots * history.shape().snapshot_interval;
        while (earlier > history.oldest_tick() && !history.is_closed(earlier)) {
            earlier = earlier - 1;
        }
        return history.prop_serial(earlier);
    };
    const std::uint64_t repeated = serial_before(repeated_snapshots);
    const bool repeats =
        for_each_batch(props, repeated, 1, [](const PropChanges&) {}) == props.cursor().serial;
    for_each_batch(props, repeats ? repeated : serial_before(1), max_batches_per_snapshot, visit);
}

}  // namespace hantei
