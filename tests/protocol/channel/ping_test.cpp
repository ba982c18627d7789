#include "protocol/channel/ping.hpp"
#include "tests/support/catch.hpp"

using namespace hantei;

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
