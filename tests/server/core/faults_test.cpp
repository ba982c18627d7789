#include "tests/server/core/running.hpp"
#include "tests/support/allocations.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

using Words = std::vector<std::string>;
using News = std::vector<EventType>;

}  // namespace

TEST_CASE("a running match allocates nothing for a pose or an attack, in the server, the host or a client") {
    Running match(GENERATE(Deployment::hosted, Deployment::sidecar));
    const std::size_t before = allocation_count();
    for (int round = 0; round < 20; ++round) {
        match.shoot(*match.first, 2);
        match.shoot(*match.second, 1, rocket);
        const AttackNumber swing = match.shoot(*match.first, 2, sword);
        match.run(50);
        (void)match.first->client->steer(swing, aim_of({0, head_height_m, 10}, {1, 0, 1}));
        match.second->deaf = round % 4 == 0;
        match.run(300);
    }
    match.run(500);
    CHECK(allocation_count() == before);
    CHECK(match.host->finals(1).size() == 40);
    CHECK(match.second->finals(2).size() == 20);
    CHECK(match.first->differing == 0);
}

TEST_CASE("across a reconnect from another address, no verdict is dropped or applied twice") {
    Running match;
    match.shoot(*match.first, 2);
    match.run(200);
    // The second attack is judged but its verdict is lost, and the third never arrives.
    match.shoot(*match.first, 2);
    match.run(20);
    match.first->deaf = true;
    match.run(80);
    match.first->mute = true;
    match.shoot(*match.first, 2);
    match.shoot(*match.second, 1);
    match.run(GENERATE(100, 2000, 8000));

    match.first->deaf = match.first->mute = false;
    match.connect(*match.first);
    match.run(1500);
    const Words own = match.first->finals(1);
    REQUIRE(own.size() == 3);
    CHECK(Words(own.begin(), own.begin() + 2) == Words{"1:hit", "2:hit"});
    CHECK((own[2] == "3:hit" || own[2] == "3:view_too_old"));
    CHECK(match.host->finals(1) == own);
    CHECK(match.first->finals(2) == Words{"1:hit"});
    CHECK(match.shoot(*match.first, 2) == 4);
    match.run(200);
    CHECK(match.first->finals(1).back() == "4:hit");
}

TEST_CASE("a player's new process takes over its seat, its numbers and its unread verdicts") {
    Running match;
    match.first->deaf = true;
    match.shoot(*match.first, 2);
    match.run(100);
    match.first->mute = true;
    Peer& successor = match.join(match.first->claims);
    match.first->deaf = false;
    match.run(1000);
    CHECK(match.first->ending() == "superseded");
    CHECK(successor.finals(1) == Words{"1:hit"});
    CHECK(match.shoot(successor, 2) == 2);
}

TEST_CASE("after a server restart everyone learns of it within 2 s, and of each attack that got no verdict") {
    Running match(GENERATE(Deployment::hosted, Deployment::sidecar));
    const bool is_hosted = match.deployment == Deployment::hosted;
    match.shoot(*match.first, 2);
    match.run(200);
    match.shoot(*match.first, 2);
    match.restart_server();
    match.run(2000);
    CHECK(match.host->news == News{EventType::connected, EventType::disconnected});
    CHECK(match.host->ending() == "connection_timed_out");
    if (is_hosted) {
        CHECK(match.first->news == News{EventType::connected, EventType::disconnected});
        std::vector<AttackNumber> awaited;
        match.first->client->predictions().for_each_awaited(
            [&](AttackNumber number) { awaited.push_back(number); });
        CHECK(awaited == std::vector<AttackNumber>{2});
        match.connect(*match.first);
    }
    match.connect(*match.host);
    match.run(1500);
    CHECK(match.first->finals(1) == Words{"1:hit", "2:unanswered"});
    const AttackNumber next = match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.first->finals(1).back() == std::to_string(next) + ":hit");
}

