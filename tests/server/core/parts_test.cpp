#include "tests/support/parts.hpp"

#include "tests/support/dice.hpp"
#include "tests/support/match_network.hpp"

namespace hantei::test {
namespace {

enum class Setup : std::uint8_t { hosted, sidecar, embedded, standalone };

constexpr std::uint32_t zombie = 100, first_crate = 101;

Game damage_game() {
    Game game = with_parts(armed_game());
    game.rules.damage.enabled = true;
    return game;
}

/// A match in any deployment. Player 1 stands at z 10, and the game's own bodies are whatever `run_bodies`
/// poses: on the host, or in a standalone match on that player's client.
class Yard : public Network {
public:
    explicit Yard(Setup the_setup) : Network(damage_game()), setup(the_setup) {
        deployment = setup == Setup::hosted       ? Deployment::hosted
                     : setup == Setup::standalone ? Deployment::standalone
                                                  : Deployment::sidecar;
        embedded = setup == Setup::embedded;
        paused = true;
        if (setup != Setup::standalone) host = &join(claims(Role::host));
        run(300);
        player = &add_player(1);
        run(600);
    }

    Peer& add_player(std::uint32_t number, std::uint8_t rig = head_rig) {
        if (deployment == Deployment::sidecar) return join_through(*host, number);
        TokenClaims terms = claims(Role::player, number);
        if (setup == Setup::hosted) return join(terms);
        terms.shared = {zombie, 3000};
        terms.rig = rig;
        Peer& peer = join(terms);
        peer.poses = {pose_of(*game, number, rig, {{0, 0, 10.0 * number}})};
        return peer;
    }
    [[nodiscard]] Pose crate(std::uint32_t entity, const Vec3& root) const {
        return pose_of(*game, entity, crate_rig, {root});
    }
    /// The contacts of the final verdict on a level shot along +z, from the player's eye down to this height.
    Verdict shoot_at(const Vec3& target) {
        const Vec3 from{0, head_height_m, 10};
        REQUIRE(player->client->attack({EntityId{1}, rifle, aim_of(from, target - from)}));
        run(300);
        return player->verdicts.back();
    }
    [[nodiscard]] static std::size_t props_drawn(const Peer& peer) {
        std::size_t count = 0;
        peer.client->history().for_each_body(peer.client->frame().value().drawn.view,
                                             [&](const Body& body) { count += body.rig().is_prop ? 1 : 0; });
        return count;
    }

