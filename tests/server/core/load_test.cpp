#include "tests/server/core/running.hpp"
#include "tests/support/dice.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// A match of 80 humanoids, whose ticks take over 20 datagrams each, behind a lossy link to its server.
struct DistantHost : Network {
    explicit DistantHost(Deployment mode) : Network(crowded_game()) {
        deployment = mode;
        bodies = game->rules.max_bodies;
        host = &join(claims(Role::host));
        player = mode == Deployment::hosted ? &join(claims(Role::player, 1)) : &join_through(*host, 1);
    }

    static Game crowded_game() {
        Game game = armed_game();
        game.rules.max_bodies = 80;
        game.rules.time.max_rewind = Millis(400);
        return game;
    }
    FixedVector<Nanos, 2> delays(const Peer& peer) override {
        if (&peer != host) return Network::delays(peer);
        if (dice.chance(0.02)) return {};
        return {Millis(40)};
    }
    [[nodiscard]] Pose host_pose(std::uint32_t entity) const override {
        return entity <= 2 ? Network::host_pose(entity)
                           : pose_of(*game, entity, humanoid_rig, {{9, 0, entity}});
    }

    Dice dice{1};
    Peer* host;
    Peer* player;
};

/// Two matches on a shard whose stopwatch gains the same for each piece of work.
struct Neighbours : Network {
    Neighbours() : Network(armed_game(), 8, [this] { return watch += cost; }) {
        for (std::uint64_t match = 1; match <= 2; ++match) {
            for (const auto& [role, id] : {std::pair(Role::host, 0U), std::pair(Role::player, 1U)}) {
                TokenClaims terms = claims(role, id);
                terms.match = MatchId{match};
                (match == 1 ? quiet : heavy) = &join(terms);
            }
        }
        run(1000);
    }

    /// Runs a step at a time until the player has its next final verdict.
    Nanos wait_for_verdict(const Peer& player) {
        const Instant start = now;
        for (const std::size_t before = player.verdicts.size();
             player.verdicts.size() == before && now - start < Millis(5000);) {
            run(10);
        }
        return now - start;
    }

    Instant watch;
    /// What the stopwatch gains at each reading.
    Nanos cost{};
    Peer* quiet = nullptr;
    Peer* heavy = nullptr;
};

}  // namespace

TEST_CASE("with 2 % loss at 80 ms between a full host and its server, every shot is confirmed") {
    DistantHost match(GENERATE(Deployment::hosted, Deployment::sidecar));
    match.run(3000);
    for (int shot = 0; shot < 50; ++shot) {
        match.shoot(*match.player, 2);
        match.run(110);
    }
    match.run(1000);
    CHECK(match.host->host->tally(first_player).hits == 50);
    CHECK(match.player->differing == 0);
}

TEST_CASE("a match that needs more than its slices runs late by itself, and judges as it would on time") {
    Neighbours shard;
    shard.shoot(*shard.quiet, 2);
    const Nanos usual = shard.wait_for_verdict(*shard.quiet);
    shard.run(200);

    // A slice is ten pieces of work, and one match is sent far more than its few slices can take.
    shard.cost = std::chrono::microseconds(10);
    shard.slices_per_step = 1;
    ClientPacket chatter;
    chatter.channel = shard.heavy->channel().id();
    for (int copy = 0; copy < 400; ++copy) {
        shard.send(*shard.heavy, encode(chatter));
    }
    shard.run(10);
    shard.shoot(*shard.heavy, 2);
    shard.shoot(*shard.quiet, 2);
    CHECK(shard.wait_for_verdict(*shard.quiet) <= usual + Millis(10));
    CHECK(shard.heavy->verdicts.empty());
    CHECK(shard.shard->is_behind());

    shard.run(300);
    shard.slices_per_step = 1000;
    shard.run(300);
    CHECK(shard.heavy->finals(1) == std::vector<std::string>{"1:hit"});
    CHECK(shard.heavy->differing == 0);
    CHECK(shard.shard->counts().slices_deferred > 30);
}
