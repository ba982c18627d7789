#include "shared/host/pace_meter.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a host that keeps its tick rate has exactly real time's pace, through jitter and hitches") {
    // A game that runs its ticks in frames runs two or three at once.
    const double frame_ms = GENERATE(0.0, 1000.0 / 30, 1000.0 / 60);
    Dice dice(1);
    PaceMeter meter({64});
    double paused_ms = 0, at_ms = 0;
    for (std::int64_t tick = 0; tick < 2000; ++tick) {
        if (tick % 500 == 250) paused_ms += 3000;
        const double due_ms = static_cast<double>(tick) * 1000 / 64 + paused_ms;
        const double hitch_ms = tick % 500 == 0 ? 300 : 0;
        at_ms = std::max(at_ms, hitch_ms + (frame_ms > 0 ? std::ceil(due_ms / frame_ms) * frame_ms
                                                         : due_ms + dice.between(0, 5)));
        if (tick == 0) at_ms = 0;
        meter.add({tick}, Referee::instant(at_ms));
        REQUIRE(meter.pace().value == Approx(Pace::real_time).epsilon(frame_ms > 0 ? 0.04 : 0));
    }
}

TEST_CASE("another pace is measured to within 1 % in a second and a half") {
    const double pace = GENERATE(0.25, 0.5, 0.9, 1.1, 3.0);
    PaceMeter meter({64});
    for (std::int64_t tick = 0; static_cast<double>(tick) < 1.6 * 64 * pace; ++tick) {
        meter.add({tick}, Referee::instant(static_cast<double>(tick) * 1000 / 64 / pace));
    }
    CHECK(meter.pace().value == Approx(pace * Pace::real_time).epsilon(0.01));
}
