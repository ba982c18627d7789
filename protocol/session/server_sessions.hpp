#pragma once

#include <cstdint>
#include <optional>

#include "base/core/hash_table.hpp"
#include "base/core/instant.hpp"
#include "base/core/rate_limit.hpp"
#include "protocol/session/challenge.hpp"
#include "protocol/session/packet.hpp"
#include "protocol/session/replay_window.hpp"
#include "protocol/session/start_time.hpp"
#include "protocol/session/token.hpp"
#include "protocol/session/used_tokens.hpp"

namespace hantei {

/// A connected client's place, below `max_sessions`. It is reused once that session has ended.
enum class Slot : std::uint32_t {};

[[nodiscard]] constexpr std::uint32_t index_of(Slot slot) {
    return static_cast<std::uint32_t>(slot);
}

struct ServerSessionSettings {
    KeyRing keys;
    /// A token must list one of these.
    ServerList public_addresses;
    /// When this server started. A token that could be older is refused.
    std::uint64_t start_unix_s = 0;
    /// The steady clock at that moment, which exposes a step of the wall clock before the first datagram.
    Instant start_at{};
    /// The lifetime that the backend gives its tokens.
    std::uint32_t token_lifetime_s = default_token_lifetime_s;
    /// How far the backend's clock may run ahead of this server's.
    std::uint32_t clock_skew_s = 5;
    std::uint32_t max_sessions = 4096;
    /// The limit on handshakes in progress.
    std::uint32_t max_pending = 4096;
    /// Tokens answered and not yet expired.
    std::uint32_t max_used_tokens = 16384;
    /// Between keep-alives to a client that is sent no payload.
    Nanos keep_alive_interval = Millis(100);
    std::uint64_t protocol_id = default_protocol_id;
};

/// What one datagram meant.
struct Received {
    enum class Kind : std::uint8_t { nothing, dropped, connected, disconnected, payload };

    Kind kind = Kind::nothing;
    Drop drop{};    ///< If dropped.
    Slot slot{};    ///< If connected, disconnected, a payload, or dropped as `rate_limited`.
    Bytes payload;  ///< Never empty in a payload; 8-byte aligned, and valid until the next `receive`.
};

/// The server's end of every netcode 1.02 session on one port. It has no socket or clock, and takes all its
/// memory when created. A datagram that is not authentic changes nothing but its counter.
class ServerSessions {
public:
    /// `random` is used only during the call. Outside tests it must differ from one start to the next.
    [[nodiscard]] static Result<ServerSessions> create(const ServerSessionSettings& settings, Random& random);

    ServerSessions(ServerSessions&&) noexcept = default;
    ServerSessions& operator=(ServerSessions&&) noexcept = default;

    /// Sends at most one datagram, to `from`, and no larger than the one it was given. `prefetch` is told
    /// which session a datagram claims to be from, before it is decrypted, and must change nothing.
    Received receive(
        const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s, Send send,
        FunctionRef<void(Slot)> prefetch = [](Slot) {});

    /// Sends keep-alives and ends what has timed out; 20 calls a second are enough. The slot is already
    /// closed when `on_timed_out` gets it, and the callback may send to or disconnect others.
    void update(Instant now, std::uint64_t unix_s, Send send, FunctionRef<void(Slot)> on_timed_out);

    /// Returns false, and sends nothing, unless connected and `payload` has 1 to `max_payload_bytes`.
    bool send_payload(Slot slot, Bytes payload, Instant now, Send send);

    /// Tells the client and frees the slot, with no event. Does nothing if it is not connected.
    void disconnect(Slot slot, Send send);

    /// Drops the slot's payloads beyond this rate. A new session has no limit.
    void limit_rate(Slot slot, std::uint32_t per_second, std::uint32_t burst);

    /// These affect only later requests: sessions and handshakes carry on.
    void set_keys(const KeyRing& keys) { settings_.keys = keys; }
    void set_public_addresses(const ServerList& addresses) { settings_.public_addresses = addresses; }

    /// Whether a token minted now, by this server's clock, is accepted. It is from the second after the
    /// start, unless it could not be remembered, or told from a used one after the wall clock has stepped
    /// back.
    [[nodiscard]] bool ready(std::uint64_t unix_s) const;

