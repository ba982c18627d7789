#pragma once

#include "shared/history/history.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// Gives the changes of props from `serial` on, in batches that each take at most `room` bytes or hold one
/// change. Each is valid only during its call. Returns the serial after the last, which is short of the
/// props' cursor if `max_batches` were not enough.
std::uint64_t for_each_batch(const Props& props, std::uint64_t serial, std::size_t max_batches,
                             FunctionRef<void(const PropChanges&)> visit,
                             std::size_t room = wire_cost::poses_room);

/// The changes that go with a snapshot tick of the history: those since the snapshot before. While they fit
/// one datagram, those of the last few snapshots are repeated, so that a loss seldom needs a repair.
void for_each_snapshot_batch(const History& history, Tick tick, FunctionRef<void(const PropChanges&)> visit);

}  // namespace hantei
