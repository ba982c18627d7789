#include <map>

#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr Placement absent{0, 0, true};

/// A client at 100 Hz that is sent every other tick: pairs may span 15 ticks, and holds 10.
struct Viewer {
    Game game = small_game();
    History history = history_of(game);

    void receive(std::int64_t tick, std::size_t roster, std::initializer_list<std::uint32_t> entities) {
        history.set_roster_size(Tick{tick}, roster);
        for (const std::uint32_t entity : entities) {
            store(history, tick, pose_of(game, entity, entity == door_entity ? door_rig : head_rig, {}));
        }
    }
    [[nodiscard]] ChosenView choose(std::int64_t tick, double fraction = 0) const {
        return choose_view(history, time_at(tick, fraction), view_limits(game.rules.time));
    }

    static constexpr std::uint32_t door_entity = 9;
};

using Overrides = decltype(View::overrides);

/// Every number that places each body.
std::map<EntityId, std::vector<double>> bodies_in(const History& history, const View& view) {
    std::map<EntityId, std::vector<double>> bodies;
    history.for_each_body(view, [&](const Body& body) {
        const Vec3 eye = body.eye(), side = body.to_world(Vec3{1, 2, 3});
        bodies[body.state().entity] = {eye.x, eye.y, eye.z, side.x, side.y, side.z, 1.0 * body.state().life};
    });
    return bodies;
}

/// Sends one snapshot of a changing crowd to both histories.
void send_snapshot(const Game& game, std::vector<PoseHead>& crowd, std::int64_t tick, double loss, Dice& dice,
                   History& full, History& lossy) {
    std::vector<Pose> poses;
    for (PoseHead& state : crowd) {
        if (dice.chance(0.04)) {
            state.flags ^= pose_flags::dead;  // Here it marks one that has left.
            ++state.life;
        }
        if (dice.chance(0.03)) ++state.discontinuity;
        if (state.flags == 0)
            poses.push_back(*quantise(state, {dice.point(50), dice.quaternion()}, {}, game.rigs));
    }
    const bool all_lost = dice.chance(loss / 2);
    for (const Pose& pose : poses) {
        store(full, tick, pose);
        if (all_lost || dice.chance(loss)) continue;
        lossy.set_roster_size(Tick{tick}, poses.size());
        store(lossy, tick, pose);
    }
    full.close(Tick{tick});
    if (poses.empty() && !all_lost) lossy.close(Tick{tick});
}

}  // namespace

TEST_CASE_METHOD(Viewer, "a client skips to the end of a gap in which it could draw nobody") {
    const auto drawable = [&](std::int64_t tick) {
        return drawable_time(history, time_at(tick), view_limits(game.rules.time));
    };
    receive(10, 1, {1});
    receive(24, 1, {1});
    CHECK(drawable(22) == time_at(22));
    CHECK(drawable(40) == time_at(40));
    receive(44, 1, {1});
    CHECK(drawable(34) == time_at(34));
    CHECK(choose(35).view.placement == absent);
    CHECK(drawable(35) == time_at(44));
}

TEST_CASE_METHOD(Viewer, "without loss a view has no overrides, though bodies join and leave") {
    receive(10, 2, {1, 2});
    receive(12, 2, {1, 3});
    CHECK(choose(11, 0.5).view == View{time_at(11, 0.5), {1, 1}, {}});
    CHECK(choose(11, 0.5).exact);
    CHECK(choose(10).view.placement == Placement{0, 0});
    CHECK(choose(22).view.placement == Placement{10, 0});
    CHECK(choose(22, 0.5).view.placement == absent);
    CHECK_FALSE(choose(22, 0.5).exact);
    CHECK(choose(9).view.placement == absent);
}

