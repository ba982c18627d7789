#include <map>
#include <set>

#include "shared/judge/query.hpp"
#include "shared/wire/prop_batch.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/parts.hpp"

namespace hantei::test {
namespace {

Game crate_game(std::uint32_t max_props, std::uint32_t max_changes = 8192) {
    Game game = with_parts(small_game());
    game.rules.max_props = max_props;
    game.rules.max_prop_changes = max_changes;
    game.rules.max_bodies = max_props;
    game.rules.time.history = Millis{100};
    return game;
}

Props origin_of(const Game& game) {
    Props props(game.rigs, history_shape(game.rules));
    props.restart(1);
    return props;
}

std::vector<Payload> datagrams_from(const Props& props, std::uint64_t serial) {
    std::vector<Payload> datagrams;
    for_each_batch(props, serial, SIZE_MAX,
                   [&](const PropChanges& changes) { datagrams.push_back(encode(changes)); });
    return datagrams;
}

void receive(History& history, const Game& game, const Payload& datagram) {
    Message message;
    REQUIRE(decode_message(datagram, game, message));
    history.follow_props(1);
    history.store(std::get<PropChanges>(message));
}

/// Spawns, moves, reshapes, breaks and removes crates, and keeps each as a plain pose too.
void stir(const Game& game, Tick tick, const Vec3& centre, Dice& dice, Props& props,
          std::map<std::uint32_t, Pose>& present) {
    std::set<std::uint32_t> changed;
    for (int i = tick.number == 0 ? 400 : 12; i > 0; --i) {
        const std::uint32_t entity = 1 + dice.below(300);
        if (!changed.insert(entity).second) continue;
        const auto known = present.find(entity);
        if (known != present.end() && dice.chance(0.3)) {
            REQUIRE(props.remove(tick, EntityId{entity}));
            present.erase(known);
            continue;
        }
        const Vec3 place = known != present.end() ? decode(known->second.head.position) + dice.point(1)
                                                  : centre + dice.point(40) * Vec3(1, 0.05, 1);
        const double scale = dice.chance(0.9) ? 1 : dice.magnitude(-4, 5);
        Pose pose = pose_of(game, entity, crate_rig, {place, dice.quaternion(), scale});
        if (dice.chance(0.2)) pose = without(game, pose, {crate_lid});
        REQUIRE(props.set(tick, pose.view()));
        present[entity] = pose;
    }
}

}  // namespace

TEST_CASE(
    "props are rewound and hit exactly as bodies that are posed in every tick, however their changes come") {
    int hits = 0;
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
        Dice dice(seed);
        const Vec3 centre = seed % 2 == 0 ? Vec3{0} : Vec3{99'000, -99'000, -99'000};
        const Game game = crate_game(300);
        Game as_bodies = game;
        as_bodies.rigs[crate_rig].is_prop = false;
        Props origin = origin_of(game);
        History copy = history_of(game), oracle = history_of(as_bodies);
        std::map<std::uint32_t, Pose> present;
        // A copy may join late, when the first changes have been replaced.
        const std::int64_t joins_at = seed < 4 ? 0 : 25;
        for (Tick tick; tick.number < 40; tick = tick + 1) {
            origin.forget_before(tick - 11);
            stir(game, tick, centre, dice, origin, present);
            for (const auto& [entity, pose] : present) {
                store(oracle, tick.number, pose);
            }
            oracle.close(tick);
            copy.close(tick);
            if (tick.number < joins_at) continue;
            // Out of order, with losses and repeats, until the copy has all.
            while (copy.props().cursor() != origin.cursor()) {
                const auto datagrams = datagrams_from(origin, copy.props().cursor().serial);
                for (std::size_t i = 0; i < datagrams.size(); ++i) {
                    receive(copy, game, datagrams[dice.below(datagrams.size())]);
                }
            }
            for (int shot = 0; shot < 60 && tick.number >= 10; ++shot) {
                const View view =
                    view_at(tick.number - 1 - dice.below(9), dice.chance(0.2) ? 0 : dice.between(0, 1));
                const Vec3 from = centre + dice.point(50) * Vec3(1, 0.05, 1);
                const Vec3 aim =
                    dice.chance(0.1) ? Vec3(0, -1, 0) : normalised(dice.direction() * Vec3(1, 0.05, 1));
                const Capsule probe{from, from, dice.chance(0.5) ? 0 : dice.magnitude(-5, 3)};
                const auto found = cast(probe, aim, 500, {}, view, game, copy);
                const auto expected = cast(probe, aim, 500, {}, view, as_bodies, oracle);
                const auto summary = [](const std::optional<QueryHit>& hit) {
                    return hit ? std::tuple(hit->entity, hit->part, hit->distance_m)
                               : std::tuple(EntityId::none, no_index, 0.0);
                };
                if (summary(found) != summary(expected)) FAIL("seed " << seed << ", tick " << tick.number);
                hits += found ? 1 : 0;

                std::multiset<EntityId> near;
                copy.for_each_body_near({from, aim, 500}, probe.radius, view,
                                        [&](const Body& body) { near.insert(body.state().entity); });
                if (found && near.count(found->entity) != 1)
                    FAIL("a prop is visited " << near.count(found->entity) << " times");
            }
        }
    }
    CHECK(hits > 3000);
}

TEST_CASE("a prop that is posed as it is does not change, and the limits on props are named") {
    const Game game = crate_game(2, 3);
    Props props = origin_of(game);
    const auto set = [&](std::int64_t tick, std::uint32_t entity, double x) {
        return props.set(Tick{tick}, pose_of(game, entity, crate_rig, {{x, 0, 0}}).view());
    };
    REQUIRE(set(0, 1, 0));
    REQUIRE(set(0, 2, 0));
    REQUIRE(set(1, 2, 0));
    CHECK(props.cursor().serial == 2);
    CHECK(set(1, 3, 0) == PoseProblem::too_many_props);
    CHECK(props.remove(Tick{1}, EntityId{3}) == PoseProblem::no_such_prop);

    REQUIRE(set(2, 1, 1));
    REQUIRE(set(3, 1, 2));
    REQUIRE(props.remove(Tick{3}, EntityId{2}));
    CHECK(set(4, 1, 3) == PoseProblem::too_many_prop_changes);
    CHECK(decode(props.find(EntityId{1})->pose.head.position).x == 2);

    // Both limits count only what the history still holds, which is 12 ticks.
    CHECK(set(14, 3, 0) == PoseProblem::too_many_props);
    CHECK(set(15, 3, 0));
    CHECK(set(15, 1, 3));
    CHECK(!props.find(EntityId{2}));
}

TEST_CASE("changes of props that no host could have made are refused") {
    const Game game = crate_game(4);
    const Pose crate = pose_of(game, 1, crate_rig, {}), head = head_at(game, 1, Vec3(0));
    const auto decode = [&](const PropStamp& stamp, const Pose& pose, PropCursor first = {1, 5}) {
        Message message;
        return static_cast<bool>(decode_message(
            encode(PropChanges{first, 7, {&stamp, 1}, {{&pose.head, 1}, pose.ends}}), game, message));
    };
    CHECK(decode({.offset = 1}, crate));
    CHECK(!decode({.offset = 2}, crate));
    CHECK(!decode({.tick_high = 256}, crate));
    CHECK(!decode({.id = {4, 0}}, crate));
    CHECK(!decode({}, head));
    CHECK(!decode({}, crate, {0, 5}));
    CHECK(!decode({}, crate, {1, 7}));
    CHECK(!decode({}, without(game, crate, {box_part(2)})));

    Message message;
    HostPacket packet;
    packet.samples = {Epoch{1}, Tick{0}, 1, {{&crate.head, 1}, crate.ends}};
    CHECK(!decode_message(encode(packet), game, message));
}

}  // namespace hantei::test
