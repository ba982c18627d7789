#include <algorithm>

#include "tests/protocol/session/network.hpp"
#include "tests/support/catch.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

const Address stranger = client_address(90);

/// Sends one numbered payload each way every 10 ms.
void chat(Network& net, Network::Client& client, Slot slot, int steps) {
    for (int step = 0; step < steps; ++step) {
        const Buffer body(200, static_cast<std::uint8_t>(step));
        client.session.send_payload(Bytes(body).first(20), net.now, net.sender(client.address));
        net.server.send_payload(slot, body, net.now, net.sender(server_address()));
        net.run(10ms);
    }
}

std::size_t bytes_sent_to(const Network& net, const Address& to) {
    std::size_t bytes = 0;
    for (const Datagram& datagram : net.sent) {
        if (datagram.to == to) bytes += datagram.bytes.size();
    }
    return bytes;
}

TEST_CASE("A session follows its client to a new port, address or family, and loses none of its payloads") {
    Network net;
    auto& client = net.connect(1);
    const Slot slot = net.connected.at(0);
    const Address home = client.address;
    for (const Address& next :
         {home.with_port(7), Address::v4({203, 0, 113, 5}, 7), client_address(1), home}) {
        client.address = next;
        net.payloads.clear();
        client.payloads.clear();
        chat(net, client, slot, 50);
        CHECK(net.server.address(slot) == next);
        CHECK(net.payloads.size() == 50);
        // 100 ms of grace for the old address, and a step for the last echo.
        CHECK(client.payloads.size() >= 50 - 12);
    }
    CHECK(net.server.migrations() == 4);
    CHECK(net.server.drops().total() == 0);
    CHECK(net.connected.size() == 1);
}

TEST_CASE("An idle session follows its client through heavy loss") {
    Network net(small_server(), GENERATE(range(1, 21)));
    auto& client = net.connect(1);
    net.link = [&](const Datagram&) { return net.random.next() % 100 >= 30; };
    client.address = client_address(5);
    net.run(10s);
    CHECK(client.session.connected());
    CHECK(net.server.address(net.connected.at(0)) == client.address);
}

TEST_CASE("The address that a session left is free for another") {
    Network net;
    auto& first = net.connect(1);
    const Address left = std::exchange(first.address, client_address(5));
    net.run(500ms);
    auto& second = net.add(net.mint(terms_for(2)));
    second.address = left;
    net.run(100ms);
    CHECK(second.session.connected());
}

TEST_CASE("Two clients whose router swaps their ports both play on") {
    Network net;
    auto& first = net.connect(1);
    auto& second = net.connect(2);
    std::swap(first.address, second.address);
    net.run(500ms);
    CHECK(net.server.address(net.connected.at(0)) == first.address);
    CHECK(net.server.address(net.connected.at(1)) == second.address);
    net.run(10s);
    CHECK(first.session.connected());
    CHECK(second.session.connected());
}

TEST_CASE("A client takes over the port of one that has vanished, but not of one that is still there") {
    Network net;
    auto& mover = net.connect(1);
    auto& resident = net.connect(2);
    const Address port = resident.address;
    mover.address = port;
    net.run(1s);
    CHECK(net.server.migrations() == 0);

    resident.address = stranger;
    net.link = [](const Datagram& datagram) { return datagram.from != stranger; };
    net.run(10s);
    CHECK(net.server.address(net.connected.at(0)) == port);
    CHECK(mover.session.connected());
    CHECK((net.timed_out == std::vector{net.connected.at(1)}));
}

TEST_CASE("Replayed and forged datagrams from another address get no answer and move nothing") {
    Network net;
    auto& client = net.connect(1);
    const Address home = client.address;
    // The recording includes a real migration away, with its echo, and one back.
    client.address = stranger;
    chat(net, client, net.connected.at(0), 30);
    client.address = home;
    chat(net, client, net.connected.at(0), 30);
    const std::vector<Datagram> recorded = net.sent;
    const std::size_t answered = bytes_sent_to(net, stranger), payloads = net.payloads.size();

    net.link = [](const Datagram&) { return false; };
    for (int round = 0; round < 3; ++round) {
        for (Datagram datagram : recorded) {
            CHECK(net.inject(stranger, datagram.bytes).kind == Received::Kind::dropped);
            ++datagram.bytes[3];
            CHECK(net.inject(stranger, datagram.bytes).kind == Received::Kind::dropped);
        }
        net.run(300ms);
    }
    CHECK(net.server.address(net.connected.at(0)) == home);
    CHECK(bytes_sent_to(net, stranger) == answered);
    CHECK(net.payloads.size() == payloads);
}

