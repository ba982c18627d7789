#pragma once

#include "shared/wire/codec.hpp"
#include "shared/wire/pose_codec.hpp"

namespace hantei {

/// Packs poses, each without a baseline, into lists that each fit one datagram.
class PoseBatch {
public:
    /// The rigs and `emit` must outlive the batch. Each list is valid only during its call, and has its heads
    /// and its bits but not its values. A pose that is larger than `room` bytes is a list by itself.
    PoseBatch(std::span<const Rig> rigs, FunctionRef<void(const PoseList&)> emit,
              std::size_t room = wire_cost::poses_room)
        : rigs_(rigs), emit_(emit), room_(room) {}
    PoseBatch(const PoseBatch&) = delete;
    PoseBatch& operator=(const PoseBatch&) = delete;

    void add(const PoseView& pose);
    /// Emits the last list, even an empty one: a tick with no bodies must still close.
    void finish();

private:
    void write(const PoseView& pose);

    std::span<const Rig> rigs_;
    FunctionRef<void(const PoseList&)> emit_;
    std::size_t room_;
    FixedVector<PoseHead, UnpackedPoses::max_poses> heads_;
    std::size_t values_ = 0;
    std::array<std::uint8_t, max_payload_bytes + pose_scratch_bytes> memory_;
    BitWriter out_{memory_.data()};
};

/// Reads the bits of one such list. Returns false if they are not valid.
[[nodiscard]] bool unpack(Bytes packed, std::span<const Rig> rigs, UnpackedPoses& poses);

/// Splits a list of one tick's poses, without copying them, into parts that would each fit one datagram
/// without being packed.
void for_each_part(const Samples& tick, std::span<const Rig> rigs, FunctionRef<void(const Samples&)> visit);

/// The most packed lists that a tick of this game can need.
[[nodiscard]] std::size_t max_parts_per_tick(const Game& game);

}  // namespace hantei
