#pragma once

#include <functional>

#include "protocol/session/client_session.hpp"
#include "shared/client/event_queue.hpp"
#include "shared/net/verdict_inbox.hpp"

namespace hantei {

/// The numbers are those of the C API.
enum class LinkState : std::uint8_t { disconnected = 0, connecting = 1, connected = 2 };

struct Traffic {
    std::uint64_t bytes_sent = 0, bytes_received = 0, dropped = 0;
};

/// A client's or a host's end of its conversation with the match: the session or the relay under it, the
/// greeting, the round trip, and the verdicts in order. The conversation outlives each session.
class ClientChannel {
public:
    /// The client or the host.
    class Owner {
    public:
        /// Unless `resumed`, the match remembers nothing that came before.
        virtual void on_welcome(const ServerPacket& packet, bool resumed) = 0;
        /// `rtt` is the round trip that this packet measured.
        virtual void on_packet(const ServerPacket& packet, std::optional<Nanos> rtt, Instant now) = 0;
        /// Returns false to be given the verdict again later.
        virtual bool on_verdict(const Verdict& verdict, Instant now) = 0;
        virtual void on_samples(const Samples& samples, Instant now) = 0;
        [[nodiscard]] virtual bool can_be(Role role) const = 0;

    protected:
        ~Owner() = default;
    };
    using SendDatagram = std::function<void(const Address&, Bytes)>;
    using SendPayload = std::function<void(Bytes)>;

    /// `identity` is random and not zero. With a `relay`, payloads go through it and there is no session.
    ClientChannel(const Game& game, Owner& owner, EventQueue& events, std::uint64_t identity,
                  SendPayload relay = {});

    /// With a `flush`, `send` may hold datagrams back until that is called.
    void open(ClientSession session, SendDatagram send, std::function<void()> flush = {});
    /// Ends the session without an event.
    void close();

    void receive_datagram(const Address& from, Bytes datagram, Instant now);
    /// Takes what the game carried from the host. Returns false if it is dropped.
    bool receive_from_host(Bytes packet, Instant now);
    void update(Instant now);

    /// Whether the regular packet is due.
    [[nodiscard]] bool is_packet_due(Instant now) const { return can_send() && now >= packet_due_at_; }
    /// Adds the greeting, the ping and the acknowledgements, and sends it.
    void send(ClientPacket& packet, Instant now);
    void send_payload(Bytes payload, Instant now);
    /// What `sends` sends leaves as one batch, which is far cheaper for both kernels.
    void together(FunctionRef<void()> sends);

    [[nodiscard]] LinkState state() const;
    [[nodiscard]] bool is_welcomed() const { return welcomed_; }
    [[nodiscard]] bool is_relayed() const { return static_cast<bool>(relay_); }
    /// The last one, which outlasts its session.
    [[nodiscard]] const std::optional<Welcome>& welcome() const { return welcome_; }
    [[nodiscard]] ChannelId seat() const { return seat_; }
    /// The version that rules the match: this library's own until a packet says otherwise.
    [[nodiscard]] std::uint16_t judge() const { return judge_; }
    [[nodiscard]] const RoundTrip& round_trip() const { return round_trip_; }
    /// Why the last session ended, or empty.
    [[nodiscard]] const char* ending() const { return ending_; }
    [[nodiscard]] Traffic traffic() const;

private:
    [[nodiscard]] bool can_send() const { return relay_ || (session_ && session_->connected()); }
    /// The payload must be 8-byte aligned. Only the match's own side may speak for the match.
    bool receive_payload(Bytes payload, bool is_from_match, Instant now);
    void take(const ServerPacket& packet, Bytes payload, Instant now);
    void take_welcome(const ServerPacket& packet, const Welcome& welcome);
    void end(const char* why);
    void transmit(const Address& to, Bytes datagram);

    const Game& game_;
    Owner& owner_;
    EventQueue& events_;
    std::uint64_t identity_;
    SendPayload relay_;
    SendDatagram send_datagram_;
    std::function<void()> flush_;
    bool is_batching_ = false;
    std::optional<ClientSession> session_;
    const char* ending_ = "";
    Traffic traffic_;

    bool welcomed_ = false;
    std::optional<Welcome> welcome_;
    ChannelId seat_ = ChannelId::none;
    std::uint16_t judge_ = judge_version;
    RoundTrip round_trip_;
    VerdictInbox inbox_;
    Instant packet_due_at_;
};

}  // namespace hantei
