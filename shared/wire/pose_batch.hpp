#pragma once

#include "shared/wire/codec.hpp"
#include "shared/wire/pose_baselines.hpp"
#include "shared/wire/pose_codec.hpp"

namespace hantei {

/// What a packed list has to do with the baselines of a host's stream.
struct BaselineUse {
    BaselineSlot coded_against = BaselineSlot::none, kept_in = BaselineSlot::none;
};

/// Packs poses into lists that each fit one datagram.
class PoseBatch {
public:
    /// The rigs and `emit` must outlive the batch. Each list is valid only during its call, and has its heads
    /// and its bits but not its values. A pose that is larger than `room` bytes is a list by itself.
    PoseBatch(std::span<const Rig> rigs, FunctionRef<void(const PoseList&)> emit,
              std::size_t room = wire_cost::poses_room)
        : rigs_(rigs), emit_(emit), room_(room) {
        begin();
    }
    /// The same for a host's stream. The baselines must outlive it too.
    PoseBatch(std::span<const Rig> rigs, FunctionRef<void(const PoseList&)> emit,
              const PoseBaselines& baselines, BaselineUse use)
        : rigs_(rigs),
          emit_(emit),
          room_(wire_cost::stream_room),
          use_(use),
          baseline_(use.coded_against != BaselineSlot::none ? &baselines[use.coded_against] : nullptr) {
        begin();
    }
    PoseBatch(const PoseBatch&) = delete;
    PoseBatch& operator=(const PoseBatch&) = delete;

    void add(const PoseView& pose);
    /// Emits the last list, even an empty one: a tick with no bodies must still close.
    void finish();

private:
    void begin();
    void write(const PoseView& pose);

    std::span<const Rig> rigs_;
    FunctionRef<void(const PoseList&)> emit_;
    std::size_t room_;
    BaselineUse use_;
    const PoseBaseline* baseline_ = nullptr;
    FixedVector<PoseHead, UnpackedPoses::max_poses> heads_;
    std::size_t values_ = 0;
    std::array<std::uint8_t, max_payload_bytes + pose_scratch_bytes> memory_;
    BitWriter out_{memory_.data()};
};

/// Reads the bits of one such list. Returns false if they are not valid. Without `baselines`, a list that is
/// coded against one is not read, and gives no poses.
[[nodiscard]] bool unpack(Bytes packed, std::span<const Rig> rigs, UnpackedPoses& poses,
                          const PoseBaselines* baselines = nullptr);
/// Of a list that `unpack` has taken.
[[nodiscard]] BaselineUse baseline_use_of(Bytes packed);

/// Splits a list of one tick's poses, without copying them, into parts that would each fit one datagram
/// without being packed.
void for_each_part(const Samples& tick, std::span<const Rig> rigs, FunctionRef<void(const Samples&)> visit);

/// The most packed lists that a tick of this game can need.
[[nodiscard]] std::size_t max_parts_per_tick(const Game& game);

}  // namespace hantei