TEST_CASE("a host with more unanswered attacks than its event queue holds reports each without growing it") {
    constexpr std::size_t attacks = 5000;
    Network match;
    Peer& host = match.join(match.claims(Role::host));
    match.run(1000);
    host.deaf = true;
    const Intent intent{EntityId{1}, rifle, aim_of({0, head_height_m, 10}, {0, 1, 0})};
    std::size_t made = 0;
    while (made < attacks && host.host->attack(intent, {}, match.now)) {
        ++made;
    }
    REQUIRE(made > 2100);
    host.deaf = host.polls = false;
    match.restart_server();
    match.run(2000);
    match.connect(host);
    match.run(1000);
    std::size_t queued = 0;
    while (const auto event = host.host->events().poll()) {
        queued += event->type == EventType::verdict ? 1 : 0;
    }
    CHECK(queued <= 2048);
    host.polls = true;
    match.run(100);
    CHECK(host.finals(0).size() == made - queued);
}

TEST_CASE("a host's pause costs no attack, and a map change refuses those from before it by name") {
    Running match(GENERATE(Deployment::hosted, Deployment::sidecar));
    match.paused = true;
    match.run(300);
    match.shoot(*match.first, 2);
    match.run(GENERATE(100, 4000));
    match.paused = false;
    const bool changes_map = GENERATE(false, true);
    if (changes_map) match.tick = 0;
    match.shoot(*match.first, 2, rocket);
    match.run(100);
    CHECK((changes_map || match.first->client->is_ready()));
    match.run(500);
    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.first->finals(1) == Words{"1:hit", changes_map ? "2:old_epoch" : "2:hit", "3:hit"});
    CHECK(match.first->news == News{EventType::connected});
}

TEST_CASE("a host's hitch costs no attack, whether or not it catches up") {
    const auto [hitch_ms, ticks_made_up] =
        GENERATE(std::pair(40, 0), std::pair(80, 8), std::pair(80, 4), std::pair(80, 0));
    Running match;
    match.paused = true;
    match.run(hitch_ms);
    match.paused = false;
    match.tick += ticks_made_up;
    for (int shot = 0; shot < 20; ++shot) {
        match.run(150);
        match.shoot(*match.first, 2);
    }
    match.run(200);
    CHECK(match.host->host->tally(first_player).hits == 20);
}

TEST_CASE("a stall begins a new epoch, for clients that keep their own clocks") {
    Running match;
    const Epoch before = match.first->client->epoch();
    match.paused = true;
    match.run(120);
    match.paused = false;
    match.run(600);
    CHECK(match.first->client->epoch() > before);
    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.first->finals(1) == Words{"1:hit"});
}

TEST_CASE("a host that runs slow begins new epochs, so its players are not refused for the future for long") {
    Running match;
    std::size_t shots = 0;
    for (int round = 0; round < 100; ++round) {
        match.paused = true;
        match.run(10);
        match.paused = false;
        match.run(90);
        if (round % 2 == 1 || !match.first->client->is_ready()) continue;
        match.shoot(*match.first, 2);
        ++shots;
    }
    match.run(200);
    CHECK(shots > 30);
    CHECK(match.host->host->tally(first_player).hits >= shots * 8 / 10);
}

TEST_CASE("a player that reconnects can hit as soon as its client is ready") {
    Running match;
    match.first->deaf = match.first->mute = true;
    match.run(GENERATE(3000, 3010, 3020, 3030));
    match.first->deaf = match.first->mute = false;
    match.connect(*match.first);
    for (int step = 0; step < 100 && !match.first->client->is_ready(); ++step) {
        match.run(10);
    }
    match.shoot(*match.first, 2);
    match.run(500);
    CHECK(match.first->finals(1) == Words{"1:hit"});
}

TEST_CASE("a host that reconnects misses no verdict, and the server gets the ticks that it missed") {
    Running match;
    match.host->deaf = true;
    match.shoot(*match.first, 2);
    match.run(100);
    match.host->mute = true;
    match.run(GENERATE(100, 2000));
    match.host->deaf = match.host->mute = false;
    match.connect(*match.host);
    match.run(500);
    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.host->finals(1) == Words{"1:hit", "2:hit"});
}

TEST_CASE("a host's new process begins a new epoch, even on lower ticks") {
    Running match;
    match.host->deaf = match.host->mute = true;
    match.tick = 0;
    Peer& successor = match.join(match.claims(Role::host));
    match.run(1500);
    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(successor.finals(1) == Words{"1:hit"});
}

