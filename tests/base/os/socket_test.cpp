#include "base/os/udp_socket.hpp"
#include "tests/protocol/session/network.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ipv6.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;

Incoming next_datagram(const UdpSocket& socket, MutableBytes buffer) {
    REQUIRE(*socket.wait(5s));
    const std::optional<Incoming> incoming = *socket.receive_from(buffer);
    REQUIRE(incoming.has_value());
    return *incoming;
}

TEST_CASE("A session runs over loopback sockets: IPv4, IPv6, and an IPv6 socket to an IPv4 server") {
    const auto families = GENERATE(std::pair(Family::v4, Family::v4), std::pair(Family::v6, Family::v6),
                                   std::pair(Family::v6, Family::v4));
    if (families.first == Family::v6 && !has_ipv6_loopback()) return;
    const UdpSocket client_socket = *UdpSocket::open(families.first);
    const UdpSocket server_socket = *UdpSocket::bind(Address::loopback(families.second, 0));
    const Address listening = *server_socket.local_address();
    REQUIRE(listening.is_loopback());

    Random random(1);
    auto settings = small_server();
    settings.public_addresses = {listening};
    auto server = *ServerSessions::create(settings, random);
    const Instant now;
    auto client =
        *ClientSession::create(*mint_token({.servers = {listening}}, key_of(1), epoch_unix_s, random), now);

    const auto client_send = [&](const Address& to, Bytes bytes) {
        CHECK(*client_socket.send_to(to, bytes));
    };
    const auto server_send = [&](const Address& to, Bytes bytes) {
        CHECK(*server_socket.send_to(to, bytes));
    };
    DatagramBuffer buffer{};
    const auto server_receives = [&] {
        const Incoming incoming = next_datagram(server_socket, buffer);
        return server.receive(incoming.from, incoming.bytes, now, epoch_unix_s, server_send);
    };
    const auto client_receives = [&] {
        const Incoming incoming = next_datagram(client_socket, buffer);
        return client.receive(incoming.from, incoming.bytes, now);
    };
    for (int round_trip = 0; round_trip < 2; ++round_trip) {
        client.update(now, client_send);
        server_receives();
        client_receives();
    }
    const Buffer payload(max_payload_bytes, 7);
    REQUIRE(client.send_payload(payload, now, client_send));
    const Received received = server_receives();
    REQUIRE(server.send_payload(received.slot, received.payload, now, server_send));
    const Bytes echo = client_receives();
    CHECK((Buffer(echo.begin(), echo.end()) == payload));
}

TEST_CASE("A socket tells an empty datagram from none at all, and cuts one that does not fit") {
    const UdpSocket socket = *UdpSocket::bind(Address::loopback(Family::v4, 0));
    const Address self = *socket.local_address();
    CHECK(socket.set_buffer_sizes(1 << 16, 1 << 16));
    Buffer buffer(100);
    for (const std::size_t size : {0, 100, 101}) {
        REQUIRE(*socket.send_to(self, Buffer(size)));
        const Incoming incoming = next_datagram(socket, buffer);
        CHECK(incoming.from == self);
        CHECK(incoming.bytes.size() == std::min(size, buffer.size()));
    }
    CHECK_FALSE(*socket.wait(1ms));
    CHECK_FALSE(*socket.wait(-1s));
    CHECK_FALSE(socket.receive_from(buffer)->has_value());
}

TEST_CASE("Sending and receiving on a socket do not allocate") {
    const UdpSocket socket = *UdpSocket::bind(Address::loopback(Family::v4, 0));
    const Address self = *socket.local_address();
    DatagramBuffer buffer{};
    const std::size_t before = allocation_count();
    const bool arrived =
        *socket.send_to(self, buffer) && *socket.wait(5s) && socket.receive_from(buffer)->has_value();
    const std::size_t allocations = allocation_count() - before;
    CHECK(arrived);
    CHECK(allocations == 0);
}

TEST_CASE("A port in use is refused by name, until its socket is replaced") {
    UdpSocket first = *UdpSocket::bind(Address::loopback(Family::v4, 0));
    const Address taken = *first.local_address();
    CHECK_THAT(UdpSocket::bind(taken).error().message,
               ContainsSubstring("cannot bind " + to_string(taken) + ": "));
    first = *UdpSocket::open(Family::v4);
    CHECK(static_cast<bool>(UdpSocket::bind(taken)));
}

TEST_CASE("An IPv4 socket refuses an IPv6 destination") {
    const UdpSocket socket = *UdpSocket::open(Family::v4);
    CHECK_THAT(socket.send_to(Address::loopback(Family::v6, 9), Buffer(1)).error().message,
               ContainsSubstring("IPv4 socket"));
}

TEST_CASE("Numeric addresses and localhost resolve") {
    CHECK(*resolve("127.0.0.1:5") == Address::loopback(Family::v4, 5));
    CHECK(*resolve("[::1]:5") == Address::loopback(Family::v6, 5));
    const Address local = *resolve("localhost:5");
    CHECK(local.is_loopback());
    CHECK(local.port() == 5);
    CHECK_THAT(resolve("localhost").error().message, ContainsSubstring("1.2.3.4:5"));
}

}  // namespace
}  // namespace hantei::test
