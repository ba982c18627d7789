#include "tests/server/core/running.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// A match whose players are `delay` from the server, each way.
struct Distant : Running {
    FixedVector<Nanos, 2> delays(const Peer& peer) override { return {peer.host ? Nanos{0} : delay}; }

    Nanos delay{};
};

}  // namespace

TEST_CASE("when a player's or the host's port changes in mid-burst, every shot still hits") {
    Distant match;
    match.delay = Millis(GENERATE(5, 40, 75));
    match.run(3000);
    Peer& mover = GENERATE(true, false) ? *match.first : *match.host;
    std::vector<std::string> expected;
    for (std::uint16_t shot = 1; shot <= 30; ++shot) {
        if (shot % 10 == 5) mover.address = mover.address.with_port(static_cast<std::uint16_t>(20000 + shot));
        // A target whose snapshots went to the old port is not drawn for a moment.
        const Client& client = *match.first->client;
        const auto is_drawn = [&] {
            return client.history().rewind(EntityId{2}, client.frame().value().drawn.view);
        };
        for (int waited = 0; !is_drawn(); waited += 10) {
            REQUIRE(waited < 300);
            match.run(10);
        }
        expected.push_back(std::to_string(match.shoot(*match.first, 2)) + ":hit");
        // Its clock waits while its snapshots go to the old port.
        const auto clock = [&] { return match.first->client->frame().value().clock.value(); };
        for (const MatchTime next = clock() + Duration::ticks(12); clock() < next;) {
            match.run(10);
            REQUIRE(mover.channel().state() == LinkState::connected);
        }
    }
    match.run(1000);
    CHECK(mover.channel().state() == LinkState::connected);
    CHECK(match.first->finals(1) == expected);
    CHECK(match.host->finals(1) == expected);
}
