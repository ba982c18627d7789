#include "base/os/batch.hpp"

#include "tests/support/allocations.hpp"
#include "tests/support/catch.hpp"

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
