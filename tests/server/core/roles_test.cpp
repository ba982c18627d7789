#include "tests/support/match_network.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

using Words = std::vector<std::string>;

constexpr std::uint32_t first_enemy = 100;

/// Players 1 and 2 of a standalone match, who pose their own heads. Their tokens share five enemies.
struct Coop : Network {
    Coop() : Network(with_health()) {
        deployment = Deployment::standalone;
        for (std::uint32_t player = 1; player <= 2; ++player) {
            TokenClaims shares = claims(Role::player, player);
            shares.shared = {first_enemy, 5};
            Peer*& peer = player == 1 ? first : second;
            peer = &join(shares);
            peer->poses = {head_at(*game, player, {0, 0, 10.0 * player})};
        }
        run(1000);
    }

    static Game with_health() {
        Game game = armed_game();
        game.rules.damage = {.enabled = true, .health = 250};
        return game;
    }
    [[nodiscard]] bool shows(std::uint32_t entity) const {
        return second->client->history()
            .rewind(EntityId{entity}, second->client->frame().value().drawn.view)
            .has_value();
    }

    Peer* first = nullptr;
    Peer* second = nullptr;
};

}  // namespace

TEST_CASE("who hears a verdict is the game's rule") {
    Game game = armed_game();
    game.rules.audience = GENERATE(Audience::everyone, Audience::involved, Audience::host);
    Network network(game);
    network.deployment = GENERATE(Deployment::hosted, Deployment::sidecar);
    Peer& host = network.join(network.claims(Role::host));
    Peer& observer = network.join(network.claims(Role::observer, 9));
    std::vector<Peer*> players;
    for (std::uint32_t player = 1; player <= 3; ++player) {
        players.push_back(network.deployment == Deployment::hosted
                              ? &network.join(network.claims(Role::player, player))
                              : &network.join_through(host, player));
    }
    network.run(1000);
    network.shoot(*players[0], 2);
    network.run(300);

    CHECK(host.finals(1) == Words{"1:hit"});
    CHECK(observer.verdicts == host.verdicts);
    CHECK(players[0]->finals(1) == Words{"1:hit"});
    CHECK(players[0]->verdicts[0].contacts.empty() == (game.rules.audience == Audience::host));
    CHECK(players[0]->differing == 0);
    CHECK(players[1]->verdicts.empty() == (game.rules.audience == Audience::host));
    CHECK(players[2]->verdicts.empty() == (game.rules.audience != Audience::everyone));
}

TEST_CASE("a spectator who goes through the host can attack once it is given a body") {
    Network network;
    network.deployment = Deployment::sidecar;
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = network.join_through(host, 1);
    REQUIRE(host.host->remove_player(first_player));
    REQUIRE(host.host->add_player(first_player, {}));
    network.run(1000);
    network.shoot(player, 2);
    network.run(200);
    REQUIRE(host.host->add_player(first_player, player.claims.entities));
    network.shoot(player, 2);
    network.run(200);
    CHECK(player.finals(1) == Words{"1:not_owner", "2:hit"});
}

TEST_CASE("an observer draws from the server's samples, and can send nothing") {
    Network network;
    network.join(network.claims(Role::host));
    Peer& observer = network.join(network.claims(Role::observer, 9));
    network.run(1000);
    const auto body =
        observer.client->history().rewind(EntityId{3}, observer.client->frame().value().drawn.view);
    CHECK(body.value().position() == Vec3(0, 0, 30));
    CHECK(observer.client->attack({EntityId{1}, rifle, aim_of({0, 0, 0}, {0, 0, 1})}).error().code ==
          Failure::Code::not_allowed);

    ClientPacket packet;
    packet.channel = observer.channel().id();
    packet.actions.push_back(attack_of(view_at(network.tick), {0, head_height_m, 10}, {0, 0, 1}, rifle, 1));
    network.send(observer, encode(packet));
    network.run(200);
    CHECK(network.drops("not_allowed") == 1);
    CHECK(network.shard->counts().verdicts.attacks == 0);
}

