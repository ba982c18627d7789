#pragma once

#include <functional>

#include "protocol/session/client_session.hpp"
#include "shared/net/event_queue.hpp"
#include "shared/net/verdict_inbox.hpp"

namespace hantei {

/// The numbers are those of the C API.
enum class LinkState : std::uint8_t { disconnected = 0, connecting = 1, connected = 2 };

struct Traffic {
    std::uint64_t bytes_sent = 0, bytes_received = 0, dropped = 0;
};

/// A client's or a host's end of its peer channel: the session or the relay that carries it, the greeting,
/// the round trip, and the verdicts in order. The channel outlives each session. Feed it bytes, act on what
/// they held, and then drain `verdicts()`.
class ClientChannel {
public:
    using SendDatagram = std::function<void(const Address&, Bytes)>;
    using SendPayload = std::function<void(Bytes)>;

    /// Who is at this end. A token for the other kind ends the session as `wrong_role`.
    enum class End : std::uint8_t { client, host };

    /// A packet from the match, on this channel.
    struct Reply {
        const ServerPacket* packet;
        /// The round trip that this packet measured.
        std::optional<Nanos> rtt;
        /// The packet opens a new channel, so the match remembers nothing that came before.
        bool is_new_channel = false;
    };
    /// Part of the session's handshake, or a packet that needs nothing more done.
    struct Handled {};
    struct Dropped {};
    /// What some bytes held. It is valid until the channel is next fed.
    using Input = std::variant<Dropped, Handled, Reply, Snapshot, PropChanges>;

    /// `identity` is random and not zero. With a `relay`, payloads go through it and there is no session.
    ClientChannel(const Game& game, End end, EventQueue& events, std::uint64_t identity,
                  SendPayload relay = {});

    /// With a `flush`, `send` may hold datagrams back until that is called.
    void open(ClientSession session, SendDatagram send, std::function<void()> flush = {});
    /// Tells the match that this host sends its players their snapshots itself.
    void announce_broadcast() { broadcasts_ = true; }
    /// Counts a packet that turned out to be of no use.
    void count_dropped() { ++traffic_.dropped; }
    /// Ends the session without an event.
    void close();

    Input receive_datagram(const Address& from, Bytes datagram, Instant now);
    /// Takes a packet that the game carried from the host, at any alignment.
    Input receive_from_host(Bytes packet, Instant now);
    [[nodiscard]] VerdictInbox& verdicts() { return inbox_; }
    void update(Instant now);

    /// Packets leave at the game's `packet_hz` while the match is waiting for something: the greeting, an
    /// acknowledgement, a new round trip, or whatever makes the caller say `is_awaited`. Otherwise they leave
    /// every `max_ack_delay`, since receiving a datagram is most of what a player costs a server.
    [[nodiscard]] bool is_packet_due(Instant now, bool is_awaited = false) const;
    /// Adds the greeting, the ping and the acknowledgements to the packet, and sends it.
    void send(ClientPacket& packet, Instant now);
    void send_payload(Bytes payload, Instant now);
    /// The datagrams that `sends` sends leave in one system call, which is far cheaper for both kernels.
    void send_batch(FunctionRef<void()> sends);

    [[nodiscard]] LinkState state() const;
    [[nodiscard]] bool is_welcomed() const { return welcomed_; }
    /// The last welcome, which outlasts its session.
    [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
    [[nodiscard]] ChannelId id() const { return id_; }
    /// The version of the judge that rules the match: this library's own until a packet says otherwise.
    [[nodiscard]] std::uint16_t judge() const { return judge_; }
    [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }
    /// Why the last session ended, or empty.
    [[nodiscard]] const char* ending() const { return ending_; }
    [[nodiscard]] Traffic traffic() const;

private:
    [[nodiscard]] bool can_send() const { return relay_ || (session_ && session_->connected()); }
    /// The payload must be 8-byte aligned. A `ServerPacket` is dropped unless `is_from_match`.
    Input receive_payload(Bytes payload, bool is_from_match, Instant now);
    Input take(const ServerPacket& packet, Bytes payload, Instant now);
    void end(const char* why);
    void transmit(const Address& to, Bytes datagram);

    const Game& game_;
    End end_;
    EventQueue& events_;
    std::uint64_t identity_;
    SendPayload relay_;
    SendDatagram send_datagram_;
    std::function<void()> flush_;
    bool is_batching_ = false;
    bool broadcasts_ = false;
    std::optional<ClientSession> session_;
    const char* ending_ = "";
    Traffic traffic_;

    bool welcomed_ = false;
    std::optional<Welcome> welcome_;
    ChannelId id_ = ChannelId::none;
    std::uint16_t judge_ = judge_version;
    RoundTrip round_trip_;
    /// When the last packet left, and when the next may at `packet_hz`.
    Instant packet_sent_at_, packet_due_at_;
    /// The payloads that have arrived since the last packet left.
    std::uint32_t unacknowledged_ = 0;
    VerdictInbox inbox_;
    /// How many verdicts the game has been told that this channel skipped.
    std::uint64_t skipped_ = 0;
    /// What the last `Input` refers to.
    Payload relayed_;
    Message message_;
};

}  // namespace hantei
