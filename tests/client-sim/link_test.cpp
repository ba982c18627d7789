#include "client-sim/net/link.hpp"

#include "base/os/files.hpp"
#include "client-sim/units.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/test_data.hpp"

using namespace hantei;
using namespace hantei::sim;

namespace {

constexpr int datagram_count = 100'000;

/// What became of datagrams that were sent evenly spaced.
struct Fates {
    int lost = 0, runs_lost = 0, doubled = 0, overtaken = 0;
    double least_ms = 1e9, most_ms = 0, mean_ms = 0;
};

Fates send_many(const Impairment& impairment, Millis spacing) {
    LinkDirection direction(impairment, nullptr, {}, Dice(7));
    Fates fates;
    Instant last{};
    bool was_lost = false;
    for (int i = 0; i < datagram_count; ++i) {
        const Instant now(spacing * i);
        const auto arrivals = direction.arrivals(now);
        fates.lost += arrivals.empty() ? 1 : 0;
        fates.runs_lost += arrivals.empty() && !was_lost ? 1 : 0;
        was_lost = arrivals.empty();
        if (was_lost) continue;
        fates.doubled += arrivals.size() == 2 ? 1 : 0;
        fates.overtaken += arrivals[0] < last ? 1 : 0;
        last = arrivals[0];
        const double ms = to_ms(last - now);
        fates.least_ms = std::min(fates.least_ms, ms);
        fates.most_ms = std::max(fates.most_ms, ms);
        fates.mean_ms += ms / datagram_count;
    }
    return fates;
}

std::string error_of(std::string_view text) {
    const auto trace = Trace::parse(text);
    return trace ? "" : trace.error().message;
}

}  // namespace

TEST_CASE("A clean lane takes half the round trip, and does nothing else") {
    const Fates fates = send_many({.rtt_ms = 80}, Millis(1));
    CHECK(fates.least_ms == 40);
    CHECK(fates.most_ms == 40);
    CHECK(fates.lost + fates.doubled + fates.overtaken == 0);
}

TEST_CASE("Jitter moves each delay evenly either way, never below zero and never out of order") {
    const Fates apart = send_many({.rtt_ms = 80, .jitter_ms = 10}, Millis(30));
    CHECK(apart.least_ms == Approx(30).margin(0.01));
    CHECK(apart.most_ms == Approx(50).margin(0.01));
    CHECK(apart.mean_ms == Approx(40).margin(0.1));

    const Fates close = send_many({.rtt_ms = 20, .jitter_ms = 30}, Millis(1));
    CHECK(close.least_ms >= 0);
    CHECK(close.overtaken == 0);
}

TEST_CASE("Loss has the stated share, in runs of the stated length") {
    const Fates random = send_many({.loss_percent = 5}, Millis(1));
    CHECK(random.lost == Approx(0.05 * datagram_count).epsilon(0.05));
    CHECK(1.0 * random.lost / random.runs_lost == Approx(1 / 0.95).epsilon(0.02));

    const Fates bursts = send_many({.loss_percent = 20, .burst = 4}, Millis(1));
    CHECK(bursts.lost == Approx(0.2 * datagram_count).epsilon(0.05));
    CHECK(1.0 * bursts.lost / bursts.runs_lost == Approx(4).epsilon(0.05));

    CHECK(send_many({.loss_percent = 100, .burst = 4}, Millis(1)).lost == datagram_count);
}

TEST_CASE("Datagrams are duplicated and reordered in the stated shares") {
    const Fates fates = send_many({.rtt_ms = 40, .duplicate_percent = 3, .reorder_percent = 2}, Millis(5));
    CHECK(fates.doubled == Approx(0.03 * datagram_count).epsilon(0.1));
    CHECK(fates.overtaken == Approx(0.02 * datagram_count).epsilon(0.1));
}