TEST_CASE("a token cannot act in another role, for another's body, or in another match") {
    Network network;
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = network.join(network.claims(Role::player, 1));
    TokenClaims other_match = network.claims(Role::host);
    other_match.match = MatchId{2};
    Peer& other_host = network.join(other_match);
    network.run(1000);

    const Pose moved = head_at(*network.game, 2, {50, 0, 0});
    const Samples samples{Epoch{9}, Tick{network.tick + 5}, 1, {{&moved.head, 1}, moved.ends}};
    HostPacket as_host;
    as_host.channel = host.channel().id();
    as_host.samples = samples;
    for (const Payload& payload : {encode(as_host), encode(Snapshot{}), encode(OwnerPoses{{}, samples.poses}),
                                   encode(DisconnectReason::superseded)}) {
        network.send(player, payload);
    }
    network.send(other_host, encode(as_host));
    CHECK(player.client->attack({EntityId{2}, rocket, aim_of({0, head_height_m, 20}, {0, 0, 1})}));
    CHECK(host.host->add_player(PlayerId{5}, {{5, 1}}).error().code == Failure::Code::not_allowed);
    network.run(200);
    network.shoot(player, 2);
    network.run(200);

    CHECK(network.drops("not_allowed") == 4);
    CHECK(network.drops("not_welcomed") == 1);
    CHECK(host.finals(1) == Words{"1:not_owner", "2:hit"});
    CHECK(other_host.verdicts.empty());
}

TEST_CASE("a client that cannot join is told why") {
    Game game = armed_game();
    game.rules.max_players = 2;
    Network network(game, 1);
    network.join(network.claims(Role::player, 1));
    network.run(300);
    TokenClaims claims = network.claims(Role::player, 2);
    std::string why;
    SECTION("the game") {
        claims.game = GameHash{5};
        claims.match = MatchId{GENERATE(std::uint64_t{1}, std::uint64_t{2})};
        why = claims.match == MatchId{1} ? "wrong_game" : "unknown_game";
    }
    SECTION("the deployment") {
        claims.deployment = Deployment::standalone;
        why = "wrong_deployment";
    }
    SECTION("the entities") {
        claims.entities = {{1, 2}};
        why = "entities_taken";
    }
    SECTION("the grant") {
        claims.player = PlayerId::host;
        why = "bad_grant";
    }
    SECTION("the server") {
        claims.match = MatchId{2};
        why = "server_full";
    }
    SECTION("the match") {
        network.join(network.claims(Role::observer, 3));
        network.run(300);
        why = "match_full";
    }
    Peer& late = network.join(claims);
    network.run(500);
    CHECK(late.ending() == why);
    CHECK(late.news == std::vector{EventType::disconnected});
}

TEST_CASE("a player who has left gives way to a newcomer that needs its place or its body") {
    Game game = armed_game();
    const bool takes_its_body = GENERATE(true, false);
    game.rules.max_players = takes_its_body ? 8 : 1;
    Network network(game);
    Peer& leaver = network.join(network.claims(Role::player, 1));
    network.run(300);
    leaver.channel().close();
    network.run(100);
    TokenClaims claims = network.claims(Role::player, 2);
    if (takes_its_body) claims.entities = leaver.claims.entities;
    Peer& newcomer = network.join(claims);
    network.run(300);
    CHECK(newcomer.news == std::vector{EventType::connected});
    network.connect(leaver);
    network.run(300);
    CHECK(leaver.ending() == (takes_its_body ? "entities_taken" : "match_full"));
}

TEST_CASE("the game's own transport cannot speak for the server to a player who is connected to it") {
    Network network;
    Peer& player = network.join(network.claims(Role::player, 1));
    network.run(300);
    CHECK(player.client->feed(encode(DisconnectReason::superseded), network.now).error().code ==
          Failure::Code::bad_data);
    CHECK(player.channel().is_welcomed());
}

TEST_CASE("a hello with another game or protocol is turned away by name") {
    const auto [hello, why] = GENERATE(
        table<Hello, std::string>({{{.game = GameHash{5}, .client = 1}, "wrong_game"},
                                   {{.min_protocol = 3, .max_protocol = 4, .client = 1}, "wrong_protocol"}}));
    Network network;
    Peer& player = network.join(network.claims(Role::player, 1));
    network.run(500);
    ClientPacket packet;
    packet.hello = hello;
    network.send(player, encode(packet));
    network.run(100);
    CHECK(player.ending() == why);
}

TEST_CASE("a relayed client's predictions are exact only under the server's own version of the judge") {
    const auto judge = GENERATE(as<std::uint16_t>{}, judge_version, judge_version + 1);
    Network network;
    network.deployment = Deployment::sidecar;
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = network.join_through(host, 1);
    network.run(1000);

    // From here on the host hears only from a server of that release.
    host.deaf = true;
    const auto terms = read_token(host.token)->session;
    ServerPacket packet;
    packet.channel = host.channel().id();
    packet.judge = judge;
    DatagramBuffer buffer;
    host.receive_datagram(terms.servers[0],
                          seal_packet(PacketType::payload, UINT64_MAX, encode(packet), terms.server_to_client,
                                      default_protocol_id, buffer),
                          network.now);
    network.run(200);
    const auto prediction =
        player.client->attack({EntityId{1}, rifle, aim_of({0, head_height_m, 10}, {0, 0, 1})});
    REQUIRE(prediction);
    CHECK((*prediction)->head.inexact.cause() ==
          (judge == judge_version ? Inexact::exact : Inexact::other_judge));
}

