#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "protocol/session/client_session.hpp"
#include "protocol/session/server_sessions.hpp"

namespace hantei::test {

using Buffer = std::vector<std::uint8_t>;

inline constexpr std::uint64_t epoch_unix_s = 1'800'000'000;

/// Addresses from the ranges kept for documentation. Nothing is ever sent to them.
[[nodiscard]] Address server_address(std::uint8_t number = 1);
[[nodiscard]] Address client_address(std::size_t number);

[[nodiscard]] Key key_of(std::uint8_t fill);
/// A small server at `server_address()`, with the key `key_of(1)`, that is ready at the epoch.
[[nodiscard]] ServerSessionSettings small_server();
[[nodiscard]] TokenTerms terms_for(std::uint64_t client_id);

[[nodiscard]] Buffer request_for(const Token& token);
/// What the token's client, or its server, would send.
[[nodiscard]] Buffer from_client(const Token& token, PacketType type, std::uint64_t sequence, Bytes body);
[[nodiscard]] Buffer from_server(const Token& token, PacketType type, std::uint64_t sequence, Bytes body);

struct Datagram {
    Address from;
    Address to;
    Buffer bytes;

    friend bool operator==(const Datagram&, const Datagram&) = default;
};

/// One server and its clients, joined in memory on a virtual clock.
class Network {
public:
    struct Client {
        Address address;
        Token token;
        ClientSession session;
        std::vector<Buffer> payloads;

        /// The sequence of the client's packet number `count`, from 0.
        [[nodiscard]] std::uint64_t sequence(std::uint64_t count) const;
    };

    explicit Network(const ServerSessionSettings& settings = small_server(), std::uint64_t seed = 1);

    [[nodiscard]] std::uint64_t unix_s() const;
    [[nodiscard]] Token mint(const TokenTerms& terms, const Key& key = key_of(1));
    /// At a new address.
    Client& add(const Token& token, const ClientSessionSettings& settings = {});
    /// Adds a client and runs until its handshake is over.
    Client& connect(std::uint64_t client_id);
    void restart(ServerSessionSettings settings = small_server());

    /// Steps of 10 ms, in each of which both ends update and everything in flight arrives.
    void run(Nanos duration);
    /// Hands the server one datagram at once.
    Received inject(const Address& from, Bytes datagram);
    /// The body of the last challenge that the server sent, which must be for this token.
    [[nodiscard]] Buffer last_challenge(const Token& token) const;

    /// A `Send` for whoever is at `from`.
    [[nodiscard]] auto sender(const Address& from) {
        return [this, from](const Address& to, Bytes bytes) {
            sent.push_back({from, to, Buffer(bytes.begin(), bytes.end())});
        };
    }

    Random random;
    Instant now;
    /// How far the wall clock is ahead. The server and the minter share it.
    std::int64_t clock_error_s = 0;
    ServerSessions server;
    std::deque<Client> clients;
    /// Sees each datagram before it arrives, and returns false to lose it.
    std::function<bool(const Datagram&)> link = [](const Datagram&) { return true; };

    std::vector<Datagram> sent;
    std::vector<Slot> connected;
    std::vector<Slot> disconnected;
    std::vector<Slot> timed_out;
    std::vector<Buffer> payloads;

private:
    void deliver(const Datagram& datagram);

    std::size_t delivered_ = 0;
};

}  // namespace hantei::test
