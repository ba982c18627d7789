#include "base/os/batch.hpp"

#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ipv6.hpp"

namespace hantei::test {
namespace {

using namespace std::chrono_literals;
using Datagrams = std::vector<std::vector<std::uint8_t>>;

UdpSocket on_loopback() {
    return *UdpSocket::bind(Address::loopback(Family::v4, 0));
}

/// Runs of one size, a shorter end, a longer datagram after it, and more than one batch holds.
Datagrams mixed_datagrams() {
    std::vector<std::size_t> sizes{100, 100, 100, 40, 40, 100, max_datagram_bytes, max_datagram_bytes, 1};
    sizes.resize(60, 64);
    Datagrams datagrams;
    for (const std::size_t size : sizes) {
        datagrams.emplace_back(size, static_cast<std::uint8_t>(datagrams.size()));
    }
    return datagrams;
}

TEST_CASE("A batch arrives as the datagrams that went in, whether or not it is read in batches") {
    const UdpSocket sender = on_loopback(), batched = on_loopback(), plain = on_loopback();
    BatchWriter writer(sender);
    BatchReader reader(batched);
    const Datagrams sent = mixed_datagrams();
    for (const UdpSocket* to : {&batched, &plain}) {
        const Address address = *to->local_address();
        const std::size_t before = allocation_count();
        for (const auto& datagram : sent) {
            writer.send(address, datagram);
        }
        writer.flush();
        CHECK(allocation_count() == before);
    }
    CHECK(writer.refused() == 0);

    Datagrams arrived;
    while (arrived.size() < sent.size() && *batched.wait(5s)) {
        reader.read([&](const Address& from, Bytes datagram, Nanos) {
            CHECK(from == *sender.local_address());
            arrived.emplace_back(datagram.begin(), datagram.end());
        });
    }
    CHECK(arrived == sent);

    arrived.clear();
    for (std::array<std::uint8_t, max_datagram_bytes> buffer{};
         arrived.size() < sent.size() && *plain.wait(5s);) {
        const Bytes datagram = (*plain.receive_from(buffer)).value().bytes;
        arrived.emplace_back(datagram.begin(), datagram.end());
    }
    CHECK(arrived == sent);
}

#ifdef __linux__
TEST_CASE("Replies from a wildcard bind leave from the address that was asked, alone and in runs") {
    const Family family = GENERATE(Family::v4, Family::v6);
    if (family == Family::v6 && !has_ipv6_loopback()) return;
    const auto server = UdpSocket::bind(Address::any(family, 0));
    if (!server) FAIL(server.error().message);
    BatchReader reader(*server);
    BatchWriter writer(*server);
    const std::uint16_t port = server->local_address()->port();
    // One client asks at three addresses, so only their sources tell the runs of replies apart.
    const UdpSocket client = on_loopback();
    const std::array asked{Address::v4({127, 0, 0, 2}, port), Address::v4({127, 0, 0, 1}, port),
                           Address::v4({127, 0, 0, 3}, port)};
    for (std::uint8_t i = 0; i < 3; ++i) {
        REQUIRE(*client.send_to(asked[i], std::array{i}));
    }

    std::size_t sent = 0;
    while (sent < 1 + 21 + 41 && *server->wait(5s)) {
        reader.read([&](const Address& from, Bytes datagram, Nanos) {
            CHECK(to_string(from) == to_string(*client.local_address()));
            for (int copy = 0; copy <= 20 * datagram[0]; ++copy, ++sent) {
                writer.send(from, datagram);
            }
        });
    }
    writer.flush();
    std::size_t arrived = 0;
    for (std::array<std::uint8_t, 8> buffer{}; arrived < sent && *client.wait(5s); ++arrived) {
        const Incoming reply = (*client.receive_from(buffer)).value();
        REQUIRE(reply.bytes.size() == 1);
        CHECK(to_string(reply.from) == to_string(asked.at(reply.bytes[0])));
    }
    CHECK(arrived == 1 + 21 + 41);
}

TEST_CASE("A wildcard bind answers an IPv6 peer through the local address that it asked") {
    if (!has_ipv6_loopback()) return;
    const auto client = UdpSocket::bind(Address::loopback(Family::v6, 0));
    if (!client) FAIL(client.error().message);
    const UdpSocket server = *UdpSocket::bind(Address::any(Family::v6, 0));
    BatchReader reader(server);
    BatchWriter writer(server);
    const Address asked = Address::loopback(Family::v6, server.local_address()->port());
    std::array<std::uint8_t, 1> buffer{};
    REQUIRE(*client->send_to(asked, buffer));
    REQUIRE(*server.wait(5s));
    reader.read([&](const Address& from, Bytes datagram, Nanos) {
        CHECK(from == client->local_address()->via(asked.ip_v6()));
        writer.send(from, datagram);
    });
    writer.flush();
    REQUIRE(*client->wait(5s));
    CHECK((*client->receive_from(buffer)).value().from == asked);
}
#endif

TEST_CASE("A datagram that cannot be sent is counted, and those after it still go") {
    const UdpSocket sender = on_loopback(), receiver = on_loopback();
    BatchWriter writer(sender);
    const std::array<std::uint8_t, 3> datagram{1, 2, 3};
    writer.send(Address::loopback(Family::v4, 0), datagram);
    writer.send(*receiver.local_address(), datagram);
    writer.flush();
    CHECK(writer.refused() == 1);
    CHECK(*receiver.wait(5s));
}

}  // namespace
}  // namespace hantei::test
