#include "shared/relevance/sight_mesh.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/match_network.hpp"
#include "tests/support/skeleton.hpp"

namespace hantei::test {
namespace {

using Words = std::vector<std::string>;

constexpr std::uint8_t jointed = 3, grenade = 4;
constexpr std::uint32_t hidden = 3;

enum class Setup : std::uint8_t { hosted, sidecar, embedded };

auto all_setups() {
    return Catch::Generators::values({Setup::hosted, Setup::sidecar, Setup::embedded});
}

/// A stone wall stands at z 25, so body 3 is hidden from bodies 1 and 2.
Game walled_game(RelevanceRule relevance = RelevanceRule::sight) {
    Game game = armed_game();
    game.rules.time.snapshot_hz = 50;
    game.rules.snapshots.relevance = relevance;
    game.rules.damage = {.enabled = true, .health = 1000};
    game.rigs.push_back(jointed_rig());
    game.weapons.push_back(
        {"grenade",
         2,
         Millis{0},
         damage_layer,
         0,
         {},
         ProjectileWeapon{.speed_mps = 50, .lifetime = Millis(600), .explosion = Explosion{8, 30}}});
    game.level = *Level::from({.boxes = {{{{0, 0, 25}, {}, {40, 6, 0.5}}, stone}}});
    return game;
}

/// A match in which each of the first three bodies is a player's. The rest flail about in a row beside them.
class Yard : public Network {
public:
    explicit Yard(Setup setup, Game the_game = walled_game()) : Network(std::move(the_game)) {
        deployment = setup == Setup::hosted ? Deployment::hosted : Deployment::sidecar;
        embedded = setup == Setup::embedded;
        shows_payloads = true;
        host = &join(claims(Role::host));
        run(300);
        for (std::uint32_t number = 1; number <= 3; ++number) {
            players.push_back(setup == Setup::hosted ? &join(claims(Role::player, number))
                                                     : &join_through(*host, number));
        }
        run(1500);
    }

    [[nodiscard]] Presence presence(std::uint32_t player, std::uint32_t entity) const {
        const History& history = players[player - 1]->client->history();
        return history.presence(history.newest_closed().value(), EntityId{entity});
    }

