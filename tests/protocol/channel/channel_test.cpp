#include <map>

#include "protocol/channel/ping.hpp"
#include "protocol/channel/stream.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a stream delivers each payload once and in order through loss, repeats and reordering") {
    Dice dice(GENERATE(range(1, 11)));
    const double loss = GENERATE(0.0, 0.3);
    StreamSender sender(128);
    StreamReceiver receiver;
    std::multimap<Instant, Payload> to_receiver;
    std::multimap<Instant, StreamAck> to_sender;
    std::uint64_t delivered = 0, sent = 0;
    constexpr std::uint64_t total = 1000;

    const auto carry = [&](auto& link, Instant now, const auto& item) {
        if (dice.between(0, 1) < loss) return;
        do {
            link.emplace(now + Millis(loss > 0 ? static_cast<int>(dice.between(5, 30)) : 10), item);
        } while (dice.between(0, 1) < loss / 3);
    };
    const auto deliver = [&](Bytes payload) {
        REQUIRE(load_little_endian<std::uint64_t>(payload.data()) == delivered++);
    };
    for (Instant now; now < Instant(Millis(20'000)) && delivered < total; now += Millis(1)) {
        if (sender.room() > 0 && sender.next_sequence() < total) {
            std::array<std::uint8_t, 8> bytes{};
            store_little_endian(bytes.data(), sender.next_sequence());
            sender.push(bytes);
        }
        sender.flush(now, Millis(35), Millis(70), [&](Bytes payload) {
            ++sent;
            carry(to_receiver, now, copy_payload(payload));
        });
        while (!to_receiver.empty() && to_receiver.begin()->first <= now) {
            const Payload payload = to_receiver.extract(to_receiver.begin()).mapped();
            if (receiver.receive(load_little_endian<std::uint64_t>(payload.data()), payload) ==
                StreamReceiver::Arrival::in_order) {
                deliver(payload);
                for (Bytes held = receiver.take_next(); !held.empty(); held = receiver.take_next()) {
                    deliver(held);
                }
            }
            carry(to_sender, now, receiver.ack());
        }
        while (!to_sender.empty() && to_sender.begin()->first <= now) {
            sender.acknowledge(to_sender.extract(to_sender.begin()).mapped());
        }
    }
    CHECK(delivered == total);
    if (loss == 0) CHECK(sent == total);
}

TEST_CASE("an acknowledgement of what was never sent frees nothing") {
    StreamSender sender(4);
    sender.push(std::array<std::uint8_t, 1>{7});
    sender.acknowledge({1, ~std::uint64_t{0}});
    sender.acknowledge({UINT64_MAX, 0});
    CHECK(sender.room() == 3);
}

TEST_CASE("a round trip leaves out the time that the other end held the ping, across the counter's wrap") {
    const Instant start(GENERATE(Nanos(0), Nanos(std::chrono::microseconds(UINT32_MAX)) - Millis(20)));
    const Instant other_clock(std::chrono::hours(5));
    RoundTrip near, far;
    CHECK_FALSE(far.receive(near.stamp(start), other_clock));
    const auto measured = near.receive(far.stamp(other_clock + Millis(25)), start + Millis(65));
    CHECK(std::chrono::abs(measured.value() - Millis(40)) <= std::chrono::microseconds(1));
    CHECK(near.smoothed() == measured);
}

TEST_CASE(
    "the conservative round trip rises halfway to a spike at once, and never falls below the smoothed one") {
    RoundTrip trip;
    Instant now(Millis(1000));
    const auto measure = [&](int ms) {
        const Ping sent = trip.stamp(now);
        now += Millis(ms);
        trip.receive({1, sent.sent_us, 0}, now);
    };
    measure(20);
    CHECK(trip.conservative() == Millis(20));
    measure(180);
    CHECK(trip.smoothed() == Millis(40));
    CHECK(trip.conservative() == Millis(110));
    measure(20);
    CHECK(trip.conservative() == trip.smoothed());
}