    Setup setup;
    Peer *host = nullptr, *player = nullptr;
    /// Posed in every tick or frame; posed once; and removed.
    std::vector<Pose> always, once;
    std::vector<std::uint32_t> removed;
    std::function<void()> in_open_tick = [] {};
    double loss = 0;

protected:
    void before_frame(Peer& peer) override {
        if (peer.host) REQUIRE(peer.host->open_tick({next_tick++}, now));
        if (&peer != (host != nullptr ? host : player)) return;
        const auto pose = [&](const Pose& given) {
            return host != nullptr ? host->host->pose(given.view()) : peer.client->pose(given);
        };
        for (const std::uint32_t entity : std::exchange(removed, {})) {
            REQUIRE((host != nullptr ? host->host->remove(EntityId{entity})
                                     : peer.client->remove(EntityId{entity})));
        }
        for (const Pose& given : std::exchange(once, {})) {
            if (!pose(given)) FAIL("a prop was refused");
        }
        if (host == nullptr) {
            peer.poses.resize(1);
            peer.poses.insert(peer.poses.end(), always.begin(), always.end());
            return;
        }
        for (const Pose& given : always) {
            if (!pose(given)) FAIL("a pose was refused");
        }
        if (!pose(head_at(*game, 1, {0, 0, 10}))) FAIL("the player's pose was refused");
        std::exchange(in_open_tick, [] {})();
        REQUIRE(host->host->close_tick());
    }
    FixedVector<Nanos, 2> delays(const Peer& peer) override {
        if (loss == 0) return Network::delays(peer);
        if (dice_.chance(loss)) return {};
        return {Millis(dice_.below(40))};
    }

public:
    std::int64_t next_tick = 0;

private:
    Dice dice_{5};
};

auto all_setups() {
    return Catch::Generators::values({Setup::hosted, Setup::sidecar, Setup::embedded, Setup::standalone});
}

}  // namespace

TEST_CASE(
    "thousands of props reach every player over a lossy link, late joiners too, and then cost no bytes") {
    Yard yard(GENERATE(all_setups()));
    const auto bytes_in_a_second = [&] {
        const auto total = [&] {
            return yard.player->channel().traffic().bytes_sent +
                   yard.player->channel().traffic().bytes_received +
                   (yard.host != nullptr ? yard.host->channel().traffic().bytes_sent : 0);
        };
        const std::uint64_t before = total();
        yard.run(1000);
        return static_cast<double>(total() - before);
    };
    const double bytes_without = bytes_in_a_second();

    yard.loss = 0.05;
    for (std::uint32_t i = 0; i < 2000; ++i) {
        const auto row = i / 50;
        yard.once.push_back(yard.crate(first_crate + i, {2.0 * (i % 50), 0, 20.0 + 2 * row}));
    }
    yard.run(4000);
    CHECK(Yard::props_drawn(*yard.player) == 2000);
    for (std::uint32_t i = 1; i <= 200; ++i) {
        yard.removed.push_back(first_crate + i);
    }
    yard.run(1500);
    const Peer& late = yard.add_player(2);
    yard.run(4000);
    CHECK(Yard::props_drawn(*yard.player) == 1800);
    CHECK(Yard::props_drawn(late) == 1800);

    // The host sends parity for a while after the last loss.
    yard.loss = 0;
    yard.run(30'000);
    // Each datagram of samples says how many changes there have been, and another body has joined.
    CHECK(bytes_in_a_second() < bytes_without + 100 * (16 + 64));
    const Verdict verdict = yard.shoot_at({0, 0.5, 20});
    CHECK(verdict.contacts.front().contact.entity == EntityId{first_crate});
    CHECK(!verdict.head.inexact);
    CHECK(yard.player->differing == 0);
}

TEST_CASE("a crate loses its lid, is moved, falls apart and is replaced, and everyone can read its health") {
    Yard yard(GENERATE(all_setups()));
    yard.once = {yard.crate(first_crate, {0, 0, 20})};
    yard.run(500);
    const auto health = [&](std::uint8_t part) {
        const auto heard = yard.player->client->damage_layer().health_of(EntityId{first_crate}, part);
        if (yard.host != nullptr)
            CHECK(yard.host->host->damage_layer().health_of(EntityId{first_crate}, part) == heard);
        return heard;
    };
    CHECK(health(no_index) == 60);
    CHECK(health(crate_lid) == 20);
    CHECK(!health(crate_body));

    const RuledContact lid = yard.shoot_at({0, 1.05, 19.5}).contacts.front();
    CHECK(lid.contact.part == crate_lid);
    CHECK(lid.part == PartDamage{20, 0});
    CHECK(lid.health == 35);
    CHECK(health(crate_lid) == 0);
    // A host switches a broken part off itself. A standalone match does it, whatever the owner poses.
    const Pose moved = yard.crate(first_crate, {0, 0, 15});
    yard.once = {yard.host != nullptr ? without(*yard.game, moved, {crate_lid}) : moved};
    yard.run(500);
    CHECK(yard.shoot_at({0, 1.09, 15.4}).head.outcome == Outcome::miss);
    CHECK(yard.shoot_at({0, 0.5, 14.5}).contacts.front().health == 10);
    const RuledContact last = yard.shoot_at({0, 0.5, 14.5}).contacts.front();
    CHECK((last.dealt == 10 && last.health == 0));
    CHECK(health(no_index) == 0);
    if (yard.host == nullptr) CHECK(yard.shoot_at({0, 0.5, 14.5}).head.outcome == Outcome::miss);

    yard.removed = {first_crate};
    if (yard.host == nullptr) yard.run(300);
    yard.once = {moved};
    yard.run(500);
    CHECK(health(no_index) == 60);
    CHECK(yard.shoot_at({0, 1.05, 14.5}).contacts.front().part.has_broken());
    CHECK(yard.player->differing == 0);
}

TEST_CASE("a host sets the health of bodies, props and parts, and players hear of it") {
    Yard yard(GENERATE(Setup::hosted, Setup::sidecar, Setup::embedded));
    Host& host = *yard.host->host;
    yard.always = {pose_of(*yard.game, zombie, zombie_rig, {{0, 0, 20}})};
    yard.once = {yard.crate(first_crate, {5, 0, 20})};
    yard.in_open_tick = [&] {
        REQUIRE(host.set_health(EntityId{zombie}, 60, helmet));
        REQUIRE(host.set_health(EntityId{first_crate}, 500));
        CHECK(host.set_health(EntityId{zombie}, 1, zombie_chest).error().code == Failure::Code::not_found);
    };
    yard.run(500);
    for (const DamageLayer* known : {&host.damage_layer(), &yard.player->client->damage_layer()}) {
        CHECK(known->health_of(EntityId{zombie}, no_index) == 200);
        CHECK(known->health_of(EntityId{zombie}, helmet) == 60);
        CHECK(known->health_of(EntityId{first_crate}, no_index) == 500);
    }
    // The helmet takes the hits, and the body nothing.
    const auto shoot_helmet = [&] { return yard.shoot_at({0, head_height_m, 20}).contacts.front(); };
    CHECK(shoot_helmet().part == PartDamage{25, 35});
    CHECK(shoot_helmet().health == 200);
    CHECK(shoot_helmet().part == PartDamage{10, 0});
    CHECK(!shoot_helmet().part.has_broken());
    REQUIRE(host.set_health(EntityId{zombie}, 30, helmet));
    CHECK(shoot_helmet().part == PartDamage{25, 5});

    ++yard.always[0].head.life;
    yard.run(300);
    CHECK(yard.player->client->damage_layer().health_of(EntityId{zombie}, helmet) == 40);
}

TEST_CASE("a head that the game tucks away as it goes off stays where it was for a view just before") {
    Yard yard(Setup::embedded);
    yard.always = {without(*yard.game, pose_of(*yard.game, zombie, zombie_rig, {{0, 0, 20}}), {helmet})};
    yard.always[0].ends[5 + zombie_head] = yard.always[0].ends[20 + zombie_head] = 2 * 8192;
    yard.run(100);
    const Tick cut{yard.next_tick};
    yard.always = {
        without(*yard.game, pose_of(*yard.game, zombie, zombie_rig, {{0, 0, 20}}), {helmet, zombie_head})};
    yard.run(100);
    const auto body = yard.host->host->history().rewind(EntityId{zombie}, view_at(cut.number - 1, 0.99));
    CHECK(body->capsule(zombie_head).a.y == 2);
    CHECK(!body->parts_off().has(zombie_head));
}

TEST_CASE("props survive a restart of the server, and go with the map") {
    Yard yard(Setup::hosted);
    yard.once = {yard.crate(first_crate, {0, 0, 20})};
    yard.run(2000);
    yard.restart_server();
    yard.run(2000);
    yard.connect(*yard.host);
    yard.connect(*yard.player);
    yard.run(1500);
    CHECK(yard.shoot_at({0, 0.5, 20}).head.reason == Reason::blocker);

    yard.next_tick = 0;
    yard.once = {yard.crate(first_crate + 1, {9, 0, 20})};
    yard.run(1000);
    CHECK(Yard::props_drawn(*yard.player) == 1);
    CHECK(yard.shoot_at({0, 0.5, 20}).head.outcome == Outcome::miss);
    CHECK(yard.shoot_at({9, 0.5, 20}).contacts.front().contact.entity == EntityId{first_crate + 1});
    CHECK(yard.player->differing == 0);
}

TEST_CASE("a standalone player can switch off only those of its own parts that are removable or broken") {
    Yard yard(Setup::standalone);
    Peer& other = yard.add_player(2, zombie_rig);
    const Pose whole = other.poses[0];
    other.poses = {without(*yard.game, whole, {left_leg})};
    yard.run(1000);
    CHECK(other.refused_poses.empty());
    CHECK(yard.shoot_at({0.5, 0.4, 20}).head.outcome == Outcome::miss);

    other.poses = {without(*yard.game, whole, {right_leg, helmet})};
    yard.run(500);
    CHECK(other.refused_poses.at(0).head.reason == Reason::pose_parts);
    CHECK(yard.shoot_at({-0.5, 0.4, 20}).contacts.front().contact.part == right_leg);

    other.poses = {whole};
    CHECK(yard.shoot_at({0, head_height_m, 20}).head.reason == Reason::armour);
    CHECK(yard.shoot_at({0, head_height_m, 20}).contacts.front().part.has_broken());
    CHECK(yard.shoot_at({0, head_height_m, 20}).contacts.front().contact.part == zombie_head);
    other.refused_poses.clear();
    other.poses = {without(*yard.game, whole, {helmet})};
    yard.run(500);
    CHECK(other.refused_poses.empty());
}

}  // namespace hantei::test
