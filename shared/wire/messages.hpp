#pragma once

#include <variant>

#include "protocol/channel/ping.hpp"
#include "protocol/channel/stream.hpp"
#include "shared/match/input.hpp"
#include "shared/match/verdict.hpp"
#include "shared/relevance/override.hpp"
#include "shared/wire/token_claims.hpp"

// The messages of protocol/schema/message.fbs as plain values. docs/protocol.md says how they are used.
// The large ones have an empty constructor, because a defaulted one would let their lists be zeroed in full.

namespace hantei {

inline constexpr std::uint16_t protocol_version = 2;
/// A peer of this version only attacks and hears verdicts, as tables: it reads nothing that is packed as
/// bits.
inline constexpr std::uint16_t plain_protocol_version = 1;

/// Names one peer channel, which its attack and verdict numbers belong to. It survives a reconnect. A client
/// that is welcomed under another id has lost whatever it was waiting for. The schema calls it `seat`.
enum class ChannelId : std::uint64_t { none = 0 };

/// In every client packet until the client is welcomed.
struct Hello {
    /// The protocol versions that the client speaks.
    std::uint16_t min_protocol = protocol_version, max_protocol = protocol_version;
    /// The version of the client's judge. The server admits any.
    std::uint16_t judge = judge_version;
    GameHash game{};
    /// Stays the same across this client's reconnects, and differs from any other's.
    std::uint64_t client = 0;
    /// From a host: it sends its players the snapshots itself.
    bool broadcasts = false;
};

/// In every server packet that answers a hello.
struct Welcome {
    std::uint16_t protocol = protocol_version;
    /// The `Hello::client` that this answers.
    std::uint64_t client = 0;
    PlayerId player{};
    Role role = Role::player;
    Deployment deployment = Deployment::hosted;
    SpreadSeed seed{};
    /// The first verdict for a client that is new to the channel.
    std::uint64_t next_verdict = 0;
};

/// Why a server ends a session. The schema calls it `farewell`, where `none` is its absence.
enum class DisconnectReason : std::uint8_t {
    none = 0,
    bad_grant = 1,
    unknown_game = 2,
    wrong_game = 3,
    wrong_protocol = 4,
    wrong_deployment = 5,
    server_full = 6,
    match_full = 7,
    entities_taken = 8,
    superseded = 9,
    fell_behind = 10,
    match_ended = 11,
    server_stopping = 12,
    out_of_memory = 13,
};

[[nodiscard]] const char* name(DisconnectReason reason);

/// Past this many unacknowledged attacks a client refuses to make more.
inline constexpr std::size_t max_pending_attacks = 32;
inline constexpr std::size_t max_reports_per_packet = 8;

/// What a client tells the sender of its snapshots.
struct SnapshotAck {
    /// The newest that it has whole. Without one the epoch is `none`.
    Epoch epoch = Epoch::none;
    Tick tick;
    bool wants_repeats = false;
};

/// From a player, an observer or a host.
struct ClientPacket {
    ClientPacket() {}

    std::optional<Hello> hello;
    Ping ping;
    /// The client's clock does not run yet, so it asks for an answer at once.
    bool syncing = false;
    ChannelId channel = ChannelId::none;
    /// Every verdict below this has arrived.
    std::uint64_t next_verdict = 0;
    /// Later verdicts have arrived too, so some were lost.
    bool verdict_gap = false;
    /// Unacknowledged, oldest first.
    FixedVector<PlayerAction, max_pending_attacks> actions;
    std::optional<Commitment> commitment;
    /// Where the client's copy of the props ends, while it lacks some.
    std::optional<PropCursor> props_wanted;
    SnapshotAck snapshot_ack;
    /// Unacknowledged, and numbered from `first_report`. Their `player` is not sent.
    FixedVector<InexactReport, max_reports_per_packet> reports;
    std::uint32_t first_report = 0;
};

struct NumberedNotice {
    std::uint64_t index = 0;
    Notice notice;
};

/// With summaries, and without them.
inline constexpr std::size_t max_verdicts_per_packet = 32, max_verdict_tables_per_packet = 20;

/// Standalone: whether a player owns the shared bodies that its token names. The schema packs it into
/// `stewardship`.
struct SharedOwnership {
    /// How many times the player has been given them.
    std::uint32_t times_gained = 0;
    bool is_owner = false;
    /// Which they are, while it is their owner.
    EntityRange bodies{};