    [[nodiscard]] bool connected(Slot slot) const { return sessions_.in_use(index_of(slot)); }
    /// These three still describe a session that has ended, until the next `receive`.
    [[nodiscard]] std::uint64_t client_id(Slot slot) const { return identity(slot).client_id; }
    [[nodiscard]] const UserData& user_data(Slot slot) const { return identity(slot).user_data; }
    [[nodiscard]] const Address& address(Slot slot) const { return sessions_[index_of(slot)].path.address; }

    [[nodiscard]] std::uint32_t session_count() const { return sessions_.size(); }
    /// How many times a session has followed its client to a new address.
    [[nodiscard]] std::uint64_t migrations() const { return migrations_; }
    [[nodiscard]] const DropCounts& drops() const { return drops_; }

private:
    /// What a token fixes for its handshake and its session.
    struct Peer {
        Key receive_key;
        Key send_key;
        std::int32_t timeout_s = 0;
        Instant heard_at;

        [[nodiscard]] bool timed_out(Instant now) const {
            return timeout_s > 0 && now - heard_at >= std::chrono::seconds(timeout_s);
        }
    };

    struct Pending {
        Peer peer;
        TokenId token{};
        std::uint64_t expires_unix_s = 0;
    };

    /// The validated address to which a session sends.
    struct Path {
        Address address;
        /// The highest sequence that has come from `address`.
        std::uint64_t newest = 0;
        /// When a sequence above `newest` first came from another address.
        std::optional<Instant> overtaken_at;
        /// False once another session's client has proven to be at `address`. Nothing is sent there then.
        bool is_held = true;
    };

    struct Session {
        Peer peer;
        Path path;
        std::uint64_t next_sequence = 0;
        Instant sent_at;
        /// Whether the client has shown that it knows it is connected.
        bool confirmed = false;
        ReplayWindow window;
        RateLimit rate;
        Identity identity;
    };

    /// One datagram's circumstances.
    struct Arrival {
        const Address& from;
        Instant now;
        std::uint64_t unix_s;
        Send send;
    };

    ServerSessions(const ServerSessionSettings& settings, Random& random);

    // In server_handshake.cpp.
    Received on_request(const Packet& packet, const Arrival& arrival);
    Received on_response(const Packet& packet, const Arrival& arrival);
    [[nodiscard]] Result<PrivateToken, Drop> check_token(const SealedToken& sealed,
                                                         std::uint64_t unix_s) const;
    Received deny(const Key& key, const Arrival& arrival);
    void send_handshake(PacketType type, Bytes body, const Key& key, const Arrival& arrival);
    Slot open_session(const Peer& peer, const Identity& who, std::uint64_t sequence, const Arrival& arrival);
    [[nodiscard]] static std::uint64_t first_handshake_sequence(Random& random);

    // In server_paths.cpp.
    [[nodiscard]] std::optional<Slot> find_session(const Address& from, std::uint64_t sequence) const;
    void advance_path(Slot slot, std::uint64_t sequence);
    void validate_path(Slot slot, const Packet& packet, Bytes body, const Arrival& arrival);
    [[nodiscard]] KeepAlive path_challenge(const Session& session, const Address& to) const;
    [[nodiscard]] bool vacate(const Address& address, Instant now);
    void take_path(Slot slot, const Address& address, std::uint64_t sequence);
    void release_path(Slot slot);

    // In server_sessions.cpp.
    Received on_session_packet(const Packet& packet, const Arrival& arrival,
                               FunctionRef<void(Slot)> prefetch);
    Received dropped(Drop reason, Slot slot = {});
    void send_keep_alive(Slot slot, Instant now, Send send);
    void send_packet(Slot slot, PacketType type, Bytes body, Send send);
    void close(Slot slot);
    [[nodiscard]] const Identity& identity(Slot slot) const { return sessions_[index_of(slot)].identity; }

    ServerSessionSettings settings_;
    Random random_;
    Challenger challenger_;
    UsedTokens used_tokens_;
    HashTable<Address, Pending> pending_;
    /// By client id. An entry's index is its slot.
    HashTable<std::uint64_t, Session> sessions_;
    HashTable<Address, Slot> slots_by_address_;
    HashTable<std::uint32_t, Slot> slots_by_connection_id_;
    std::uint64_t next_handshake_sequence_;
    KeyedHash path_hash_;
    StartTime start_;
    std::uint64_t migrations_ = 0;
    DropCounts drops_;
    BodyBuffer body_{};
};

}  // namespace hantei
