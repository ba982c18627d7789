#include "tests/support/match_network.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("a client whose judge is of another release is admitted") {
    Network network;
    PeerChannels channels(*network.game, Deployment::hosted, Random(1), Random(2));
    CHECK(channels.check({.judge = judge_version + 1, .game = network.game->hash, .client = 1}));
}

TEST_CASE("verdicts that wait behind a full window leave within a tick of its opening") {
    Network network;
    PeerChannels channels(*network.game, Deployment::hosted, Random(1), Random(2));
    PeerState& peer = channels.add(Role::observer, first_player, {});
    PeerChannels::set_route(peer, 0);
    Instant now;
    ClientPacket packet;
    const auto receive = [&] { REQUIRE(channels.receive(peer, packet, now)); };
    packet.hello = {.game = network.game->hash, .client = 1};
    receive();
    for (int i = 0; i < 1100; ++i) {
        channels.post(Verdict{{.number = 1}, {}}, now);
    }
    std::uint64_t sent = 0;
    while (sent < 1024) {
        now = channels.next_due();
        channels.drain_packets(now, {}, [&](const PeerState&, Payload& payload, bool) {
            Message message;
            REQUIRE(decode_message(payload, *network.game, message));
            sent = std::get<ServerPacket>(message).end_verdict;
        });
    }
    REQUIRE(sent == 1024);
    const Instant next_tick = now + network.game->rules.time.tick_rate.nanos(Duration::ticks(1));
    REQUIRE(channels.next_due() > next_tick);

    packet.hello.reset();
    packet.channel = peer.channel();
    packet.next_verdict = 100;
    receive();
    CHECK(channels.next_due() == next_tick);
}