TEST_CASE_METHOD(Viewer, "a body whose sample was lost is blended over the hole, or held") {
    receive(8, 4, {4, 3, 2, 1});
    receive(10, 4, {1, 2, 4});
    receive(12, 4, {1, 2, 3});
    const ChosenView chosen = choose(11);
    CHECK(chosen.view.placement == Placement{1, 1});
    CHECK(chosen.view.overrides == Overrides{{EntityId{3}, {3, 1}}, {EntityId{4}, {1, 0}}});
    CHECK(chosen.exact);
}

TEST_CASE_METHOD(Viewer, "a body known to have left needs no override") {
    receive(6, 4, {1, 2, 3, 4});
    receive(8, 3, {1, 2, 3});
    receive(10, 3, {1, 2});
    receive(12, 3, {1, 2, 3});
    CHECK(choose(11).view.overrides == Overrides{{EntityId{3}, {3, 1}}});
    CHECK(choose(11).exact);
}

TEST_CASE_METHOD(Viewer, "a body lost for too long is absent, which for a door is inexact") {
    const std::uint32_t lost = GENERATE(2U, 9U);
    receive(0, 2, {1, lost});
    receive(20, 2, {1});
    receive(22, 2, {1, lost});
    CHECK(choose(21).view.overrides == Overrides{{EntityId{lost}, absent}});
    CHECK(choose(21).exact == (lost != door_entity));
}

TEST_CASE_METHOD(Viewer, "a roster with a body never heard of makes the view inexact") {
    receive(10, 2, {1});
    receive(12, 2, {1});
    CHECK_FALSE(choose(11).exact);
}

TEST_CASE_METHOD(Viewer, "more overrides than fit make the view inexact") {
    game.rules.max_bodies = 200;
    history = history_of(game);
    const auto lost = max_overrides + GENERATE(0U, 1U);
    for (std::uint32_t entity = 1; entity <= 200; ++entity) {
        receive(10, 200, {entity});
        if (entity > lost) receive(12, 200, {entity});
    }
    CHECK(choose(11).view.overrides.size() == max_overrides);
    CHECK(choose(11).exact == (lost == max_overrides));
}

TEST_CASE("under an exact view a lossy history and a full one give the same bodies, bit for bit") {
    const Game game = small_game();
    const ViewLimits limits = view_limits(game.rules.time);
    std::size_t exact_with_overrides = 0, inexact_and_different = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Dice dice(seed);
        const double loss = dice.between(0, 0.6);
        History full = history_of(game), lossy = history_of(game);
        std::vector<PoseHead> crowd;
        for (std::uint32_t entity = 1; entity <= 2 + seed % 9; ++entity) {
            crowd.push_back({.entity = EntityId{entity}, .rig = entity == 2 ? door_rig : head_rig});
        }
        for (std::int64_t tick = 0; tick < 300; tick += 2) {
            send_snapshot(game, crowd, tick, loss, dice, full, lossy);
            const MatchTime time = time_at(tick - static_cast<std::int64_t>(dice.below(12)),
                                           dice.chance(0.2) ? 0 : dice.between(0, 1));
            const ChosenView chosen = choose_view(lossy, time, limits);
            const bool same = bodies_in(lossy, chosen.view) == bodies_in(full, chosen.view);
            CAPTURE(seed, tick);
            REQUIRE((same || !chosen.exact));
            REQUIRE(is_within(limits, chosen.view.placement, time));
            for (const Override& item : chosen.view.overrides) {
                REQUIRE(is_within(limits, item.placement, time));
            }
            exact_with_overrides += chosen.exact && !chosen.view.overrides.empty();
            inexact_and_different += !same;
        }
    }
    CHECK(exact_with_overrides > 1000);
    CHECK(inexact_and_different > 50);
}

TEST_CASE_METHOD(Viewer, "a withheld body is not held as a lost one is, and needs no override") {
    receive(10, 3, {1, 2, 3});
    receive(12, 3, {1, 2});
    CHECK(choose(12).view.overrides == Overrides{{EntityId{3}, {2, 0}}});
    REQUIRE(history.withhold(Tick{12}, EntityId{3}));
    CHECK(choose(12).view.overrides.empty());
}

}  // namespace hantei::test
