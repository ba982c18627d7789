#include <map>

#include "shared/net/verdict_log.hpp"
#include "shared/wire/messages.hpp"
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

TEST_CASE("the verdict log keeps what it is given, and drops the oldest when either limit is reached") {
    const std::size_t contacts = GENERATE(0, 1, 12);
    const auto verdict_of = [&](std::uint64_t index) {
        Verdict verdict{{.number = index + 1}, {}};
        for (std::size_t i = 0; i < contacts; ++i) {
            verdict.contacts.push_back({{.delay = static_cast<std::uint32_t>(index * 16 + i)}});
        }
        return verdict;
    };
    VerdictLog log;
    for (std::uint64_t index = 0; index < 20'000; ++index) {
        log.push(verdict_of(index));
    }
    CHECK(log.end() - log.begin() ==
          (contacts == 12 ? VerdictLog::max_contacts / 12 : VerdictLog::max_verdicts));
    std::size_t wrong = 0;
    for (std::uint64_t index = log.begin(); index < log.end(); ++index) {
        wrong += log.at(index) == verdict_of(index) ? 0 : 1;
    }
    CHECK(wrong == 0);
    log.drop_before(UINT64_MAX);
    CHECK(log.begin() == 20'000);
}

TEST_CASE("the prompt round trip rises halfway to a spike at once, and never falls below the smoothed one") {
    RoundTrip trip;
    Instant now(Millis(1000));
    const auto measure = [&](int ms) {
        const Ping sent = trip.stamp(now);
        now += Millis(ms);
        trip.receive({1, sent.sent_us, 0}, now);
    };
    measure(20);
    CHECK(trip.prompt() == Millis(20));
    measure(180);
    CHECK(trip.smoothed() == Millis(40));
    CHECK(trip.prompt() == Millis(110));
    measure(20);
    CHECK(trip.prompt() == trip.smoothed());
}
