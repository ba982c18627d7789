#include "shared/client/pending_actions.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {

TEST_CASE("more actions than a packet holds all arrive in turn, at a high ping and under loss") {
    constexpr int frame_ms = 8, rtt_frames = 25, frames = 2000;
    const double loss = GENERATE(0.0, 0.05, 0.3);
    Dice dice(1);
    PendingActions pending;
    // What the match had taken by each frame, which the client hears of a round trip later.
    std::vector<AttackNumber> taken(rtt_frames, 1);
    AttackNumber next_made = 1, next_taken = 1;
    int packets = 0, refusals = 0;
    for (int frame = 0; frame < frames + 200; ++frame) {
        pending.acknowledge(taken[frame]);
        refusals += frame < frames && pending.full();
        if (frame < frames && !pending.full()) {
            Attack attack = attack_of(view_at(frame), {0, 0, 0});
            attack.number = next_made++;
            pending.add(attack);
        }
        const auto send = [&](std::span<const PlayerAction> actions, bool /*is_last*/) {
            REQUIRE(wire_cost::count_that_fit(actions) == actions.size());
            ++packets;
            if (dice.between(0, 1) < loss) return;
            for (const PlayerAction& action : actions) {
                next_taken += as_attack(action).number == next_taken;
            }
        };
        pending.for_each_packet(Instant(Millis(frame * frame_ms)), Millis(rtt_frames * frame_ms + 40), send);
        taken.push_back(next_taken);
    }
    CHECK(next_taken == next_made);
    CHECK(packets < 1.1 * (frames + 200));
    CHECK(refusals < (loss < 0.1 ? 1 : frames / 10));
}

}  // namespace hantei::test
