#include "base/os/read_moderation.hpp"

#include "tests/support/catch.hpp"

using namespace hantei;
using std::chrono::microseconds;

namespace {

/// A reader to which datagrams come at an even pace.
struct Reader {
    /// Returns the longest that one waited.
    Nanos run(Nanos gap, Nanos span) {
        Nanos longest{};
        reads = 0;
        for (const Instant end = now + span; now < end; ++reads) {
            now = std::max(arrival, allowed);
            longest = std::max(longest, now - arrival);
            std::uint64_t count = 0;
            for (; arrival <= now; arrival += gap) {
                ++count;
            }
            allowed = moderation.after_read(now, count);
        }
        return longest;
    }

    ReadModeration moderation;
    Instant now{std::chrono::hours(1)}, arrival = now, allowed = now;
    int reads = 0;
};

}  // namespace

TEST_CASE("a quiet socket is read as soon as a datagram arrives") {
    CHECK(Reader().run(microseconds(400), Millis(1000)) == Nanos{});
}

TEST_CASE("a loaded socket is read 2,000 times a second, until it falls quiet") {
    Reader reader;
    reader.run(microseconds(40), Millis(100));
    CHECK(reader.run(microseconds(40), Millis(1000)) <= microseconds(500));
    CHECK(reader.reads == 2000);
    reader.run(Millis(1), Millis(100));
    reader.run(microseconds(400), Millis(100));
    CHECK(reader.run(microseconds(400), Millis(1000)) == Nanos{});
}
