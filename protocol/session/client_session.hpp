#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/core/instant.hpp"
#include "protocol/session/packet.hpp"
#include "protocol/session/replay_window.hpp"
#include "protocol/session/token.hpp"

namespace hantei {

enum class ClientState : std::uint8_t {
    sending_request,
    sending_response,
    connected,
    // The rest are final.
    disconnected,  ///< By either side, on purpose.
    denied,        ///< The last server in the token is full.
    request_timed_out,
    response_timed_out,
    connection_timed_out,
    token_expired,
};

[[nodiscard]] const char* name(ClientState state);

struct ClientSessionSettings {
    /// Ends a connected session after this much silence, if that is sooner than the token's timeout.
    std::optional<Nanos> max_silence;
    /// Between handshake packets, and between keep-alives when no payload is sent.
    Nanos keep_alive_interval = Millis(100);
};

/// The client's end of one netcode 1.02 session. It has no socket or clock and never allocates. To
/// reconnect, assign one made from a new token: two sessions from one token would repeat its nonces.
class ClientSession {
public:
    /// The first `update` sends the first request.
    [[nodiscard]] static Result<ClientSession> create(Bytes token, Instant now,
                                                      const ClientSessionSettings& settings = {});

    ClientSession(ClientSession&&) noexcept = default;
    ClientSession& operator=(ClientSession&&) noexcept = default;

    /// Returns the datagram's payload, 8-byte aligned and valid until the next `receive`. It is empty if the
    /// datagram was the session's own business, or was dropped and counted.
    Bytes receive(const Address& from, Bytes datagram, Instant now);

    /// Sends what is due and notices timeouts. Call it after receiving, and 20 times a second or more.
    void update(Instant now, Send send);

    /// Returns false, and sends nothing, unless connected and `payload` has 1 to `max_payload_bytes`.
    bool send_payload(Bytes payload, Instant now, Send send);

    /// Tells the server, if it may hold a slot. Does nothing once ended.
    void disconnect(Send send);

    [[nodiscard]] ClientState state() const { return state_; }
    [[nodiscard]] bool connected() const { return state_ == ClientState::connected; }
    [[nodiscard]] bool ended() const { return state_ > ClientState::connected; }
    /// The server being tried, or the one connected to. A token may mix address families.
    [[nodiscard]] const Address& server() const { return token_.session.servers[server_index_]; }
    [[nodiscard]] const ServerList& servers() const { return token_.session.servers; }
    [[nodiscard]] const DropCounts& drops() const { return drops_; }

private:
    ClientSession(const PublicToken& token, Instant now, const ClientSessionSettings& settings);

    [[nodiscard]] Result<Bytes, Drop> process(const Address& from, Bytes datagram, Instant now);
    [[nodiscard]] bool expects(PacketType type) const;
    [[nodiscard]] bool timed_out(Instant now) const;
    [[nodiscard]] bool token_expired(Instant now) const;
    void enter(ClientState state, Instant now);
    void try_next_server(ClientState failure, Instant now);
    void give_up_on_server(Instant now, Send send);
    void send_due_packet(Send send);
    void send_disconnects(Send send);
    void send_packet(PacketType type, Bytes body, Send send);

    PublicToken token_;
    ClientSessionSettings settings_;
    ClientState state_ = ClientState::sending_request;
    std::size_t server_index_ = 0;
    Instant started_at_;
    Instant heard_at_;
    Instant send_due_at_;
    /// Runs on from one server to the next, since the key stays the same. Its high half is the connection id.
    std::uint64_t next_sequence_;
    ReplayWindow window_;
    Challenge challenge_{};
    /// The latest path challenge, until `update` has echoed it.
    std::optional<KeepAlive> path_challenge_;
    DropCounts drops_;
    BodyBuffer body_{};
};

}  // namespace hantei