TEST_CASE("a sidecar's new host passes on nothing of the attacks that the old one relayed") {
    Running match(Deployment::sidecar);
    const Aim skyward = aim_of({0, head_height_m, 10}, {0, 1, 0});
    REQUIRE(match.first->client->attack({EntityId{1}, rocket, skyward}));
    match.run(4500);
    match.start_process(*match.host);
    match.connect(*match.host);
    REQUIRE(match.host->host->add_player(first_player, {{1, 1}}));
    match.run(300);
    // It has the old rocket's number, and is in flight when that one's verdict comes.
    REQUIRE(match.shoot(*match.first, 3, rocket) == 1);
    match.run(1000);
    CHECK(match.first->finals(1) == Words{"1:unanswered", "1:hit"});
}

TEST_CASE("a stray sample of a host that is gone does not shut a client out for good") {
    Running match(GENERATE(Deployment::hosted, Deployment::sidecar));
    SnapshotWriter stray(0, wire_cost::snapshot_room);
    REQUIRE(stray.begin_part({.epoch = Epoch{GENERATE(1U, 9U)}, .tick = {5000}}, EntityId::none));
    stray.end_part(true);
    REQUIRE(match.first->client->feed(encode(Snapshot{stray.finish()}), match.now));
    REQUIRE(match.first->client->history().newest_tick() == Tick{5000});
    match.run(1600);
    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.first->finals(1) == Words{"1:hit"});
}

TEST_CASE("a host that stops reading is told that it fell behind, and no player loses a verdict") {
    Game game = armed_game();
    std::get<RayWeapon>(game.weapons[rifle].kind).pellets = max_pellets;
    game.weapons[rifle].cooldown = {};
    game.rules.time.reconnect = {};
    Network network(game);
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = network.join(network.claims(Role::player, 1));
    network.run(1000);
    host.polls = false;
    std::size_t shots = 0;
    for (; host.channel().is_welcomed() && shots < 2000; ++shots) {
        network.shoot(player, 2);
        network.run(10);
    }
    network.run(300);
    CHECK(host.ending() == "fell_behind");
    CHECK(shots * max_pellets > verdict_log_limits(game).contacts);
    CHECK(network.shard->counts().disconnected[static_cast<std::size_t>(DisconnectReason::fell_behind)] == 1);
    CHECK(player.finals(1).size() == shots);

    host.polls = true;
    network.connect(host);
    network.run(1500);
    network.shoot(player, 2);
    network.run(200);
    CHECK(host.finals(1).back() == std::to_string(shots + 1) + ":hit");
}

