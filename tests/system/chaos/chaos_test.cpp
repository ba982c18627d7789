#include "tests/system/chaos/chaos.hpp"

#include <malloc.h>

#include <cstdio>
#include <cstdlib>

using namespace hantei;
using namespace hantei::test;

namespace {

#ifdef NDEBUG
constexpr std::uint64_t usual_seeds = 300;
#else
constexpr std::uint64_t usual_seeds = 40;
#endif

std::optional<std::uint64_t> setting(const char* name) {
    const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the test has one thread.
    return text != nullptr ? std::optional(std::strtoull(text, nullptr, 10)) : std::nullopt;
}

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void print(const std::map<std::string, std::uint64_t>& seen) {
    for (const auto& [what, count] : seen) {
        std::printf("%10llu %s\n", static_cast<unsigned long long>(count), what.c_str());
    }
}

}  // namespace

TEST_CASE("whatever the faults, each attack gets one verdict and everyone can attack again", "[seeds]") {
    const auto only = setting("HANTEI_CHAOS_SEED");
    const auto count = setting("HANTEI_CHAOS_SEEDS");
    const std::uint64_t first = only.value_or(0), end = first + (only ? 1 : count.value_or(usual_seeds));
    std::map<std::string, std::uint64_t> seen;
    for (std::uint64_t seed = first; seed < end; ++seed) {
        try {
            Chaos chaos(Plan::of(seed), only.has_value());
            chaos.suffer(std::chrono::seconds(seed % 5 == 0 ? 30 : 15));
            chaos.recover();
            for (const auto& [what, times] : chaos.seen()) {
                seen[what] += times;
            }
        } catch (const Violation& violation) {
            FAIL_CHECK(violation.what()
                       << "\nHANTEI_CHAOS_SEED=" << seed << " build/release/tests/bin/test_chaos '[seeds]'");
        }
    }
    if (count) print(seen);
    if (end - first < usual_seeds) return;
    for (const char* what : {"hit",
                             "miss",
                             "refused",
                             "unanswered",
                             "clamped",
                             "inexact",
                             "forged rewind",
                             "outage",
                             "one-way outage",
                             "hitch",
                             "not reading",
                             "weather",
                             "token used again",
                             "leaving",
                             "new player process",
                             "reconnect",
                             "map change",
                             "new host process",
                             "host reconnect",
                             "pause",
                             "key rotation",
                             "server restart",
                             "long absence",
                             "full match",
                             "distant host",
                             "client clock step",
                             "host clock step",
                             "wall clock step",
                             "overtaking"}) {
        INFO(what);
        CHECK(seen[what] > 0);
    }
}

TEST_CASE("a long match whose players come and go ends with flat memory", "[long]") {
    const auto hours = setting("HANTEI_CHAOS_HOURS");
    const Nanos eighth = Nanos(hours ? std::chrono::hours(*hours) : std::chrono::minutes(8)) / 8;
    Chaos chaos({.seed = 1, .restarts = false, .mean_s_between_faults = 3}, false);
    // Measured with everyone present and nothing owed, so that the two moments compare.
    const auto settled_bytes = [&] {
        chaos.suffer(eighth);
        chaos.recover();
        return heap_bytes();
    };
    const std::size_t early = settled_bytes();
    chaos.suffer(6 * eighth);
    const std::size_t late = settled_bytes();
    if (hours) {
        print(chaos.seen());
        std::printf("heap after the first eighth: %zu bytes; at the end: %zu\n", early, late);
    }
    CHECK(chaos.seen().at("leaving") >= 5);
    CHECK(late <= early + 16 * 1024);
}