    Peer* host = nullptr;
    std::vector<Peer*> players;
    Vec3 third_at{0, 0, 30};
    std::uint16_t third_life = 0;
    /// The host poses it once.
    std::optional<Pose> prop;
    double loss = 0, host_loss = 0;
    /// The first player's events about bodies, and every payload that has been sent to it.
    Words body_events;
    std::vector<Payload> traffic;
    std::size_t bytes = 0;
    bool keeps_traffic = true;

protected:
    void before_frame(Peer& peer) override {
        if (!peer.host || !prop) return;
        REQUIRE(peer.host->open_tick({tick}, peer.steady(now)));
        REQUIRE(peer.host->pose(std::exchange(prop, {})->view()));
    }
    Pose host_pose(std::uint32_t entity) const override {
        if (entity < hidden) return Network::host_pose(entity);
        if (entity == hidden) {
            Pose pose = head_at(*game, entity, third_at);
            pose.head.life = third_life;
            return pose;
        }
        if (!keeps_traffic)
            return head_at(*game, entity, {entity, 0, 0.01 * static_cast<double>(tick % 100)});
        Dice dice(entity + 1000 * static_cast<std::uint64_t>(tick));
        return pose_by_bones(game->rigs, {.entity = EntityId{entity}, .rig = jointed},
                             {{2.0 * entity, 0, 10}}, bent_bones(game->rigs[jointed], dice, 0.3));
    }
    FixedVector<Nanos, 2> delays(const Peer& peer) override {
        return dice_.chance(peer.host ? host_loss : loss) ? FixedVector<Nanos, 2>{} : Network::delays(peer);
    }
    void on_event(Peer& peer, const Event& event) override {
        if (event.entity == EntityId::none) return Network::on_event(peer, event);
        if (!players.empty() && &peer == players[0])
            body_events.push_back((event.type == EventType::body_shown ? "shown " : "withheld ") +
                                  std::to_string(static_cast<std::uint32_t>(event.entity)));
    }
    void on_payload(const Peer& peer, Bytes payload) override {
        if (peer.claims.player != first_player) return;
        bytes += payload.size();
        if (keeps_traffic) traffic.push_back(copy_payload(payload));
    }

private:
    Dice dice_{3};
};

/// Every place that a player could take from its traffic: the roots of bodies, and the points of contacts.
std::vector<Vec3> places_in(const std::vector<Payload>& traffic, const Game& game) {
    std::vector<Vec3> places;
    History history = history_of(game);
    for (const Payload& payload : traffic) {
        Message message;
        REQUIRE(decode_message(payload, game, message));
        const auto* packet = std::get_if<ServerPacket>(&message);
        for (const auto& [index, notice] :
             packet != nullptr ? packet->verdicts : decltype(packet->verdicts){}) {
            const auto* verdict = std::get_if<Verdict>(&notice);
            for (const RuledContact& ruled :
                 verdict != nullptr ? verdict->contacts : decltype(verdict->contacts){}) {
                places.push_back(decode(ruled.contact.point));
                // A distance gives a place too.
                if (ruled.contact.entity == EntityId{hidden} &&
                    (ruled.contact.distance_m != 0 || ruled.contact.delay != 0))
                    places.emplace_back(0, 0, 30);
            }
        }
        const Bytes bits = packet != nullptr ? packet->snapshot : std::get<Snapshot>(message).bits;
        if (bits.empty()) continue;
        SnapshotReader reader(bits, game, history);
        REQUIRE(reader.is_valid());
        while (const auto head = reader.next_part()) {
            history.set_roster_size(head->tick, head->roster_size);
            reader.read_bodies(*head, [&](EntityId entity, const PoseView* pose) {
                if (pose != nullptr) places.push_back(decode(pose->head.position));
                (void)(pose != nullptr ? history.store(head->tick, *pose)
                                       : history.withhold(head->tick, entity));
            });
        }
    }
    return places;
}

}  // namespace

TEST_CASE("nothing that a player is sent gives away a hidden enemy's place") {
    const RelevanceRule relevance = GENERATE(RelevanceRule::sight, RelevanceRule::everyone);
    Yard yard(GENERATE(all_setups()), walled_game(relevance));
    Peer &first = *yard.players[0], &third = *yard.players[2];
    // The hidden player shoots the wall and a grenade at its own feet, and the host shoots it from behind.
    yard.shoot(third, 1);
    REQUIRE(third.client->attack({EntityId{hidden}, grenade, aim_of({0, head_height_m, 30}, {0, 0, -1})}));
    REQUIRE(yard.host->host->attack({EntityId{2}, rifle, aim_of({0, head_height_m, 33}, {0, 0, -1})}, {},
                                    yard.now));
    // The first player lobs a grenade over the wall, which bursts in the air 8 m beyond it.
    REQUIRE(first.client->attack({EntityId{1}, grenade, aim_of({0, head_height_m, 10}, {0, 0.32, 1})}));
    yard.run(1500);

    const auto places = places_in(yard.traffic, *yard.game);
    const auto is_near = [&](const Vec3& place) { return length(place - yard.third_at) < 5.5; };
    CHECK(places.size() > 200);
    CHECK(std::ranges::any_of(places, is_near) == (relevance == RelevanceRule::everyone));
    CHECK(first.differing == 0);
}

TEST_CASE("a player with a squad of six is not sent an enemy that none of them can see") {
    Yard yard(Setup::hosted, walled_game());
    yard.bodies = 9;
    TokenClaims squad = yard.claims(Role::player, 4);
    squad.entities = {{4, 6}};
    const History& history = yard.join(squad).client->history();
    yard.run(1500);
    CHECK(history.presence(history.newest_closed().value(), EntityId{1}) == Presence::present);
    CHECK(history.presence(history.newest_closed().value(), EntityId{hidden}) == Presence::withheld);
}

TEST_CASE("a fire that follows a body out of sight ends for its other victim, and does not say where") {
    Game game = walled_game();
    game.weapons[grenade].kind = HazardWeapon{
        .radius_m = 3, .range_m = 30, .duration = Millis(2000), .follows = true, .spreads = true};
    Yard yard(GENERATE(all_setups()), game);
    yard.third_at = {2, 0, 20};
    yard.run(500);
    const Aim at_third = aim_of({0, head_height_m, 10}, {2, 0, 10});
    REQUIRE(yard.host->host->attack({EntityId{1}, grenade, at_third}, {}, yard.now));
    yard.run(300);
    yard.third_at = {0, 0, 30};
    yard.run(2500);
    const auto places_left = [](const Peer& peer) {
        std::vector<double> places;
        for (const Verdict& verdict : peer.verdicts) {
            for (const RuledContact& ruled : verdict.contacts) {
                if (ruled.contact.kind == ContactKind::left && ruled.contact.entity == EntityId{2})
                    places.push_back(decode(ruled.contact.point).z);
            }
        }
        return places;
    };
    REQUIRE(places_left(*yard.host).size() == 1);
    CHECK(places_left(*yard.host)[0] > 25);
    CHECK(places_left(*yard.players[1]) == std::vector{0.0});
}

TEST_CASE("a hidden enemy that shoots a crate is not heard of, but the crate's health is") {
    Game game = walled_game();
    Rig crate{"crate"};
    crate.is_prop = true;
    crate.health = 500;
    crate.boxes = {{{{0, 1, 0}, {}, Vec3(1)}, stone, "body"}};
    game.rigs.push_back(crate);
    Yard yard(GENERATE(all_setups()), game);
    yard.prop = *quantise({.entity = EntityId{50}, .rig = jointed + 1}, {{0, 0, 34}}, {}, game.rigs);
    yard.run(500);
    REQUIRE(yard.players[2]->client->attack(
        {EntityId{hidden}, rifle, aim_of({0, head_height_m, 30}, {0, 0, 1})}));
    yard.run(500);
    const auto health_at = [&](std::size_t player) {
        return yard.players[player]->client->damage_layer().health_of(EntityId{50}, no_index).value();
    };
    CHECK(yard.players[0]->verdicts.empty());
    CHECK((health_at(2) < 500 && health_at(0) == health_at(2)));
}

TEST_CASE("a slow attack does not reveal where its attacker has respawned") {
    Game game = walled_game();
    game.weapons[grenade].kind = ProjectileWeapon{.speed_mps = 20, .lifetime = Millis(1000)};
    game.weapons[grenade].damage = 10;
    Yard yard(GENERATE(all_setups()), game);
    yard.third_at = {12, 0, 10};
    yard.run(500);
    const Aim at_first = aim_of(yard.third_at + Vec3{0, head_height_m, 0}, {-1, 0, 0});
    REQUIRE(yard.players[2]->client->attack({EntityId{hidden}, grenade, at_first}));
    yard.run(200);
    yard.third_at = {0, 0, 30};
    ++yard.third_life;
    yard.run(1000);
    REQUIRE(yard.players[2]->finals(3) == Words{"1:hit"});
    CHECK(yard.body_events == Words{"shown 3", "withheld 3"});
}

TEST_CASE("a blast that reaches a hidden body hits it, tells nothing of its place, and is inexact") {
    Game game = walled_game();
    std::get<ProjectileWeapon>(game.weapons[grenade].kind) = {
        .speed_mps = 50, .lifetime = Millis(420), .explosion = Explosion{8, 30}};
    Yard yard(GENERATE(all_setups()), game);
    Peer& first = *yard.players[0];
    REQUIRE(first.client->attack({EntityId{1}, grenade, aim_of({0, head_height_m, 10}, {0, 0.33, 1})}));
    yard.run(1000);
    REQUIRE(first.finals(1) == Words{"1:hit"});
    const Verdict& verdict = first.verdicts.back();
    CHECK(verdict.head.inexact);
    const Contact& splash = verdict.contacts.back().contact;
    CHECK((splash.entity == EntityId{hidden} && splash.flags == pose_flags::hidden && splash.damage == 0));
    CHECK((splash.point == FixedPoint{} && splash.distance_m == 0));
    CHECK(yard.host->verdicts.back().contacts.back().contact.distance_m > 0);
}

TEST_CASE("a body that enters and leaves relevance is an event each time, and comes with its health") {
    Yard yard(GENERATE(all_setups()));
    const Client& client = *yard.players[0]->client;
    CHECK((yard.presence(1, 2) == Presence::present && yard.presence(1, hidden) == Presence::withheld));
    REQUIRE(yard.host->host->attack({EntityId{2}, rifle, aim_of({0, head_height_m, 33}, {0, 0, -1})}, {},
                                    yard.now));
    yard.run(300);
    CHECK(client.damage_layer().health_of(EntityId{hidden}, no_index) != 900);

    yard.third_at = {3, 0, 20};
    yard.run(300);
    CHECK(yard.presence(1, hidden) == Presence::present);
    CHECK(client.damage_layer().health_of(EntityId{hidden}, no_index) == 900);
    yard.third_at = {0, 0, 30};
    yard.run(3000);
    CHECK(yard.body_events == Words{"shown 3", "withheld 3"});
}

TEST_CASE("a player who joins late is told the health of damaged bodies, props and parts") {
    Game game = walled_game();
    Rig crate{"crate"};
    crate.is_prop = true;
    crate.health = 500;
    crate.boxes = {{{{0, 1, 0}, {}, Vec3(1)}, stone, "body"}};
    crate.boxes[0].rules.health = 200;
    game.rigs.push_back(crate);
    const Setup setup = GENERATE(all_setups());
    Yard yard(setup, game);
    yard.bodies = 4;
    yard.prop = *quantise({.entity = EntityId{50}, .rig = jointed + 1}, {{0, 0, 34}}, {}, game.rigs);
    yard.run(500);
    yard.shoot(*yard.players[0], 2);
    REQUIRE(yard.players[2]->client->attack(
        {EntityId{hidden}, rifle, aim_of({0, head_height_m, 30}, {0, 0, 1})}));
    yard.run(3000);

    const Peer& late =
        setup == Setup::hosted ? yard.join(yard.claims(Role::player, 4)) : yard.join_through(*yard.host, 4);
    yard.run(1500);
    const DamageLayer &known = late.client->damage_layer(), &heard = yard.players[0]->client->damage_layer();
    CHECK(known.health_of(EntityId{2}, no_index) == 900);
    CHECK(known.health_of(EntityId{1}, no_index) == 1000);
    REQUIRE(heard.health_of(EntityId{50}, first_box_part).value() < 200);
    CHECK(known.health_of(EntityId{50}, no_index) == heard.health_of(EntityId{50}, no_index));
    CHECK(known.health_of(EntityId{50}, first_box_part) == heard.health_of(EntityId{50}, first_box_part));
}

TEST_CASE("a client whose process restarts is told the health of damaged bodies again") {
    Yard yard(Setup::hosted);
    yard.shoot(*yard.players[0], 2);
    yard.run(1000);
    yard.start_process(*yard.players[0]);
    yard.connect(*yard.players[0]);
    yard.run(1500);
    CHECK(yard.players[0]->client->damage_layer().health_of(EntityId{2}, no_index) == 900);
}

TEST_CASE("the ammunition that a body has left outlasts a server") {
    Yard yard(Setup::hosted);
    Peer& shooter = *yard.players[0];
    REQUIRE(yard.host->host->set_weapon({EntityId{1}, rifle, SetAmmo{2}}));
    yard.run(300);
    yard.shoot(shooter, 2);
    yard.run(300);
    yard.restart_server();
    yard.run(2000);
    yard.connect(*yard.host);
    yard.connect(shooter);
    for (int shot = 0; shot < 2; ++shot) {
        yard.run(1500);
        yard.shoot(shooter, 2);
    }
    yard.run(300);
    CHECK(shooter.finals(1) == Words{"1:hit", "1:hit", "2:no_ammo"});
}

TEST_CASE("the host's word overrides the rules, for one player or all, and outlasts a server") {
    using Value = RelevanceOverride::Value;
    const Setup setup = GENERATE(all_setups());
    Yard yard(setup);
    Host& host = *yard.host->host;
    REQUIRE(host.set_relevance({first_player, EntityId{hidden}, Value::always}));
    REQUIRE(host.set_relevance({PlayerId::host, EntityId{2}, Value::never}));
    if (setup == Setup::hosted) {
        yard.restart_server();
        yard.run(2000);
        for (Peer* peer : {yard.host, yard.players[0], yard.players[1]}) {
            yard.connect(*peer);
        }
    }
    yard.run(1000);
    CHECK((yard.presence(1, hidden) == Presence::present && yard.presence(2, hidden) == Presence::withheld));
    CHECK((yard.presence(1, 2) == Presence::withheld && yard.presence(2, 2) == Presence::present));
    REQUIRE(host.set_relevance({PlayerId::host, EntityId{2}, Value::by_rules}));
    yard.run(200);
    CHECK(yard.presence(1, 2) == Presence::present);
}

TEST_CASE("an observer is told of every body and every contact") {
    Yard yard(Setup::hosted);
    const Peer& observer = yard.join(yard.claims(Role::observer, 9));
    yard.run(500);
    yard.shoot(*yard.players[2], 1);
    yard.run(300);
    const History& history = observer.client->history();
    CHECK(history.presence(history.newest_closed().value(), EntityId{hidden}) == Presence::present);
    CHECK(observer.verdicts == yard.host->verdicts);
    CHECK((observer.verdicts.size() == 1 && yard.players[0]->verdicts.empty()));
}

TEST_CASE("a bystander hears a summary, and the attacker and the victim hear it all") {
    Yard yard(GENERATE(all_setups()), walled_game(RelevanceRule::everyone));
    yard.shoot(*yard.players[0], 2);
    yard.run(300);
    CHECK(yard.players[0]->verdicts == yard.host->verdicts);
    CHECK(yard.players[1]->verdicts == yard.host->verdicts);
    const Verdict &whole = yard.host->verdicts.at(0), &summary = yard.players[2]->verdicts.at(0);
    REQUIRE((summary.head.is_summary && summary.contacts.size() == 1));
    const RuledContact& heard = summary.contacts[0];
    CHECK((heard.contact.entity == EntityId{2} && heard.contact.group == head_group && heard.health == 900));
    CHECK(length(decode(heard.contact.point) - decode(whole.contacts[0].contact.point)) < 0.007);
}

TEST_CASE("past its budget a player is sent the nearest bodies, steadily, and is told how many it lacks") {
    Game game = walled_game(RelevanceRule::everyone);
    game.rules.snapshots.budget_kb_per_s = 40;
    Yard yard(GENERATE(all_setups()), game);
    yard.bodies = 60;
    yard.run(2000);
    yard.bytes = 0;
    yard.body_events.clear();
    yard.run(2000);
    // The budget leaves out what a packet has besides its snapshot.
    CHECK(yard.bytes > 2 * 32'000);
    CHECK(yard.bytes < 2 * (40'000 + 50 * 100));
    const std::uint32_t lacking = yard.players[0]->client->over_budget();
    CHECK((lacking > 20 && lacking < 55));
    CHECK((yard.presence(1, 1) == Presence::present && yard.presence(1, 8) == Presence::present));
    CHECK(yard.presence(1, 40) == Presence::withheld);
    CHECK(yard.body_events.size() < 40);
}

TEST_CASE("a body that the budget has withheld comes back with its health") {
    Game game = walled_game(RelevanceRule::everyone);
    game.rules.snapshots.budget_kb_per_s = 40;
    Yard yard(GENERATE(all_setups()), game);
    const Client& client = *yard.players[0]->client;
    yard.third_at = {0, 0, 200};
    yard.bodies = 60;
    yard.run(2000);
    REQUIRE(yard.presence(1, hidden) == Presence::withheld);
    REQUIRE(yard.host->host->attack({EntityId{2}, rifle, aim_of({0, head_height_m, 203}, {0, 0, -1})}, {},
                                    yard.now));
    // For longer than a client remembers a body.
    yard.run(3000);
    REQUIRE(client.damage_layer().health_of(EntityId{hidden}, no_index) != 900);
    yard.bodies = 3;
    yard.run(1000);
    CHECK(yard.presence(1, hidden) == Presence::present);
    CHECK(client.damage_layer().health_of(EntityId{hidden}, no_index) == 900);
}

TEST_CASE("poses cross a host's lossy link exactly, while bodies come and go") {
    Yard yard(Setup::hosted, walled_game(RelevanceRule::everyone));
    yard.host_loss = 0.15;
    const History &sent = yard.host->host->history(), &got = yard.players[0]->client->history();
    std::size_t compared = 0;
    for (std::uint32_t i = 0; i < 300; ++i) {
        yard.bodies = 20 + i / 10 % 3 * 10;
        yard.run(20);
        const Tick tick{yard.tick / 2 * 2 - 30};
        got.for_each_sample(tick, [&](const PoseView& pose) {
            ++compared;
            if (pose != sent.sample(tick, pose.head.entity)) FAIL("tick " << tick.number);
        });
    }
    CHECK(compared > 280 * 28);
}

TEST_CASE("over a lossy link snapshots come twice, few are missed, and each that comes is the host's own") {
    Yard yard(GENERATE(all_setups()), walled_game(RelevanceRule::everyone));
    yard.bodies = 40;
    yard.loss = 0.08;
    yard.run(3000);
    const History &sent = yard.host->host->history(), &got = yard.players[0]->client->history();
    std::size_t missed = 0;
    for (int i = 0; i < 300; ++i) {
        yard.run(20);
        const Tick tick{yard.tick / 2 * 2 - 10};
        missed += got.is_closed(tick) ? 0 : 1;
        got.for_each_sample(tick, [&](const PoseView& pose) {
            if (pose != sent.sample(tick, pose.head.entity)) FAIL("tick " << tick.number);
        });
    }
    // Without repeats it would be about 45.
    CHECK(missed < 15);
}

TEST_CASE("a client whose snapshots stop for a while, or whose match starts over, draws again") {
    Yard yard(GENERATE(all_setups()));
    Peer& first = *yard.players[0];
    if (GENERATE(false, true)) {
        yard.tick = 0;
    } else {
        first.deaf = true;
        yard.run(1200);
        first.deaf = false;
    }
    yard.run(1000);
    yard.shoot(first, 2);
    yard.run(200);
    CHECK(first.finals(1) == Words{"1:hit"});
    CHECK(yard.presence(1, hidden) == Presence::withheld);
}

TEST_CASE("the matches of one game share its mesh for sight, for as long as any holds it") {
    const Game game = walled_game(), other = walled_game();
    auto first = SightMesh::of(game);
    const auto others = SightMesh::of(other);
    CHECK((SightMesh::of(game) == first && others != first));
    const std::weak_ptr<const SightMesh> watched = std::exchange(first, nullptr);
    CHECK(watched.expired());
    CHECK((SightMesh::of(game) != others && SightMesh::of(other) == others));
}

TEST_CASE("sending snapshots allocates nothing") {
    Game game = walled_game();
    game.rules.snapshots.budget_kb_per_s = 8;
    Yard yard(GENERATE(all_setups()), game);
    yard.keeps_traffic = false;
    yard.bodies = 100;
    yard.body_events.reserve(10'000);
    const std::size_t before = allocation_count();
    yard.run(1000);
    CHECK(allocation_count() == before);
    CHECK(yard.players[0]->client->over_budget() > 0);
}

TEST_CASE("a peer of protocol 1 hears verdicts as tables, unless it would need snapshots") {
    Network network;
    network.broadcasts = GENERATE(false, true);
    const bool is_host_first = GENERATE(false, true);
    Peer& plain = network.join(network.claims(Role::player, 3));
    Peer& observer = network.join(network.claims(Role::observer, 4));
    if (is_host_first) network.join(network.claims(Role::host));
    network.run(500);
    ClientPacket hello;
    hello.hello = {.min_protocol = 1,
                   .max_protocol = 1,
                   .game = network.game->hash,
                   .client = plain.channel().welcome().value().client};
    network.send(plain, encode(hello));
    network.send(observer, encode(hello));
    network.run(100);
    if (!is_host_first) network.join(network.claims(Role::host));
    Peer& shooter = network.join(network.claims(Role::player, 1));
    network.run(1000);
    CHECK(observer.ending() == "wrong_protocol");
    CHECK(plain.ending() == (network.broadcasts ? "wrong_protocol" : ""));
    if (network.broadcasts) return;

    network.shoot(shooter, 2);
    network.run(300);
    CHECK(plain.finals(1) == Words{"1:hit"});
    CHECK(plain.client->history().newest_tick() < Tick{network.tick - 100});
}

}  // namespace hantei::test