TEST_CASE("A link holds what arrives during a stall, loses everything once cut, and counts what is sent") {
    Scheduler scheduler;
    Link link(scheduler, {.rtt_ms = 20}, nullptr, Dice(1));
    std::vector<std::pair<int, double>> arrivals;
    const auto note = [&](int which) {
        return [&, which] { arrivals.emplace_back(which, to_ms(scheduler.now().time_since_epoch())); };
    };
    link.stall_until(Instant(Millis(200)));
    link.send_down(100, note(1));
    link.send_down(100, note(2));
    link.send_up(30, note(3));
    link.cut();
    link.send_up(30, note(4));
    while (scheduler.next_due() != Instant::max()) {
        scheduler.advance(scheduler.next_due());
        scheduler.run_due();
    }
    CHECK(arrivals == std::vector<std::pair<int, double>>{{3, 10}, {1, 200}, {2, 200}});
    CHECK(link.traffic().up == 60);
    CHECK(link.traffic().down == 200);
}

TEST_CASE("A trace reads the same however its table is written") {
    const auto trace = Trace::parse(GENERATE(
        as<std::string>{},
        "pub_time(ms) sub_time(ms) delay(ms) cell\n1000 1020 20 5C4\n1050 1090 40 5C4\n1100 1130 30 5C4\n",
        "1000\t1020\t20\r\n1050\t1090\t40\r\n1100\t1130\t30", "1000 1020 20\r1050 1090 40\r1100 1130 30\r",
        "Monday's drive\n\nsent, received, delay\n1000, 1020, 20\n1100, 1130, 30\n1050, 1090, 40 # "
        "late\n,,\n",
        "\"Time (ms)\";\"RTT (ms)\"\n1000;20.0\n1050;4e1\n1100;30\n",
        "n delay (ms) pub_time (ms)\n1 20 1000\n2 40 1050\n3 30 1100"));
    REQUIRE(trace);
    CHECK(trace->length() == Millis(150));
    CHECK(trace->round_trip_at(Millis(49)) == Millis(20));
    CHECK(trace->round_trip_at(Millis(50)) == Millis(40));
    CHECK(trace->round_trip_at(Millis(150 + 149)) == Millis(30));
}

TEST_CASE("A bad trace is refused with its line and value") {
    CHECK_THAT(error_of("a b delay\n0 1 2\n50 1 soon\n"), ContainsSubstring("line 3: column 3 is \"soon\""));
    CHECK_THAT(error_of("0 1 18,5\n50 1 20\n"), ContainsSubstring("line 1: column 3 is \"18,5\""));
    CHECK_THAT(error_of("0,1,,7\n50,1,20,7\n"), ContainsSubstring("line 1: column 3 is \"\""));
    CHECK_THAT(error_of("0 1 -2\n"), ContainsSubstring("from 0 to 600000"));
    CHECK_THAT(error_of("0 1 nan\n"), ContainsSubstring("line 1"));
    CHECK_THAT(error_of("0 1 2\n1e300 1 2\n"), ContainsSubstring("line 2: column 1"));
    CHECK_THAT(error_of("0 1 2\n50 1\n"), ContainsSubstring("line 2: column 3 is missing"));
    CHECK_THAT(error_of(""), ContainsSubstring("two or more rows"));
}

TEST_CASE("A lane adds half of the trace's round trip, from its own offset") {
    const auto trace = Trace::parse("0 0 20\n1000 0 100\n");
    REQUIRE(trace);
    CHECK(LinkDirection({.rtt_ms = 10}, &*trace, {}, Dice(1)).arrivals({})[0] == Instant(Millis(15)));
    CHECK(LinkDirection({.rtt_ms = 10}, &*trace, Millis(1000), Dice(1)).arrivals({})[0] ==
          Instant(Millis(55)));
}

TEST_CASE("A measured trace begins with its first rows", "[data]") {
    for (const auto& [name, first_ms, second_ms] :
         {std::tuple("urban_n8_v0_run02", 32, 23), std::tuple("w2s_n8_v30_run01", 41, 20),
          std::tuple("arterial_n78_v70_run01", 25, 20), std::tuple("south_n8_v10_05", 34, 17)}) {
        const auto path = test::data_file("net/" + std::string(name) + ".txt");
        if (!path) return;
        const auto trace = Trace::parse(as_text(*read_file(*path)));
        REQUIRE(trace);
        CHECK(trace->round_trip_at(Millis(0)) == Millis(first_ms));
        CHECK(trace->round_trip_at(Millis(60)) == Millis(second_ms));
        CHECK(trace->length() > Millis(50'000));
    }
}
