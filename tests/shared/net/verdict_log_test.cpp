#include "shared/net/verdict_log.hpp"

#include "tests/support/referee.hpp"

using namespace hantei;
using namespace hantei::test;

TEST_CASE("the verdict log keeps a verdict until its last entry is gone") {
    const PoseRefusal refusal{PlayerId{3}, EntityId{4}, MatchTime{5}, Reason::pose_speed};
    const Verdict verdict{{.number = 1}, {{{.delay = 1}}, {{.delay = 2}}}};
    VerdictLog log({.verdicts = 3, .contacts = 3, .entries = 4});
    log.reserve();
    VerdictLog::Queue first, second;
    log.enqueue(first, log.add(refusal, {}), {});
    const auto shared = log.add(verdict, {});
    log.enqueue(first, shared, {});
    log.enqueue(second, shared, {});
    CHECK(log.has_room(refusal, 1));
    CHECK_FALSE(log.has_room(refusal, 2));

    CHECK(log.notice(first.first) == Notice(refusal));
    log.pop(first);
    CHECK(log.notice(first.first) == Notice(verdict));
    log.pop(first);
    CHECK(log.notice(second.first) == Notice(verdict));
    CHECK_FALSE(log.has_room(verdict, 1));
    log.pop(second);
    CHECK(log.has_room(verdict, 4));
}

TEST_CASE("the log's limits follow the game's players, cooldowns and reconnect time") {
    Game game = small_game();
    game.rules.max_players = 100;
    game.rules.time.reconnect = Millis(60'000);
    game.weapons[rifle].cooldown = Millis(100);
    CHECK(verdict_log_limits(game).verdicts >= 60'000);
    CHECK(verdict_log_limits(game).contacts >= 180'000);
    game.rules.max_players = 2;
    CHECK(verdict_log_limits(game).verdicts == 16'384);
}
