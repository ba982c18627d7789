#include <sodium.h>

#include <algorithm>
#include <limits>
#include <set>
#include <string>

#include "tests/protocol/session/network.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t last_sequence = std::numeric_limits<std::uint64_t>::max();

Buffer with_byte(Buffer bytes, std::size_t at, std::uint8_t value) {
    bytes.at(at) = value;
    return bytes;
}

/// A request that is sealed with the right key, around a private part of zeros: it lists no server.
Buffer malformed_request(const Token& token) {
    Buffer request = request_for(token);
    const Buffer plain(1008);
    crypto_aead_xchacha20poly1305_ietf_encrypt(&request[54], nullptr, plain.data(), plain.size(), &request[1],
                                               29, nullptr, &request[30], key_of(1).bytes.data());
    return request;
}

/// Checks drops one by one, and remembers which reasons it has seen.
struct DropChecker {
    void operator()(Network& net, std::string_view reason, const Address& from, const Buffer& datagram) {
        INFO(reason);
        const DropCounts before = net.server.drops();
        const std::size_t sent = net.sent.size();
        const Received received = net.inject(from, datagram);
        REQUIRE(received.kind == Received::Kind::dropped);
        CHECK(name(received.drop) == reason);
        CHECK(net.server.drops()[received.drop] == before[received.drop] + 1);
        CHECK(net.server.drops().total() == before.total() + 1);
        CHECK(net.sent.size() - sent == (received.drop == Drop::server_full ? 1U : 0U));
        seen.insert(received.drop);
    }

    std::set<Drop> seen;
};

void check_packet_drops(DropChecker& drops) {
    Network net;
    auto& client = net.connect(1);
    const Address at = client.address;
    const auto payload = [&](std::uint64_t count) {
        return from_client(client.token, PacketType::payload, client.sequence(count), Buffer(8));
    };
    drops(net, "too_short", at, {});
    drops(net, "too_short", at, with_byte(Buffer(24), 0, 0x86));
    drops(net, "too_long", at, Buffer(max_datagram_bytes + 1));
    for (const int prefix : {0x05, 0x95, 0x17, 0x10}) {
        drops(net, "bad_prefix", at, with_byte(payload(5), 0, static_cast<std::uint8_t>(prefix)));
    }
    drops(net, "wrong_size", at, Buffer(request_bytes - 1));
    drops(net, "wrong_size", at, with_byte(Buffer(2 + max_payload_bytes + 1 + tag_bytes), 0, 0x15));
    drops(net, "wrong_size", at, from_client(client.token, PacketType::keep_alive, 5, Buffer(9)));
    drops(net, "unexpected_type", at, from_client(client.token, PacketType::denied, 5, {}));
    const Buffer forged = from_server(client.token, PacketType::payload, client.sequence(5), Buffer(8));
    drops(net, "unknown_sender", client_address(9), forged);
    drops(net, "forged", at, forged);
    net.inject(at, payload(1000));
    drops(net, "replayed", at, payload(1000));
    drops(net, "too_old", at, payload(744));
    net.server.limit_rate(net.connected[0], 1, 1);
    net.inject(at, payload(745));
    drops(net, "rate_limited", at, payload(1001));
}

void check_token_drops(DropChecker& drops) {
    Network net;
    const Address at = client_address(9);
    const auto request_after = [&](auto change) {
        TokenTerms terms = terms_for(1);
        change(terms);
        return request_for(net.mint(terms));
    };
    const Token token = net.mint(terms_for(1));
    drops(net, "wrong_version", at, with_byte(request_for(token), 12, '1'));
    drops(net, "wrong_protocol_id", at, request_after([](auto& terms) { terms.protocol_id = 1; }));
    drops(net, "token_forged", at, request_for(net.mint(terms_for(1), key_of(9))));
    drops(net, "token_malformed", at, malformed_request(token));
    drops(net, "wrong_server", at, request_after([](auto& terms) { terms.servers = {server_address(2)}; }));
    drops(net, "token_predates_server", at, request_after([](auto& terms) { terms.lifetime_s = 29; }));
    drops(net, "token_too_far_ahead", at, request_after([](auto& terms) { terms.lifetime_s = 36; }));
    CHECK(net.inject(at, request_after([](auto& terms) { terms.lifetime_s = 35; })).kind ==
          Received::Kind::nothing);

    net.inject(at, request_for(token));
    const Buffer response = from_client(token, PacketType::response, 0, net.last_challenge(token));
    net.now += 30s;
    drops(net, "token_expired", at, request_for(token));
    drops(net, "token_expired", at, response);
}

