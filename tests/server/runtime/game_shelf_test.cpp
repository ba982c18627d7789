#include "server/runtime/game_shelf.hpp"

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
    GameShelf shelf(30s);
    shelf.stock({game_with(1)}, start);
    auto in_a_match = shelf.find(GameHash{1});
    shelf.stock({game_with(2)}, start + 100s);
    // Another reload does not prolong it.
    shelf.stock({game_with(2)}, start + 120s);

    CHECK_FALSE(shelf.expire(start + 129s));
    CHECK(shelf.offered().size() == 2);
    CHECK_FALSE(shelf.entries().at(0).is_current);
    CHECK(shelf.entries().at(1).is_current);

    CHECK(shelf.expire(start + 130s));
    CHECK(shelf.offered() == GameShelf::Games{shelf.find(GameHash{2})});
    CHECK(shelf.find(GameHash{1}) == in_a_match);
    in_a_match.reset();
    CHECK(shelf.find(GameHash{1}) == nullptr);
    CHECK(shelf.entries().size() == 1);
}

TEST_CASE("a game that comes back is the one already loaded, and stays") {
    GameShelf shelf(30s);
    const auto first = game_with(1);
    shelf.stock({first}, start);
    shelf.stock({game_with(2)}, start + 1s);
    shelf.stock({game_with(1)}, start + 2s);
    shelf.expire(start + 1h);
    CHECK(shelf.offered() == GameShelf::Games{first});
}
