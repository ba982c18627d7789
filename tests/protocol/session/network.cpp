#include "tests/protocol/session/network.hpp"

namespace hantei::test {
namespace {

Buffer copy(Bytes bytes) {
    return {bytes.begin(), bytes.end()};
}

Buffer sealed(PacketType type, std::uint64_t sequence, Bytes body, const Key& key) {
    DatagramBuffer out;
    return copy(seal_packet(type, sequence, body, key, default_protocol_id, out));
}

}  // namespace

Address server_address(std::uint8_t number) {
    return Address::v4({192, 0, 2, number}, 40000);
}

Address client_address(std::size_t number) {
    const auto port = static_cast<std::uint16_t>(1000 + number);
    return number % 2 == 0 ? Address::v4({198, 51, 100, 1}, port)
                           : Address::v6({0x20, 0x01, 0x0D, 0xB8}, port);
}

Key key_of(std::uint8_t fill) {
    Key key;
    key.bytes.fill(fill);
    return key;
}

ServerSessionSettings small_server() {
    return {.keys = {key_of(1)},
            .public_addresses = {server_address()},
            .start_unix_s = epoch_unix_s - 1,
            .max_sessions = 8,
            .max_pending = 8,
            .max_used_tokens = 64};
}

TokenTerms terms_for(std::uint64_t client_id) {
    TokenTerms terms{.client_id = client_id, .servers = {server_address()}};
    terms.user_data.fill(static_cast<std::uint8_t>(client_id));
    return terms;
}

Buffer request_for(const Token& token) {
    DatagramBuffer out;
    return copy(write_request(read_token(token)->sealed, out));
}

Buffer from_client(const Token& token, PacketType type, std::uint64_t sequence, Bytes body) {
    return sealed(type, sequence, body, read_token(token)->session.client_to_server);
}

Buffer from_server(const Token& token, PacketType type, std::uint64_t sequence, Bytes body) {
    return sealed(type, sequence, body, read_token(token)->session.server_to_client);
}

std::uint64_t Network::Client::sequence(std::uint64_t count) const {
    // A fresh session from the same token numbers its first response as this one did.
    ClientSession twin = *ClientSession::create(token, {});
    twin.receive(twin.server(), from_server(token, PacketType::challenge, 0, Challenge{}), {});
    std::uint64_t first = 0;
    twin.update({}, [&](const Address&, Bytes response) { first = parse_packet(response)->sequence; });
    return first + count;
}

Network::Network(const ServerSessionSettings& settings, std::uint64_t seed)
    : random(seed), server(*ServerSessions::create(settings, random)) {}

std::uint64_t Network::unix_s() const {
    return epoch_unix_s + now.time_since_epoch() / std::chrono::seconds(1) + clock_error_s;
}

Token Network::mint(const TokenTerms& terms, const Key& key) {
    return *mint_token(terms, key, unix_s(), random);
}

Network::Client& Network::add(const Token& token, const ClientSessionSettings& settings) {
    clients.push_back(
        {client_address(clients.size()), token, *ClientSession::create(token, now, settings), {}});
    return clients.back();
}

Network::Client& Network::connect(std::uint64_t client_id) {
    Client& client = add(mint(terms_for(client_id)));
    while (!client.session.connected() && !client.session.ended()) {
        run(Millis(10));
    }
    return client;
}

void Network::restart(ServerSessionSettings settings) {
    settings.start_unix_s = unix_s();
    settings.start_at = now;
    server = *ServerSessions::create(settings, random);
}

void Network::run(Nanos duration) {
    for (const Instant end = now + duration; now < end;) {
        now += Millis(10);
        for (Client& client : clients) {
            client.session.update(now, sender(client.address));
        }
        server.update(now, unix_s(), sender(server_address()), [&](Slot slot) { timed_out.push_back(slot); });
        while (delivered_ < sent.size()) {
            const Datagram datagram = sent[delivered_++];
            if (link(datagram)) deliver(datagram);
        }
    }
}

void Network::deliver(const Datagram& datagram) {
    if (datagram.to == server_address()) inject(datagram.from, datagram.bytes);
    for (Client& client : clients) {
        if (client.address != datagram.to) continue;
        const Bytes payload = client.session.receive(datagram.from, datagram.bytes, now);
        if (!payload.empty()) client.payloads.push_back(copy(payload));
    }
}

Received Network::inject(const Address& from, Bytes datagram) {
    const Received received = server.receive(from, datagram, now, unix_s(), sender(server_address()));
    if (received.kind == Received::Kind::connected) connected.push_back(received.slot);
    if (received.kind == Received::Kind::disconnected) disconnected.push_back(received.slot);
    if (received.kind == Received::Kind::payload) payloads.push_back(copy(received.payload));
    return received;
}

Buffer Network::last_challenge(const Token& token) const {
    for (auto datagram = sent.rbegin(); datagram != sent.rend(); ++datagram) {
        const Packet packet = *parse_packet(datagram->bytes);
        if (packet.type != PacketType::challenge) continue;
        BodyBuffer body{};
        return copy(
            *open_packet(packet, read_token(token)->session.server_to_client, default_protocol_id, body));
    }
    return {};
}

}  // namespace hantei::test