void check_admission_drops(DropChecker& drops) {
    auto settings = small_server();
    settings.max_sessions = 2;
    settings.max_pending = 1;
    settings.max_used_tokens = 3;
    Network net(settings);
    const auto request = [&](std::uint64_t id) { return request_for(net.mint(terms_for(id))); };
    auto& first = net.connect(1);
    drops(net, "address_connected", first.address, request(2));
    drops(net, "client_connected", client_address(9), request(1));

    const Token pending = net.mint(terms_for(2));
    net.inject(client_address(9), request_for(pending));
    drops(net, "token_pending_elsewhere", client_address(10), request_for(pending));
    drops(net, "pending_table_full", client_address(10), request(3));
    drops(net, "bad_challenge", client_address(9),
          from_client(pending, PacketType::response, 0, Challenge{}));
    net.inject(client_address(9), from_client(pending, PacketType::response, 1, net.last_challenge(pending)));
    drops(net, "server_full", client_address(10), request(3));

    first.session.disconnect(net.sender(first.address));
    net.run(10ms);
    drops(net, "token_consumed", first.address, request_for(first.token));
    net.inject(client_address(10), request(3));
    drops(net, "token_table_full", client_address(10), request(4));
    drops(net, "token_consumed", first.address, request_for(first.token));
    net.run(31s);
    CHECK(net.connect(4).session.connected());
}

TEST_CASE("Every reason for a drop is reached, named and counted") {
    DropChecker drops;
    check_packet_drops(drops);
    check_token_drops(drops);
    check_admission_drops(drops);
    CHECK(drops.seen.size() == drop_reason_count);
}

/// Every truncation, a flipped bit in every byte, and one byte too many.
std::vector<Buffer> damaged_forms(const Buffer& bytes) {
    std::vector<Buffer> forms{bytes};
    forms[0].push_back(0);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        forms.emplace_back(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(at));
        for (std::size_t bit = 0; bit < 8; ++bit) {
            if (at > 9 && bit != at % 8) continue;
            forms.push_back(with_byte(bytes, at, static_cast<std::uint8_t>(bytes[at] ^ (1U << bit))));
        }
    }
    return forms;
}

void converse(Network& net) {
    auto& client = net.connect(1);
    net.server.limit_rate(net.connected.at(0), 1, 1);
    client.session.send_payload(Buffer(40, 1), net.now, net.sender(client.address));
    net.server.send_payload(net.connected[0], Buffer(40, 2), net.now, net.sender(server_address()));
    net.run(200ms);
    client.session.disconnect(net.sender(client.address));
    net.run(10ms);
}

TEST_CASE("A conversation is the same, byte for byte, when every damaged form of each datagram comes first") {
    Network clean;
    converse(clean);

    Network noisy;
    std::uint64_t damaged = 0;
    noisy.link = [&](const Datagram& datagram) {
        for (const Buffer& form : damaged_forms(datagram.bytes)) {
            ++damaged;
            if (datagram.to == server_address()) {
                noisy.inject(datagram.from, form);
            } else {
                noisy.clients[0].session.receive(datagram.from, form, noisy.now);
            }
        }
        return true;
    };
    converse(noisy);

    const auto drops_in = [](const Network& net) {
        return net.server.drops().total() + net.clients[0].session.drops().total();
    };
    CHECK(damaged > 2 * request_bytes);
    CHECK(drops_in(noisy) == drops_in(clean) + damaged);
    CHECK((noisy.sent == clean.sent));
    CHECK((noisy.payloads == std::vector<Buffer>{Buffer(40, 1)}));
    CHECK((noisy.clients[0].payloads == std::vector<Buffer>{Buffer(40, 2)}));
    CHECK(noisy.disconnected.size() == 1);
}

TEST_CASE("Replayed and forged datagrams do not keep a silent session alive") {
    Network net;
    auto& client = net.connect(1);
    net.run(200ms);
    const std::vector<Datagram> recorded = net.sent;
    net.link = [](const Datagram&) { return false; };
    for (int second = 0; second < 5; ++second) {
        for (const Datagram& datagram : recorded) {
            for (const Buffer& bytes : {datagram.bytes, with_byte(datagram.bytes, 1, 0xEE)}) {
                net.inject(client.address, bytes);
                client.session.receive(server_address(), bytes, net.now);
            }
        }
        net.run(1s);
    }
    CHECK(net.timed_out.size() == 1);
    CHECK(client.session.state() == ClientState::connection_timed_out);
}