TEST_CASE("Copies that outrun the originals do not move a session, even if their sender relays challenges") {
    const Millis lead{GENERATE(0, 30, 90)};
    const bool is_idle = GENERATE(false, true);
    Network net;
    auto& client = net.connect(1);
    const Slot slot = net.connected.at(0);
    std::deque<std::pair<Instant, Buffer>> originals;
    std::size_t copied_bytes = 0;
    net.link = [&](const Datagram& datagram) {
        if (datagram.to == stranger) client.session.receive(server_address(), datagram.bytes, net.now);
        if (datagram.from != client.address) return true;
        net.inject(stranger, datagram.bytes);
        copied_bytes += datagram.bytes.size();
        originals.emplace_back(net.now + lead, datagram.bytes);
        return false;
    };
    for (int step = 0; step < 200; ++step) {
        is_idle ? net.run(10ms) : chat(net, client, slot, 1);
        for (; !originals.empty() && originals.front().first <= net.now; originals.pop_front()) {
            net.inject(client.address, originals.front().second);
        }
    }
    CHECK(net.server.migrations() == 0);
    CHECK(bytes_sent_to(net, stranger) > 0);
    CHECK(bytes_sent_to(net, stranger) <= copied_bytes);
    CHECK(net.payloads.size() == (is_idle ? 0 : 200));
    CHECK(client.payloads.size() == net.payloads.size());
}

TEST_CASE("Copies from many addresses neither capture a client that is moving nor hold it back") {
    Network net;
    auto& client = net.connect(1);
    client.address = client_address(5);
    std::size_t copied_bytes = 0;
    net.link = [&](const Datagram& datagram) {
        if (datagram.from != client.address) return true;
        for (std::uint16_t port = 0; port < 20; ++port) {
            net.inject(stranger.with_port(port), datagram.bytes);
        }
        copied_bytes += datagram.bytes.size();
        return true;
    };
    chat(net, client, net.connected.at(0), 30);
    CHECK(net.server.migrations() == 1);
    CHECK(net.server.address(net.connected.at(0)) == client.address);
    CHECK(net.payloads.size() == 30);
    CHECK(bytes_sent_to(net, stranger.with_port(0)) <= copied_bytes);
}

TEST_CASE("A client cannot aim its session at an address where it does not receive") {
    Network net;
    auto& client = net.connect(1);
    const Slot slot = net.connected.at(0);
    const Address home = std::exchange(client.address, stranger);
    std::size_t spoofed_bytes = 0;
    net.link = [&](const Datagram& datagram) {
        if (datagram.from == stranger) spoofed_bytes += datagram.bytes.size();
        return datagram.to != stranger;
    };
    for (int step = 0; step < 100; ++step) {
        // The smallest payload is shorter than a challenge.
        client.session.send_payload(Buffer(step % 10 == 0 ? 8 : 1), net.now, net.sender(stranger));
        net.server.send_payload(slot, Buffer(1000), net.now, net.sender(server_address()));
        net.run(10ms);
    }
    CHECK(net.server.address(slot) == home);
    CHECK(bytes_sent_to(net, stranger) <= spoofed_bytes);
}

/// Opens a session as a client that numbers its own packets from `sequence`, and returns its token.
Token handshake(Network& net, std::uint64_t client_id, const Address& from, std::uint64_t sequence) {
    const Token token = net.mint(terms_for(client_id));
    net.inject(from, request_for(token));
    const Buffer response = from_client(token, PacketType::response, sequence, net.last_challenge(token));
    REQUIRE(net.inject(from, response).kind == Received::Kind::connected);
    return token;
}

TEST_CASE("A standard client, which counts from 0, plays from its own address and is unknown at any other") {
    Network net;
    const Token token = handshake(net, 1, client_address(0), 0);
    const auto payload = [&](std::uint64_t n) {
        return from_client(token, PacketType::payload, n, Buffer(40));
    };
    CHECK(net.inject(client_address(0), payload(1)).kind == Received::Kind::payload);
    CHECK(net.inject(stranger, payload(2)).drop == Drop::unknown_sender);
    CHECK(net.inject(client_address(0), payload(2)).kind == Received::Kind::payload);
    CHECK(bytes_sent_to(net, stranger) == 0);
}

TEST_CASE("Taking another session's connection id disturbs neither session") {
    Network net;
    auto& client = net.connect(1);
    const std::uint64_t taken = client.sequence(0);
    const Token token = handshake(net, 2, stranger, taken);
    CHECK(net.inject(stranger, from_client(token, PacketType::payload, taken + 1, Buffer(1))).kind ==
          Received::Kind::payload);
    net.server.disconnect(net.connected.at(1), net.sender(server_address()));
    client.address = client_address(5);
    net.run(500ms);
    CHECK(net.server.address(net.connected.at(0)) == client.address);
}

TEST_CASE("A session is still found at a new address after its count has carried into its connection id") {
    Network net;
    constexpr std::uint64_t last = 0x4000'0001'FFFF'FFFF;
    const Token token = handshake(net, 1, client_address(0), last);
    net.inject(client_address(0), from_client(token, PacketType::payload, last + 1, Buffer(1)));
    CHECK(net.inject(stranger, from_client(token, PacketType::payload, last + 2, Buffer(1))).kind ==
          Received::Kind::payload);
}

}  // namespace
}  // namespace hantei::test
