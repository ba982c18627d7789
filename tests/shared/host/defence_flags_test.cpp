#include "tests/support/listen_server.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a dodge that lasts one tick between two snapshots shows in the next snapshot, and only there") {
    const std::int64_t tick = GENERATE(40, 41);
    ListenServer match;
    match.direct = [&](double time, std::vector<Pose>& poses) {
        poses[1].head.flags = std::lround(time * 64) == tick ? pose_flags::invulnerable : 0;
    };
    match.run_to(0.8);
    for (std::int64_t snapshot = 36; snapshot <= 46; snapshot += 2) {
        const bool dodges = match.host.history().sample(Tick{snapshot}, EntityId{2}).value().head.flags != 0;
        CHECK(dodges == (snapshot == tick + tick % 2));
    }
}
