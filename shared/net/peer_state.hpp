#pragma once

#include "base/core/rate_limit.hpp"
#include "shared/wire/messages.hpp"

namespace hantei {

/// The match's side of its conversation with one host, player or observer. It outlives a connection.
struct PeerState {
    Role role = Role::player;
    /// `next_attack` follows the attacks that have arrived.
    Join terms;

    // Set by whoever carries the packets.
    /// Nothing is sent to a seat that is not.
    bool reachable = false;
    /// The carrier's own name for where they go.
    std::uint32_t line = 0;
    StreamAck stream;
    std::uint32_t stewardship = 0;
    /// Attacks beyond it are not acknowledged, so they come again.
    RateLimit attack_rate;

    // Kept by the desk.
    /// None until a client has said hello, and again once it has fallen behind.
    ChannelId id = ChannelId::none;
    std::uint64_t client = 0;
    RoundTrip round_trip;
    /// The client has acknowledged the verdicts below the first, and been sent those below the second.
    std::uint64_t acknowledged = 0, sent = 0;
    /// When the unacknowledged verdicts were last sent from their start, or last shrank.
    Instant waiting_since;
    Instant resent_at;
    /// Bounds the packets that follow another at once, which a client that never acknowledges could ask for.
    RateLimit backlog_rate;
    /// When its next packet is.
    Instant due_at = Instant::max();
    bool owes_welcome = false;

    [[nodiscard]] PlayerId player() const { return terms.player; }
};

/// What a seat hears of a verdict.
enum class Hearing : std::uint8_t {
    all,
    /// All of this verdict, but perhaps none of the attack's others.
    part,
    /// Without the contacts.
    outcome,
    nothing,
};

[[nodiscard]] Hearing hearing(const PeerState& seat, const Verdict& verdict, Audience audience);

/// Enough for a shot and a steer in every tick, and for a share of attacks by each body.
[[nodiscard]] RateLimit attack_rate_for(const OwnedEntities& entities, const Rules& rules);

}  // namespace hantei
