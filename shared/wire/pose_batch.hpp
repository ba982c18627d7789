#pragma once

#include "shared/history/history.hpp"
#include "shared/wire/codec.hpp"

namespace hantei {

/// Gathers poses into lists that each fit one datagram.
class PoseBatch {
public:
    /// `emit` must outlive the batch. Each list is valid only during its call.
    explicit PoseBatch(FunctionRef<void(const PoseList&)> emit) : emit_(emit) {}

    void add(const PoseView& pose);
    /// Emits the last list, even an empty one: a tick with no bodies must still close.
    void finish();

private:
    FunctionRef<void(const PoseList&)> emit_;
    FixedVector<PoseHead, wire_cost::poses_room / sizeof(PoseHead)> heads_;
    FixedVector<std::int16_t, wire_cost::poses_room / sizeof(std::int16_t)> ends_;
};

/// One tick's samples, in parts that each fit one datagram.
void for_each_part(const History& history, Epoch epoch, Tick tick, Pace pace,
                   FunctionRef<void(const Samples&)> visit);

/// The same from a list of all of one tick's poses, without copying them. A pose that is larger than
/// `room` is a part by itself.
void for_each_part(const Samples& tick, std::span<const Rig> rigs, FunctionRef<void(const Samples&)> visit,
                   std::size_t room = wire_cost::poses_room);

/// The most parts that a tick of this game can need.
[[nodiscard]] std::size_t max_parts_per_tick(const Game& game);

}  // namespace hantei
