#pragma once

#include <variant>

#include "protocol/channel/ping.hpp"
#include "protocol/channel/stream.hpp"
#include "shared/match/input.hpp"
#include "shared/match/verdict.hpp"
#include "shared/wire/grant.hpp"

// The messages of protocol/schema/message.fbs as plain values. docs/protocol.md says how they are used.

namespace hantei {

inline constexpr std::uint16_t protocol_version = 1;

/// Tells one match from any other with the same id, such as its successor after a restart. Never zero.
enum class Instance : std::uint64_t { none = 0 };

/// In every client packet until the client is welcomed.
struct Hello {
    /// The protocol versions that the client speaks.
    std::uint16_t min_protocol = protocol_version, max_protocol = protocol_version;
    std::uint16_t judge = judge_version;
    GameHash game{};
    /// Stays the same across this client's reconnects, and differs from any other's.
    std::uint64_t client = 0;
    /// The seat that the client last had, if any.
    Instance resume = Instance::none;
};

struct Welcome {
    std::uint16_t protocol = protocol_version;
    /// The `Hello::client` that this answers.
    std::uint64_t client = 0;
    /// Equal to `Hello::resume` when the conversation goes on where it stopped. Otherwise the client starts
    /// afresh from the numbers below.
    Instance seat = Instance::none;
    PlayerId player{};
    Role role = Role::player;
    Deployment deployment = Deployment::hosted;
    SpreadSeed seed{};
    AttackNumber next_attack = 1;
    std::uint64_t next_verdict = 0;
};

/// Why a server ends a session.
enum class Farewell : std::uint8_t {
    none = 0,
    bad_grant = 1,
    unknown_game = 2,
    wrong_game = 3,
    wrong_protocol = 4,
    wrong_judge = 5,
    wrong_deployment = 6,
    server_full = 7,
    match_full = 8,
    entities_taken = 9,
    superseded = 10,
    fell_behind = 11,
    draining = 12,
    match_ended = 13,
};

[[nodiscard]] const char* name(Farewell farewell);

/// Past this many unacknowledged attacks a client refuses to make more.
inline constexpr std::size_t max_pending_attacks = 32;

/// From a player, an observer or a host.
struct ClientPacket {
    std::optional<Hello> hello;
    Ping ping;
    /// The client's clock does not run yet, so it asks for an answer at once.
    bool syncing = false;
    /// The seat that `next_verdict` and the attacks' numbers belong to.
    Instance seat = Instance::none;
    /// Every verdict below this has arrived.
    std::uint64_t next_verdict = 0;
    /// Later verdicts have arrived too, so some were lost.
    bool verdict_gap = false;
    /// Unacknowledged, oldest first.
    FixedVector<Attack, max_pending_attacks> attacks;
    std::optional<Commitment> commitment;
};

struct NumberedVerdict {
    std::uint64_t index = 0;
    Verdict verdict;
};

inline constexpr std::size_t max_verdicts_per_packet = 20;

/// From the match's side: the server, or a host that relays.
struct ServerPacket {
    std::optional<Welcome> welcome;
    Farewell farewell = Farewell::none;
    Ping ping;
    /// The match's epoch, and unless its host has stalled, its time.
    Epoch epoch = Epoch::none;
    std::optional<MatchTime> now;
    Instance seat = Instance::none;
    /// Every attack below this has arrived.
    AttackNumber next_attack = 0;
    /// Which host packets have arrived.
    StreamAck stream;
    /// Odd while this player runs its token's shared bodies. It only rises.
    std::uint32_t stewardship = 0;
    /// The packet holds every verdict from `first_verdict` up to `end_verdict` that its reader may hear.
    std::uint64_t first_verdict = 0, end_verdict = 0;
    FixedVector<NumberedVerdict, max_verdicts_per_packet> verdicts;
};

inline constexpr std::size_t max_orders_per_packet = 24;

/// One piece of a host's reliable stream: its orders, then its samples.
struct HostPacket {
    Instance seat = Instance::none;
    std::uint64_t sequence = 0;
    FixedVector<Order, max_orders_per_packet> orders;
    std::optional<Samples> samples;
};

/// Standalone: where an owner's bodies are at one time.
struct OwnerPoses {
    MatchTime time;
    PoseList poses;
    FixedVector<EntityId, 64> removed;
};

/// `Samples` alone go from a host, or a server, to those who draw.
using Message = std::variant<ClientPacket, ServerPacket, HostPacket, Samples, OwnerPoses>;

}  // namespace hantei
