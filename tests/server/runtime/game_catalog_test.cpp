#include "server/runtime/game_catalog.hpp"

#include "tests/support/catch.hpp"

using namespace hantei;
using namespace std::chrono_literals;

namespace {

std::shared_ptr<const BakedGame> game_with(std::uint64_t hash) {
    auto baked = std::make_shared<BakedGame>();
    baked->game.hash = GameHash{hash};
    return baked;
}

constexpr Instant start{1h};

}  // namespace

TEST_CASE("a replaced game is offered until its tokens have expired, and known while a match holds it") {
    GameCatalog catalog(30s);
    catalog.set_current({game_with(1)}, start);
    auto in_a_match = catalog.find(GameHash{1});
    catalog.set_current({game_with(2)}, start + 100s);
    // Another reload does not prolong it.
    catalog.set_current({game_with(2)}, start + 120s);

    CHECK_FALSE(catalog.expire(start + 129s));
    CHECK(catalog.offered().size() == 2);
    CHECK_FALSE(catalog.entries().at(0).is_current);
    CHECK(catalog.entries().at(1).is_current);

    CHECK(catalog.expire(start + 130s));
    CHECK(catalog.offered() == GameCatalog::Games{catalog.find(GameHash{2})});
    CHECK(catalog.find(GameHash{1}) == in_a_match);
    in_a_match.reset();
    CHECK(catalog.find(GameHash{1}) == nullptr);
    CHECK(catalog.entries().size() == 1);
}

TEST_CASE("a game that comes back is the one already loaded, and stays") {
    GameCatalog catalog(30s);
    const auto first = game_with(1);
    catalog.set_current({first}, start);
    catalog.set_current({game_with(2)}, start + 1s);
    catalog.set_current({game_with(1)}, start + 2s);
    catalog.expire(start + 1h);
    CHECK(catalog.offered() == GameCatalog::Games{first});
}