TEST_CASE("claims that the server disagrees with are counted and reported") {
    Network network;
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = network.join(network.claims(Role::player, 1));
    network.run(1000);
    const Aim aim = aim_of({0, head_height_m, 10}, {0, 0, 1});
    for (const Intent& intent : {Intent{EntityId{1}, rifle, aim, std::nullopt, true},
                                 Intent{EntityId{1}, rifle, aim, Claim{EntityId{3}}}}) {
        REQUIRE(player.client->attack(intent));
        network.run(200);
    }
    CHECK(host.host->tally(first_player).disputed == 1);
    CHECK(host.verdicts.back().head.disputed);
    CHECK(network.disputes == 1);
}

TEST_CASE("a client refuses locally during a cooldown, and past 32 unacknowledged attacks") {
    Network network;
    network.join(network.claims(Role::host));
    Peer& player = network.join(network.claims(Role::player, 1));
    const Aim aim = aim_of({0, head_height_m, 10}, {0, 0, 1});
    CHECK(player.client->attack({EntityId{1}, rifle, aim}).error().code == Failure::Code::not_ready);
    network.run(1000);
    player.mute = true;
    network.shoot(player, 2);
    CHECK(player.client->attack({EntityId{1}, pistol, aim}).error().code == Failure::Code::cooling_down);
    for (int i = 0; i < 31; ++i) {
        network.shoot(player, 2, rocket);
    }
    CHECK(player.client->attack({EntityId{1}, rocket, aim}).error().code == Failure::Code::full);
    player.mute = false;
    network.run(1000);
    CHECK(player.finals(1).size() == 32);
}

TEST_CASE("shared bodies pass to another owner within 2 s, with their history and health") {
    Coop match;
    REQUIRE(match.first->news == std::vector{EventType::connected, EventType::bodies_gained});
    const Pose enemy = head_at(*match.game, first_enemy, {0, 0, 30});
    match.first->poses.push_back(enemy);
    match.run(500);
    match.shoot(*match.second, 3);
    match.run(200);
    CHECK(match.second->verdicts.back().contacts[0].health == 150);

    if (GENERATE(true, false)) {
        match.first->deaf = match.first->mute = true;
    } else {
        match.first->channel().close();
    }
    for (int ms = 0; ms < 2000; ms += 10) {
        match.run(10);
        REQUIRE(match.shows(first_enemy));
    }
    CHECK(match.second->news.back() == EventType::bodies_gained);
    match.second->poses.push_back(enemy);
    match.shoot(*match.second, 3);
    REQUIRE(match.second->client->attack(
        {EntityId{first_enemy}, rifle, aim_of({0, head_height_m, 30}, {0, 0, -1})}));
    match.run(200);
    match.shoot(*match.second, 1);
    match.run(200);
    CHECK(match.second->finals(2) == Words{"1:hit", "2:hit", "3:hit", "4:hit"});
    CHECK(match.second->verdicts[1].contacts[0].health == 50);
    CHECK(match.second->refused_poses.empty());

    match.second->poses.pop_back();
    CHECK(match.second->client->remove(EntityId{first_enemy - 1}).error().code == Failure::Code::not_allowed);
    CHECK(match.second->client->remove(EntityId{first_enemy}));
    match.run(500);
    CHECK_FALSE(match.shows(first_enemy));
    CHECK(match.shows(1));
    match.run(35'000);
    CHECK_FALSE(match.shows(1));
}

TEST_CASE(
    "a standalone player cannot pose or remove what it does not own, and hears of it ten times a second") {
    Coop match;
    match.first->poses.push_back(head_at(*match.game, first_enemy, {0, 0, 30}));
    match.run(200);
    match.second->poses.push_back(head_at(*match.game, GENERATE(1U, first_enemy + 1), {0.1, 0, 10}));
    CHECK(match.second->client->remove(EntityId{first_enemy}).error().code == Failure::Code::not_allowed);
    match.send(*match.second, encode(OwnerPoses{{}, {}, {EntityId{1}, EntityId{first_enemy}}}));
    match.run(1000);
    CHECK(match.shows(1));
    CHECK(match.shows(first_enemy));
    CHECK_FALSE(match.shows(first_enemy + 1));
    CHECK(match.shard->counts().verdicts.reasons[static_cast<std::size_t>(Reason::not_owner)] > 90);
    REQUIRE(match.second->refused_poses.size() >= 10);
    CHECK(match.second->refused_poses.size() <= 21);
    CHECK(Referee::word(match.second->refused_poses[0]) == "not_owner");
    CHECK(match.first->refused_poses.empty());
}