TEST_CASE("A forged sequence of 2^64 - 1 stalls neither end") {
    Network net;
    auto& client = net.connect(1);
    const Buffer forged = from_client(net.mint(terms_for(2)), PacketType::payload, last_sequence, Buffer{0});
    CHECK(net.inject(client.address, forged).drop == Drop::forged);
    CHECK(client.session.receive(server_address(), forged, net.now).empty());
    CHECK(client.session.drops()[Drop::forged] == 1);

    client.session.send_payload(Buffer{1}, net.now, net.sender(client.address));
    net.server.send_payload(net.connected[0], Buffer{2}, net.now, net.sender(server_address()));
    net.run(10ms);
    CHECK((net.payloads == std::vector<Buffer>{Buffer{1}}));
    CHECK((client.payloads == std::vector<Buffer>{Buffer{2}}));
}

TEST_CASE("An empty payload is never delivered, and a duplicated one only once") {
    Network net;
    auto& client = net.connect(1);
    std::size_t client_got = 0;
    // All three share a sequence, so the second also shows that the first left the window alone.
    for (const Buffer& body : {Buffer(), Buffer{1}, Buffer{1}}) {
        net.inject(client.address, from_client(client.token, PacketType::payload, last_sequence, body));
        const Buffer datagram = from_server(client.token, PacketType::payload, last_sequence, body);
        client_got += client.session.receive(server_address(), datagram, net.now).size();
    }
    CHECK((net.payloads == std::vector<Buffer>{Buffer{1}}));
    CHECK(client_got == 1);
    for (const DropCounts& drops : {net.server.drops(), client.session.drops()}) {
        CHECK(drops[Drop::wrong_size] == 1);
        CHECK(drops[Drop::replayed] == 1);
    }
}

TEST_CASE("A connected client ignores strangers and a late denial") {
    Network net;
    auto& client = net.connect(1);
    const Buffer goodbye = from_server(client.token, PacketType::disconnect, last_sequence, {});
    client.session.receive(server_address(2), goodbye, net.now);
    client.session.receive(server_address(), from_server(client.token, PacketType::denied, 1, {}), net.now);
    CHECK(client.session.connected());
    CHECK(client.session.drops()[Drop::unknown_sender] == 1);
    CHECK(client.session.drops()[Drop::unexpected_type] == 1);
}

TEST_CASE("The holder of two tokens cannot spend one and enter as the other") {
    Network net;
    const Token kept = net.mint(terms_for(1));
    const Token spent = net.mint(terms_for(2));
    net.inject(client_address(0), request_for(kept));
    const Buffer challenge = net.last_challenge(kept);
    net.inject(client_address(0), request_for(spent));
    CHECK(net.inject(client_address(0), from_client(spent, PacketType::response, 0, challenge)).drop ==
          Drop::bad_challenge);
}

TEST_CASE("Of two handshakes with one client id, only the first to finish takes a slot") {
    Network net;
    net.add(net.mint(terms_for(1)));
    net.add(net.mint(terms_for(1)));
    net.run(20ms);
    CHECK(net.connected.size() == 1);
    CHECK(net.server.drops()[Drop::client_connected] == 1);
}

TEST_CASE("A sender that never answers its challenge gets fewer bytes than it sent") {
    Network net;
    const Buffer request = request_for(net.mint(terms_for(1)));
    for (std::size_t i = 0; i < 20; ++i) {
        net.inject(client_address(i % 2), request);
        net.run(1s);
    }
    REQUIRE(net.sent.size() == 10);
    for (const Datagram& reply : net.sent) {
        CHECK(reply.to == client_address(0));
        CHECK(reply.bytes.size() < request.size() / 3);
    }
}

TEST_CASE("A rate limit passes its burst and then its rate, for that session alone") {
    Network net;
    net.connect(1);
    net.connect(2);
    net.server.limit_rate(net.connected[0], 20, 5);
    net.run(3s);
    for (int step = 0; step <= 100; ++step) {
        for (int copy = 0; copy < 3; ++copy) {
            net.clients[0].session.send_payload(Buffer{0}, net.now, net.sender(client_address(0)));
            net.clients[1].session.send_payload(Buffer{1}, net.now, net.sender(client_address(1)));
        }
        net.run(10ms);
    }
    CHECK(std::count(net.payloads.begin(), net.payloads.end(), Buffer{0}) == 5 + 20);
    CHECK(std::count(net.payloads.begin(), net.payloads.end(), Buffer{1}) == 303);
    CHECK(net.server.drops()[Drop::rate_limited] == 303 - 25);

    net.clients[0].session.disconnect(net.sender(client_address(0)));
    net.run(10ms);
    CHECK(net.disconnected.size() == 1);
}

}  // namespace
}  // namespace hantei::test
