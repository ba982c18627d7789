#include <deque>

#include "tests/support/match_network.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Peers that follow docs/protocol.md on a link with no delay. Player n owns entity n.
struct Listeners {
    struct Heard {
        Verdict verdict;
        Instant at;
    };
    struct Listener {
        PeerState* state;
        bool is_away = false;
        std::uint64_t next = 0, skipped = 0;
        std::vector<Heard> heard;

        [[nodiscard]] std::vector<Heard> of(std::uint32_t player) const {
            std::vector<Heard> some;
            std::ranges::copy_if(heard, std::back_inserter(some), [&](const Heard& one) {
                return one.verdict.head.player == PlayerId{player};
            });
            return some;
        }
    };

    explicit Listeners(Millis reconnect = Millis(30'000))
        : game(game_with(reconnect)), channels(game, Deployment::hosted, Random(1), Random(2)) {
        for (std::uint32_t player = 0; player < 3; ++player) {
            PeerState& state = channels.add(player == 0 ? Role::host : Role::player, PlayerId{player},
                                            {{player, player > 0}});
            PeerChannels::set_route(state, player);
            peers.push_back({&state});
            greet(peers.back());
        }
    }

    static Game game_with(Millis reconnect) {
        Game game = small_game();
        game.rules.max_players = 64;
        game.rules.time.snapshot_hz = game.rules.time.tick_rate.hz / 4;
        game.rules.time.reconnect = reconnect;
        game.weapons[rifle].cooldown = Millis(100);
        return game;
    }

    void greet(const Listener& peer) {
        ClientPacket packet;
        packet.hello = {.game = game.hash, .client = 1};
        REQUIRE(channels.receive(*peer.state, packet, now));
    }

    /// A verdict on `victim`, which says in `asked` when it was posted.
    void post(std::uint32_t player, std::uint32_t victim, std::size_t contacts = 2,
              Outcome outcome = Outcome::hit, AttackNumber number = 0) {
        Verdict verdict{{.number = number != 0 ? number : ++posted,
                         .asked = {now.time_since_epoch() / Millis(1)},
                         .used = {now.time_since_epoch() / Millis(1)},
                         .player = PlayerId{player},
                         .outcome = outcome},
                        {}};
        while (verdict.contacts.size() < contacts) {
            // Each is far from the last and has its own damage, so that a summary is not much smaller.
            const auto index = static_cast<std::int32_t>(verdict.contacts.size());
            const std::int32_t far = index % 2 * 800'000'000;
            verdict.contacts.push_back({{.entity = EntityId{victim},
                                         .point = {far, far, far},
                                         .damage = 1.F + static_cast<float>(index)},
                                        0.5F,
                                        7});
        }
        channels.post(verdict, now);
    }

    void run(
        int ms, const std::function<void()>& each_10_ms = [] {}) {
        for (int step = 0; step < ms / 10; ++step) {
            now += Millis(10);
            each_10_ms();
            channels.drain_packets(now, {}, [&](const PeerState& to, Payload& payload, bool) {
                receive(peers[to.route().value()], payload);
            });
            for (const Listener& peer : peers) {
                ClientPacket packet;
                packet.channel = peer.state->channel();
                packet.next_verdict = peer.next;
                if (!peer.is_away) (void)channels.receive(*peer.state, packet, now);
            }
        }
    }

    void receive(Listener& peer, Bytes payload) const {
        Message message;
        if (peer.is_away || !decode_message(payload, game, message)) return;
        const auto& packet = std::get<ServerPacket>(message);
        peer.skipped = packet.skipped_verdicts;
        if (packet.welcome) peer.next = std::max(peer.next, packet.welcome->next_verdict);
        if (packet.first_verdict > peer.next) return;
        for (const auto& [index, notice] : packet.verdicts) {
            if (index >= peer.next) peer.heard.push_back({std::get<Verdict>(notice), now});
        }
        peer.next = std::max(peer.next, packet.end_verdict);
    }

    Game game;
    PeerChannels channels;
    Instant now;
    std::deque<Listener> peers;
    AttackNumber posted = 0;
};

using Heard = Listeners::Heard;

Nanos longest_wait(const std::vector<Heard>& heard) {
    Nanos longest{};
    for (const auto& [verdict, at] : heard) {
        longest = std::max(longest, at - Instant(Millis(verdict.head.asked.fractions)));
    }
    return longest;
}

bool is_in_order(const std::vector<Heard>& heard) {
    return std::ranges::is_sorted(heard, {}, [](const Heard& one) { return one.verdict.head.number; });
}

}  // namespace

TEST_CASE("a client whose judge is of another release is admitted") {
    Listeners match;
    CHECK(match.channels.check(*match.channels.peers().front(),
                               {.judge = judge_version + 1, .game = match.game.hash, .client = 1}));
}

TEST_CASE("without a backlog everyone hears all classes of verdict in the match's order") {
    Listeners match;
    match.run(1000, [&] {
        match.post(9, 8);
        match.post(9, 1);
        match.post(1, 2);
    });
    match.run(100);
    for (const auto& peer : match.peers) {
        CHECK(peer.heard.size() == 300);
        CHECK(is_in_order(peer.heard));
    }
}

TEST_CASE("the host hears a hit or a refusal at once, and a plain miss within a snapshot interval") {
    const auto [outcome, contacts, is_prompt] =
        GENERATE(table<Outcome, std::size_t, bool>({{Outcome::hit, 1, true},
                                                    {Outcome::refused, 0, true},
                                                    {Outcome::blocked, 1, true},
                                                    {Outcome::miss, 0, false}}));
    Listeners match;
    match.run(10);
    match.post(1, 2, contacts, outcome);
    match.run(10);
    CHECK(match.peers[0].heard.size() == (is_prompt ? 1 : 0));
    // No snapshot is coming that the attacker's could go with.
    CHECK(match.peers[1].heard.size() == 1);
    match.run(10 + 1000 / static_cast<int>(match.game.rules.time.snapshot_hz));
    CHECK(match.peers[0].heard.size() == 1);
}

TEST_CASE("a player who is away from 64 rifles hears every verdict, and its own and those on it first") {
    Listeners match;
    auto& away = match.peers[1];
    const auto rifles = [&] {
        for (int shot = 0; shot < 7; ++shot) {
            match.post(9, 8);
        }
    };
    away.is_away = true;
    match.run(29'000, rifles);
    match.post(8, 1);
    match.post(1, 2);
    away.is_away = false;
    match.greet(away);
    match.run(300, rifles);
    CHECK(away.of(1).size() == 1);
    CHECK(away.of(8).size() == 1);

    match.run(20'000, rifles);
    match.run(100);
    CHECK(away.heard.size() == match.posted);
    CHECK(is_in_order(away.of(9)));
    CHECK(away.skipped == 0);
}

TEST_CASE("in a flood only bystanders' verdicts are skipped, and each is counted and told") {
    Listeners match;
    // 24,000 contacts a second.
    match.run(8000, [&] {
        for (int fire = 0; fire < 20; ++fire) {
            match.post(9, 8, max_contacts_per_verdict);
        }
        match.post(8, 1);
        match.post(1, 2);
    });
    match.run(3000);
    const auto& [host, player] = std::tie(match.peers[0], match.peers[1]);
    CHECK(host.heard.size() == match.posted);
    CHECK(longest_wait(host.heard) < Millis(100));
    for (const std::uint32_t attacker : {1, 8}) {
        CHECK(player.of(attacker).size() == 800);
        CHECK(longest_wait(player.of(attacker)) < Millis(100));
    }
    CHECK(longest_wait(player.heard) < max_bystander_wait + Millis(100));
    CHECK(player.skipped > 0);
    CHECK(player.heard.size() + player.skipped == match.posted);
    CHECK(match.channels.take_skipped() == player.skipped + match.peers[2].skipped);
    CHECK(match.channels.take_fallen_behind() == nullptr);
}

TEST_CASE("a verdict that overtakes a backlog does not overtake its own attack's earlier ones") {
    Listeners match;
    for (int shot = 0; shot < 2000; ++shot) {
        match.post(9, 8);
    }
    match.post(7, 8, 1, Outcome::pending, 5);
    match.post(7, 1, 1, Outcome::hit, 5);
    match.run(100);
    const auto heard = match.peers[1].of(7);
    REQUIRE(heard.size() == 2);
    CHECK(heard[0].verdict.head.outcome == Outcome::pending);
    CHECK(match.peers[1].heard.size() < 2000);
}

TEST_CASE("a full log keeps an absent player's own verdicts, and tells it how many others it lost") {
    Listeners match(Millis(0));
    auto& away = match.peers[1];
    away.is_away = true;
    match.run(40'000, [&] {
        for (int shot = 0; shot < 7; ++shot) {
            match.post(9, 8);
        }
        match.post(1, 2, 1);
    });
    CHECK(match.channels.take_fallen_behind() == nullptr);
    away.is_away = false;
    match.greet(away);
    match.run(20'000);
    CHECK(away.of(1).size() == 4000);
    CHECK(away.skipped > 0);
    CHECK(away.heard.size() + away.skipped == match.posted);
    CHECK(match.peers[2].heard.size() == match.posted);
}

TEST_CASE("a host that fills the log falls behind alone, and its next channel is told what it lost") {
    Listeners match(Millis(0));
    auto& host = match.peers[0];
    host.is_away = true;
    match.run(30'000, [&] {
        for (int shot = 0; shot < 7; ++shot) {
            match.post(9, 8);
        }
    });
    CHECK(match.channels.take_fallen_behind() == host.state);
    CHECK(match.channels.take_fallen_behind() == nullptr);
    host.is_away = false;
    match.greet(host);
    match.run(100);
    CHECK(host.skipped == verdict_log_limits(match.game).verdicts);
    CHECK(match.peers[1].heard.size() == match.posted);
}
