#pragma once

#include "base/core/payload.hpp"
#include "shared/wire/messages.hpp"

// Messages to bytes and back. Nothing here allocates. An `encode` whose message is larger than a payload
// throws `std::length_error`, since its caller has ignored the costs below.

namespace hantei {

/// Why a payload is not a message.
enum class Malformed : std::uint8_t {
    /// It is not a FlatBuffer of this schema, within the verifier's limits.
    not_a_message,
    unknown_message,
    missing_field,
    /// A number, a count or an enum is out of range.
    bad_value,
    bad_pose,
};

inline constexpr std::size_t malformed_count = 5;
[[nodiscard]] const char* name(Malformed malformed);

/// Verifies the payload, which must be 8-byte aligned, and checks every value against the game. On success
/// `message` is set, and it refers into the payload and into `poses`. Without those, packed poses are
/// refused. The bits of a snapshot are left to a `SnapshotReader`.
[[nodiscard]] Result<void, Malformed> decode_message(Bytes payload, const Game& game, Message& message,
                                                     UnpackedPoses* poses = nullptr);

/// Takes the oldest attacks that fit, the commitment only if they all do, and then the reports that fit.
[[nodiscard]] Payload encode(const ClientPacket& packet);

/// Takes the first verdicts that fit, and covers no others.
[[nodiscard]] Payload encode(const ServerPacket& packet);
/// Returns false, and takes nothing, if the verdict does not fit. A packet's first always does, unless the
/// packet acknowledges host packets far beyond a hole.
using OfferVerdict = FunctionRef<bool(std::uint64_t index, const Notice&)>;
/// What goes into a packet in place of its own verdicts and snapshot.
struct PacketFiller {
    /// Offers verdicts, and returns the `end_verdict`.
    FunctionRef<std::uint64_t(OfferVerdict)> verdicts;
    /// Returns at most this many bytes.
    FunctionRef<Bytes(std::size_t room)> snapshot;
    /// If not null, summaries are packed as bits, which takes this game's rigs.
    const Game* packs_summaries_of = nullptr;
};
[[nodiscard]] Payload encode(const ServerPacket& packet, const PacketFiller& filler);

// The caller keeps each of these within the payload, by the costs below.
[[nodiscard]] Payload encode(const HostPacket& packet);
[[nodiscard]] Payload encode(const Snapshot& snapshot);
[[nodiscard]] Payload encode(const PropChanges& changes);
[[nodiscard]] Payload encode(const OwnerPoses& poses);
/// A server packet that only ends the session.
[[nodiscard]] Payload encode(DisconnectReason reason);

/// Upper bounds, in bytes, on what each part adds to a payload.
namespace wire_cost {

/// What a packet has room for: poses, commands and removed entities.
inline constexpr std::size_t poses_room = max_payload_bytes - 168;
/// What a `Snapshot` has room for.
inline constexpr std::size_t snapshot_room = max_payload_bytes - 48;
/// The same for a host packet that parity is to cover.
inline constexpr std::size_t stream_room = max_parity_bytes - 168;

[[nodiscard]] std::size_t of(const Notice& notice);
[[nodiscard]] std::size_t of(const PlayerAction& action);
[[nodiscard]] std::size_t of(const MatchCommand& command);
/// How many of the first of these a client packet without a hello takes. It is at least one, if there is one.
[[nodiscard]] std::size_t count_that_fit(std::span<const PlayerAction> actions);
[[nodiscard]] inline std::size_t of(const PoseView& pose) {
    return sizeof(PoseHead) + pose.ends.size_bytes();
}
[[nodiscard]] inline std::size_t of(const PoseList& poses) {
    return !poses.packed.empty() ? poses.packed.size() : poses.heads.size_bytes() + poses.ends.size_bytes();
}

}  // namespace wire_cost

}  // namespace hantei
