#include "tests/server/core/running.hpp"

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
