#include "shared/net/snapshot_sender.hpp"

#include <map>

#include "shared/wire/codec.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr std::uint32_t me = 1, enemy = 2;
constexpr Vec3 my_place{0, 0, -10}, behind_wall{0, 0, 10}, in_the_open{10, 0, -20}, far_away{10, 0, 300};

Game walled_game(RelevanceRule rule) {
    Game game = small_game(32);
    game.rules.snapshots.relevance = rule;
    game.level = *Level::from({.boxes = {{{{0, 0, 0}, {}, {500, 50, 0.1}}, stone}}});
    return game;
}

/// One player's feed, whose snapshots can be made to wait.
struct Feeder {
    explicit Feeder(const Vec3& enemy_at, RelevanceRule rule = RelevanceRule::sight)
        : game(walled_game(rule)) {
        relevance.reserve();
        teleport(me, my_place);
        teleport(enemy, enemy_at);
        close(Tick{0});
        send();
    }

    void teleport(std::uint32_t entity, const Vec3& root) {
        Pose pose = pose_of(game, entity, humanoid_rig, {root});
        pose.head.discontinuity = ++teleports;
        bodies.insert_or_assign(entity, pose);
    }
    void close(Tick tick) { close(tick, bodies); }
    void close(Tick tick, const std::map<std::uint32_t, Pose>& poses) {
        for (const auto& [entity, pose] : poses) {
            store(history, tick.number, pose);
        }
        history.close(tick);
        sender.post(Epoch{1}, tick, {});
    }
    /// Returns the size of what the player is sent.
    std::size_t send() {
        std::size_t bytes = 0;
        while (sender.has_news_for(feed)) {
            sender.begin({feed, &player, Millis{80}, true}, [](const HealthChange&) {});
            while (sender.has_more()) {
                bytes += sender.next(wire_cost::snapshot_room).size();
            }
        }
        return bytes;
    }
    /// Tick 1 is sent only after tick 2 has closed, which `change` comes before.
    void change_while_waiting(bool closes_late, FunctionRef<void()> change) {
        const auto before = bodies;
        if (!closes_late) close(Tick{1});
        change();
        close(Tick{2});
        send();
        if (closes_late) close(Tick{1}, before);
        send();
    }
    [[nodiscard]] bool has_sent(std::int64_t tick, std::uint32_t entity) const {
        return feed.find(Tick{tick})->sent.has(history.ring_of(EntityId{entity}).value());
    }

    Game game;
    History history = history_of(game);
    DamageLayer damage{game, history};
    Relevance relevance{game};
    SnapshotSender sender{game, history, damage, relevance};
    SnapshotFeed feed{game};
    Join player{.player = PlayerId{7}, .entities = {{me, 1}}};
    std::map<std::uint32_t, Pose> bodies;
    std::uint8_t teleports = 0;
};

}  // namespace

TEST_CASE("a snapshot that has waited does not tell where an enemy was before it teleported into sight") {
    Feeder feeder(behind_wall);
    feeder.change_while_waiting(GENERATE(false, true), [&] { feeder.teleport(enemy, in_the_open); });
    CHECK_FALSE(feeder.has_sent(1, enemy));
    CHECK((feeder.has_sent(1, me) && feeder.has_sent(2, enemy)));
}

TEST_CASE("a snapshot that has waited keeps an enemy that was in sight until either teleported, or it left") {
    const int change = GENERATE(0, 1, 2);
    Feeder feeder(in_the_open, change == 1 ? RelevanceRule::distance : RelevanceRule::sight);
    const bool is_banned = GENERATE(false, true);
    feeder.change_while_waiting(GENERATE(false, true), [&] {
        if (change == 0) feeder.teleport(enemy, behind_wall);
        if (change == 1) feeder.teleport(me, far_away);
        if (change == 2) feeder.bodies.erase(enemy);
        if (is_banned)
            REQUIRE(feeder.relevance.set({PlayerId::host, EntityId{enemy}, RelevanceOverride::Value::never}));
    });
    CHECK(feeder.has_sent(1, me));
    CHECK(feeder.has_sent(1, enemy) != is_banned);
    CHECK_FALSE(feeder.has_sent(2, enemy));
}

TEST_CASE("with everyone relevant, a snapshot that has waited has a body that has left since") {
    Feeder feeder(behind_wall, RelevanceRule::everyone);
    feeder.change_while_waiting(GENERATE(false, true), [&] { feeder.bodies.erase(enemy); });
    CHECK(feeder.has_sent(1, enemy));
}

TEST_CASE("the snapshot in which an enemy teleports into sight is sent again with the next") {
    Feeder feeder(behind_wall);
    const auto step = [&](std::int64_t tick) {
        feeder.close(Tick{tick});
        return feeder.send();
    };
    feeder.teleport(enemy, in_the_open);
    const std::size_t first = step(1), second = step(2), third = step(3);
    CHECK(second > first * 3 / 2);
    CHECK(third < first * 5 / 4);
}

}  // namespace hantei::test