    /// Orders two states, since packets can overtake each other.
    [[nodiscard]] bool is_newer_than(const SharedOwnership& other) const {
        return std::pair(times_gained, !is_owner) > std::pair(other.times_gained, !other.is_owner);
    }
};

/// From the match's side: the server, or a host that relays.
struct ServerPacket {
    ServerPacket() {}

    std::optional<Welcome> welcome;
    std::optional<DisconnectReason> disconnect;
    Ping ping;
    /// The match's epoch, and unless its host has stalled, its time.
    Epoch epoch = Epoch::none;
    std::optional<MatchTime> now;
    ChannelId channel = ChannelId::none;
    /// Every attack below this has arrived.
    AttackNumber next_attack = 0;
    /// Which host packets have arrived. For a player, `next` acknowledges its reports.
    StreamAck stream;
    SharedOwnership shared_ownership;
    /// The version that rules the match. A client with another still plays, but its predictions are inexact.
    std::uint16_t judge = judge_version;
    /// How many verdicts the match has skipped on this channel so far.
    std::uint64_t skipped_verdicts = 0;
    /// The packet holds every verdict of its channel from `first_verdict` up to `end_verdict`.
    std::uint64_t first_verdict = 0, end_verdict = 0;
    FixedVector<NumberedNotice, max_verdicts_per_packet> verdicts;
    /// The bits of a `Snapshot`, or none.
    Bytes snapshot;
};

/// The rest of a snapshot that did not fit a `ServerPacket`, or a host's broadcast.
struct Snapshot {
    Bytes bits;
};

inline constexpr std::size_t max_commands_per_packet = 24;
inline constexpr std::size_t max_overrides_per_packet = 64;
inline constexpr std::size_t max_prop_changes_per_packet = 20;
/// How long a server may put off acknowledging host packets that came in order.
inline constexpr Millis max_stream_ack_delay{30};

/// One piece of a host's reliable stream: its commands, then its samples or its changes of props.
struct HostPacket {
    HostPacket() {}

    ChannelId channel = ChannelId::none;
    std::uint64_t sequence = 0;
    FixedVector<MatchCommand, max_commands_per_packet> commands;
    std::optional<Samples> samples;
    /// It may be taken once the packet this many before it has been, though others are missing. With zero it
    /// waits for all of them.
    std::uint16_t follows = 0;
    /// With `follows`: how many ticks just before that of `samples` the host did not send.
    std::uint16_t ticks_skipped = 0;
    std::optional<PropChanges> props;
    FixedVector<RelevanceOverride, max_overrides_per_packet> relevance;
    /// A packet with parity is not part of the stream, and has nothing else but its channel.
    std::optional<Parity> parity;
};

inline constexpr std::size_t max_removed_per_packet = 256;

/// Standalone: where an owner's bodies are at one time.
struct OwnerPoses {
    MatchTime time;
    PoseList poses;
    FixedVector<EntityId, max_removed_per_packet> removed;
};

using Message = std::variant<ClientPacket, ServerPacket, HostPacket, Snapshot, PropChanges, OwnerPoses>;

/// Room for the poses of a message that carries them packed.
struct UnpackedPoses {
    static constexpr std::size_t max_poses = 96, max_values = 6144;

    FixedVector<PoseHead, max_poses> heads;
    FixedVector<std::int16_t, max_values> values;
};

}  // namespace hantei