TEST_CASE("a mine that its player is told is unanswered does not go off later") {
    Game game = armed_game();
    std::get<RayWeapon>(game.weapons[rifle].kind).pellets = max_pellets;
    game.weapons[rifle].cooldown = {};
    game.weapons[rocket].kind = ProjectileWeapon{.speed_mps = 0.01,
                                                 .lifetime = Millis{0},
                                                 .explosion = Explosion{.radius_m = 50, .damage = 10},
                                                 .on_wall = Response::stick,
                                                 .trigger = Trigger{50, Millis{60'000}}};
    game.rules.time.reconnect = Millis{500};
    game.rules.max_players = 2;
    Network network(game);
    const bool is_hosted = GENERATE(true, false);
    network.deployment = is_hosted ? Deployment::hosted : Deployment::sidecar;
    Peer& host = network.join(network.claims(Role::host));
    Peer& player = is_hosted ? network.join(network.claims(Role::player, 1)) : network.join_through(host, 1);
    network.run(1000);
    REQUIRE(network.shoot(player, 2, rocket) == 1);
    network.run(300);
    std::string expected = "1:cancelled";

    SECTION("it fell behind") {
        Peer& other =
            is_hosted ? network.join(network.claims(Role::player, 2)) : network.join_through(host, 2);
        network.run(1000);
        player.polls = false;
        for (int shots = 0; player.channel().is_welcomed() && shots < 1500; ++shots) {
            network.shoot(other, 1);
            network.run(20);
        }
        player.polls = true;
        if (is_hosted) network.connect(player);
        network.run(1500);
        CHECK(player.finals(1) == Words{"1:unanswered"});
    }
    SECTION("another process had its seat meanwhile") {
        if (!is_hosted) return;
        network.join(player.claims);
        network.run(1000);
        REQUIRE(player.ending() == "superseded");
        network.connect(player);
        network.run(1500);
        CHECK(player.finals(1) == Words{"1:unanswered"});
    }
    SECTION("a new process was told nothing, and keeps the mine") {
        if (!is_hosted) return;
        network.start_process(player);
        network.connect(player);
        expected = "1:hit";
    }
    network.run(60'000);
    CHECK(host.finals(1) == Words{expected});
}

TEST_CASE("a match expires once nobody could still reconnect to it") {
    Running match;
    for (Peer* peer : {match.host, match.first, match.second}) {
        peer->channel().close();
    }
    match.paused = true;
    match.run(29'000);
    CHECK(match.shard->session_count() == 0);
    CHECK(match.shard->match_count() == 1);
    match.run(2000);
    CHECK(match.shard->match_count() == 0);
}

TEST_CASE("a server that stops says so") {
    Running match;
    Peer& first = *match.first;
    match.shard->shut_down(match.now, [&](const Address& to, Bytes datagram) {
        if (to == first.address)
            first.receive_datagram(Address::loopback(Family::v4, 40000), datagram, match.now);
    });
    CHECK(first.ending() == "server_stopping");
    CHECK(match.shard->match_count() == 0);
}

TEST_CASE("a malformed, cut, forged or replayed datagram is counted by reason and changes nothing") {
    Running match;
    match.second->mute = match.host->mute = true;
    match.run(20);
    match.shoot(*match.first, 2);
    match.run(20);
    REQUIRE(match.last_sender == match.first->address);
    match.second->mute = match.host->mute = false;
    auto datagram = match.last_datagram;

    match.inject(match.first->address, datagram);
    CHECK(match.drops("replayed") == 1);
    match.inject(Address::loopback(Family::v4, 9), datagram);
    CHECK(match.drops("unknown_sender") == 1);
    match.inject(match.first->address, Bytes(datagram).first(10));
    CHECK(match.drops("too_short") == 1);
    datagram[1] += 100;
    match.inject(match.first->address, datagram);
    CHECK(match.drops("forged") == 1);

    match.send(*match.first, std::array<std::uint8_t, 40>{0xFF});
    ClientPacket packet;
    packet.channel = match.first->channel().id();
    packet.actions.push_back(attack_of(view_at(1), {0, 0, 0}, {0, 0, 1}, 31));
    match.send(*match.first, encode(packet));
    match.run(200);
    CHECK(match.drops("not_a_message") == 1);
    CHECK(match.drops("bad_value") == 1);

    match.shoot(*match.first, 2);
    match.run(200);
    CHECK(match.host->finals(1) == Words{"1:hit", "2:hit"});
}

TEST_CASE("one client's flood is cut to its rate, and costs the others nothing") {
    Running match;
    const AttackNumber shots = 10;
    ClientPacket packet;
    packet.channel = match.second->channel().id();
    for (AttackNumber shot = 0; shot < shots; ++shot) {
        match.shoot(*match.first, 2);
        for (int frame = 0; frame < 11; ++frame) {
            packet.actions.clear();
            for (AttackNumber number = 0; number < 12; ++number) {
                Attack attack = attack_of(view_at(1), {0, 0, 0});
                attack.number = match.host->host->tally(second_player).attacks + 1 + number;
                packet.actions.push_back(attack);
            }
            for (int copy = 0; copy < 100; ++copy) {
                match.send(*match.second, encode(packet));
            }
            match.run(10);
        }
    }
    match.run(200);
    CHECK(match.drops("rate_limited") > 9000);
    const Tally& flooder = match.host->host->tally(second_player);
    CHECK(flooder.attacks > 100);
    CHECK(flooder.attacks <= 64 + 220 * 12 / 10);
    CHECK(flooder.reasons[static_cast<std::size_t>(Reason::not_owner)] == flooder.attacks);
    CHECK(match.host->host->tally(first_player).hits == shots);
    CHECK(match.first->finals(2).empty());
}
