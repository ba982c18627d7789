#include "tests/server/core/running.hpp"
#include "tests/support/allocations.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

Peer& join_other_match(Network& network, std::uint64_t match, GameHash game) {
    TokenClaims claims = network.claims(Role::host);
    claims.match = MatchId{match};
    claims.game = game;
    Peer& peer = network.join(claims);
    network.run(300);
    return peer;
}

void check_still_judges(Running& match) {
    const AttackNumber number = match.shoot(*match.first, 2);
    match.run(300);
    REQUIRE_FALSE(match.first->finals(1).empty());
    CHECK(match.first->finals(1).back() == std::to_string(number) + ":hit");
}

void leave(Running& match) {
    for (Peer* peer : {match.host, match.first, match.second}) {
        peer->channel().close();
    }
}

}  // namespace

TEST_CASE("a draining shard begins no match, admits reconnects, and is drained once everyone has left") {
    Running match;
    match.shard->drain();
    CHECK(join_other_match(match, 2, match.game->hash).ending() == "server_stopping");
    match.connect(*match.first);
    match.run(1000);
    check_still_judges(match);
    CHECK_FALSE(match.shard->is_drained());
    leave(match);
    match.run(2500);
    CHECK(match.shard->is_drained());
}

TEST_CASE("a draining shard waits for players who were cut off") {
    Running match;
    match.shard->drain();
    match.host->mute = match.first->mute = match.second->mute = true;
    match.run(20'000);
    CHECK_FALSE(match.shard->is_drained());
    match.run(20'000);
    CHECK(match.shard->is_drained());
}

TEST_CASE("a full shard refuses a new match by name, until one is over") {
    Running match;
    for (std::uint64_t other = 2; other <= 8; ++other) {
        REQUIRE(join_other_match(match, other, match.game->hash).ending().empty());
    }
    CHECK(join_other_match(match, 9, match.game->hash).ending() == "server_full");
    check_still_judges(match);
    leave(match);
    match.run(2500);
    CHECK(join_other_match(match, 9, match.game->hash).ending().empty());
    CHECK(match.shard->find(MatchId{1}) == nullptr);
}

TEST_CASE("a match keeps its game when the shard's games change") {
    Running match;
    Game next = armed_game();
    next.hash = GameHash{static_cast<std::uint64_t>(match.game->hash) + 1};
    match.shard->set_games({std::make_shared<const Game>(std::move(next))});
    CHECK(join_other_match(match, 2, match.game->hash).ending() == "unknown_game");
    match.connect(*match.first);
    match.run(1000);
    check_still_judges(match);
}

TEST_CASE("ending a match tells its clients and leaves the others") {
    Running match;
    const Peer& other = join_other_match(match, 2, match.game->hash);
    CHECK(match.end_match(MatchId{2}));
    CHECK_FALSE(match.end_match(MatchId{2}));
    match.run(100);
    CHECK(other.ending() == "match_ended");
    check_still_judges(match);
}

TEST_CASE("the peers of a match that an operator ended cannot begin it again for ten minutes") {
    Running match;
    REQUIRE(match.end_match(MatchId{1}));
    match.paused = true;
    for (const int wait_ms : {100, 590'000}) {
        match.run(wait_ms);
        match.connect(*match.host);
        match.run(300);
        CHECK(match.host->ending() == "match_ended");
        CHECK(match.shard->match_count() == 0);
    }
    match.run(10'000);
    match.connect(*match.host);
    match.run(300);
    CHECK(match.host->channel().is_welcomed());
}

TEST_CASE("an idle observer keeps a match going, but does not hold a drain") {
    Running match;
    const Peer& observer = match.join(match.claims(Role::observer, 3));
    match.run(500);
    leave(match);
    match.run(3000);
    CHECK(observer.channel().is_welcomed());
    match.shard->drain();
    match.run(300);
    CHECK(match.shard->is_drained());
    CHECK(observer.ending() == "match_ended");
}

TEST_CASE("each session that the server ends is counted by its reason") {
    Running match;
    const ShardCounts& counts = match.shard->counts();
    match.second->mute = true;
    match.join(match.first->claims);
    match.run(20'000);
    REQUIRE(match.end_match(MatchId{1}));
    CHECK(counts.timed_out == 1);
    CHECK(counts.disconnected[static_cast<std::size_t>(DisconnectReason::superseded)] == 1);
    CHECK(counts.disconnected[static_cast<std::size_t>(DisconnectReason::match_ended)] == 2);
}

TEST_CASE("whichever allocation fails for a newcomer, it is refused by name and the server goes on") {
    const bool begins_a_match = GENERATE(true, false);
    std::size_t refusals = 0;
    for (std::size_t nth = 1;; ++nth) {
        Running match;
        TokenClaims claims = match.claims(Role::player, 3);
        claims.match = MatchId{begins_a_match ? 2U : 1U};
        Peer& newcomer = match.join(claims);
        fail_allocation(nth);
        match.run(300);
        fail_allocation(0);
        if (newcomer.channel().is_welcomed()) break;
        ++refusals;
        CHECK(newcomer.ending() == "out_of_memory");
        check_still_judges(match);
        match.connect(newcomer);
        match.run(300);
        CHECK(newcomer.channel().is_welcomed());
    }
    CHECK(refusals >= 2);
}
