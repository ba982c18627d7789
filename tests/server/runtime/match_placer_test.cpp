#include "server/runtime/match_placer.hpp"

#include <map>
#include <random>

#include "tests/support/catch.hpp"

using namespace hantei;

namespace {

using Shards = std::vector<MatchPlacer::ShardState>;
using enum MatchPlacer::Refusal;

constexpr std::chrono::seconds token_life{30};

Instant at(int second) {
    return Instant(std::chrono::seconds(second));
}

}  // namespace

TEST_CASE("a new match gets the shard of its number, or another if that one is full") {
    MatchPlacer placer(token_life);
    CHECK(*placer.place(MatchId{7}, Shards{{9}, {1}, {9}}, at(0)) == 1);
    CHECK(*placer.place(MatchId{3}, Shards{{0}, {2}, {5}}, at(0)) == 2);
    CHECK(placer.place(MatchId{4}, Shards{{0}, {0}, {0}}, at(0)).error() == all_shards_full);
}

TEST_CASE("a match's tokens name one shard for as long as any of them can be used") {
    MatchPlacer placer(token_life);
    CHECK(*placer.place(MatchId{2}, Shards{{0}, {1}}, at(0)) == 1);
    CHECK(*placer.place(MatchId{2}, Shards{{1}, {1}}, at(29)) == 1);
    CHECK(placer.place(MatchId{2}, Shards{{1}, {0}}, at(58)).error() == own_shard_full);
    CHECK(*placer.place(MatchId{2}, Shards{{1}, {0}}, at(59)) == 0);

    // The backend began this one elsewhere, with tokens of its own, and then it ended.
    CHECK(*placer.place(MatchId{4}, Shards{{1}, {0, true}}, at(100)) == 1);
    CHECK(*placer.place(MatchId{4}, Shards{{1}, {1}}, at(110)) == 1);
}

TEST_CASE("tokens that are never used refuse nobody") {
    MatchPlacer placer(token_life);
    for (std::uint64_t match = 0; match < 100; ++match) {
        CHECK(*placer.place(MatchId{match}, Shards{{0}, {1}}, at(0)) == 1);
    }
}

TEST_CASE("a match that begins while the shards are being read keeps its room") {
    MatchPlacer placer(token_life);
    REQUIRE(*placer.place(MatchId{2}, Shards{{1}, {1}}, at(0)) == 0);
    placer.on_match_began(MatchId{2}, at(2));
    CHECK(*placer.place(MatchId{4}, Shards{{1}, {1}}, at(1)) == 1);
}

TEST_CASE("while no more matches are granted than the server holds, each finds a room on its shard") {
    constexpr std::size_t shard_count = 3, rooms = 2;
    std::mt19937_64 random(1);
    MatchPlacer placer(std::chrono::hours(1));
    struct Granted {
        std::size_t shard;
        bool is_running;
    };
    std::map<MatchId, Granted> granted;
    int begun = 0;
    for (int second = 0; second < 3000; ++second) {
        // Most steps name a match that has tokens already. All numbers prefer shard 0.
        MatchId match{shard_count * (random() >> 8)};
        const std::uint64_t step = random() % 3;
        if (!granted.empty() && (step > 0 || granted.size() == shard_count * rooms))
            match = std::next(granted.begin(), static_cast<std::ptrdiff_t>(random() % granted.size()))->first;
        Shards shards(shard_count, {rooms});
        for (const auto& [id, each] : granted) {
            shards[each.shard].free_rooms -= each.is_running ? 1 : 0;
            shards[each.shard].has_match |= each.is_running && id == match;
        }
        const auto shard = placer.place(match, shards, at(second));
        REQUIRE(shard);
        const auto [entry, is_new] = granted.try_emplace(match, Granted{*shard, false});
        REQUIRE(entry->second.shard == *shard);
        if (is_new || step != 2) continue;
        if (entry->second.is_running) {
            granted.erase(entry);
            continue;
        }
        REQUIRE(shards[*shard].free_rooms > 0);
        entry->second.is_running = true;
        placer.on_match_began(match, at(second));
        ++begun;
    }
    CHECK(begun > 300);
}
