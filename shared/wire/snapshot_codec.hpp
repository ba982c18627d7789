#pragma once

#include "shared/game/game.hpp"
#include "shared/match/pace.hpp"
#include "shared/wire/pose_codec.hpp"

// A datagram's share of snapshots: a serial, and then parts. A part speaks for a run of one tick's entities,
// and names only those that differ from its baseline. docs/snapshots.md specifies the bits.

namespace hantei {

/// What every part of one snapshot repeats.
struct SnapshotHead {
    Epoch epoch = Epoch::none;
    Tick tick;
    Pace pace;
    /// How many bodies the tick has, sent or withheld, and how many of them the budget alone withholds.
    std::uint32_t roster_size = 0, over_budget = 0;
    PropCursor props;
    /// A snapshot that the reader has acknowledged. Without one, the reader is taken to know of no body.
    std::optional<Tick> baseline;
    /// It has been sent before, and comes again in case that was lost.
    bool is_repeat = false;
};

/// What a part says of a body that differs from the baseline.
enum class BodyChange : std::uint8_t { pose, withheld, gone };

/// Writes the bits of one datagram.
class SnapshotWriter {
public:
    /// `room` is in bytes, and at most a payload.
    SnapshotWriter(std::uint16_t serial, std::size_t room);
    SnapshotWriter(const SnapshotWriter&) = delete;
    SnapshotWriter& operator=(const SnapshotWriter&) = delete;

    // These two return false, and write nothing, if there is no room.
    /// The part speaks for the entities above `after`.
    [[nodiscard]] bool begin_part(const SnapshotHead& head, EntityId after);
    /// Entities must rise. `pose` has 8 bytes to spare after its bits.
    [[nodiscard]] bool add(EntityId entity, BodyChange change, const std::uint8_t* pose,
                           std::size_t pose_bits);
    /// The last part of a snapshot speaks for all higher entities too. Any other that names no body is
    /// undone.
    void end_part(bool is_last);
    /// Empty if there is no part.
    [[nodiscard]] Bytes finish();

private:
    [[nodiscard]] bool keep_if_it_fits(std::size_t start);

    std::array<std::uint8_t, 2 * max_payload_bytes + 128> memory_;
    BitWriter out_{memory_.data()};
    std::size_t room_bits_, part_start_ = 0, named_ = 0;
    EntityId last_ = EntityId::none;
};

/// Reads the bits of one datagram, against a history that holds the baselines.
class SnapshotReader {
public:
    /// `pose` is null for a body that is withheld.
    using Visit = FunctionRef<void(EntityId, const PoseView* pose)>;

    /// All three must outlive it.
    SnapshotReader(Bytes bits, const Game& game, const History& history);

    /// Whether all that is left to read is valid, and has its baselines. It reads a copy.
    [[nodiscard]] bool is_valid() const;

    /// It counts the datagrams that have been sent to this reader.
    [[nodiscard]] std::uint16_t serial() const { return serial_; }
    /// Nothing at the end, or after a fault. `read_bodies` must come before the next call.
    [[nodiscard]] std::optional<SnapshotHead> next_part();
    /// Visits each body that the part speaks for. `visit` may store it in the history.
    void read_bodies(const SnapshotHead& head, Visit visit);

private:
    BitReader in_;
    const Game& game_;
    const History& history_;
    std::uint16_t serial_;
};

}  // namespace hantei
