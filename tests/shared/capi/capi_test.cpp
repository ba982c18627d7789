#include <hantei/hantei.h>

#include <cfloat>

#include "base/os/udp_socket.hpp"
#include "games/builtin.hpp"
#include "server/core/shard.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ipv6.hpp"

using namespace hantei;

extern "C" double gap_measured_in_c();

#define OK(call) REQUIRE(std::string((call) == HANTEI_OK ? "ok" : hantei_last_error()) == "ok")

namespace {

constexpr std::int64_t tick_ns = 15'625'000;
constexpr std::uint32_t rifle = 0, shotgun = 1, rocket = 2, sword = 4;
constexpr double eye_m = 1.68;

/// A host of the built-in game. Entity 1 stands at (5, 0, 4), and entity 2 runs along x at z 12, at 4 m/s,
/// passing x 5 at tick 64.
struct Hosted {
    explicit Hosted(bool embedded) {
        OK(hantei_game_load(builtin_game_file().data(), builtin_game_file().size(), &game));
        hantei_host_def def;
        OK(hantei_host_def_init(&def, sizeof def));
        def.game = game;
        def.embedded = embedded;
        def.user = this;
        def.broadcast = [](void* user, const void* packet, size_t size) {
            const auto* self = static_cast<Hosted*>(user);
            if (self->client != nullptr) OK(hantei_client_feed(self->client, packet, size, self->now_ns));
        };
        OK(hantei_host_create(&def, &host));
    }
    Hosted(const Hosted&) = delete;
    ~Hosted() {
        // In this order, since a host and a client keep their game alive.
        hantei_game_destroy(game);
        hantei_client_destroy(client);
        hantei_host_destroy(host);
    }

    void run_tick() {
        now_ns = ++tick * tick_ns;
        OK(hantei_host_open_tick(host, tick, now_ns));
        hantei_pose pose;
        OK(hantei_pose_init(&pose, sizeof pose));
        for (pose.entity = 1; pose.entity <= 2; ++pose.entity) {
            pose.position = pose.entity == 1 ? hantei_vec3{5, 0, 4}
                                             : hantei_vec3{5 + static_cast<double>(tick - 64) / 16, 0, 12};
            OK(hantei_host_pose(host, &pose));
        }
        OK(hantei_host_close_tick(host));
        OK(hantei_host_update(host, now_ns));
    }
    void run_to(std::int64_t last) {
        while (tick < last) {
            run_tick();
        }
    }
    [[nodiscard]] const hantei_verdict* next_verdict() const {
        const hantei_event* event = nullptr;
        do {
            OK(hantei_host_poll(host, &event));
        } while (event != nullptr && event->type == HANTEI_EVENT_LAUNCH);
        return event == nullptr ? nullptr : event->verdict;
    }

    hantei_game* game = nullptr;
    hantei_host* host = nullptr;
    hantei_client* client = nullptr;
    std::int64_t tick = 0, now_ns = 0;
};

hantei_attack attack_with(std::uint32_t weapon) {
    hantei_attack attack;
    OK(hantei_attack_init(&attack, sizeof attack));
    attack.attacker = 1;
    attack.weapon = weapon;
    attack.origin = {5, eye_m, 4};
    return attack;
}

hantei_relay_def relay_for(hantei_host* host, hantei_player player) {
    const hantei_entity own = 1;
    OK(hantei_host_add_player(host, player, &own, 1));
    hantei_relay_def relay;
    OK(hantei_relay_def_init(&relay, sizeof relay));
    relay.player = player;
    relay.rtt_ms = 75;
    return relay;
}

}  // namespace

TEST_CASE("the geometry calls give distance, point and normal") {
    CHECK(gap_measured_in_c() == 1);
    hantei_contact contact;
    const hantei_capsule upright{{0, -1, 0}, {0, 1, 0}, 0.3};
    const hantei_plane ground{{0, 0, 0}, {0, 5, 0}};
    OK(hantei_capsule_to_plane(&upright, &ground, &contact));
    CHECK(contact.hit);
    CHECK(contact.distance == Approx(-1.3));
    CHECK(contact.normal.y == 1);

    const hantei_capsule across{{-1, 0, 0}, {1, 0, 0}, 0.2};
    OK(hantei_capsule_to_capsule(&upright, &across, &contact));
    CHECK(contact.distance == Approx(-0.5));
    CHECK(std::abs(contact.normal.z) == Approx(1));

    const hantei_capsule pill{{0, 0, 0}, {0, 1, 0}, 0.5};
    hantei_ray ray{{0.45, 0.5, 0.45}, {1, 0, 1}, DBL_MAX};
    OK(hantei_capsule_raycast(&pill, &ray, &contact));
    CHECK_FALSE(contact.hit);
    ray.direction = {-1e-200, 0, -1e-200};
    OK(hantei_capsule_raycast(&pill, &ray, &contact));
    CHECK(contact.distance == Approx(0.1364).margin(1e-4));

    const hantei_unity_capsule collider{{0, 1, 0}, 1, 2, 0.5, {10, 0, 0}, {0, 0, 0, 1}, {2, 3, 1}};
    hantei_capsule converted;
    OK(hantei_capsule_from_unity(&collider, &converted));
    CHECK(converted.radius == 1);
    CHECK(std::max(converted.a.y, converted.b.y) == Approx(5));
}

TEST_CASE("a null, a value that is not finite or a negative radius is an error that says so") {
    const hantei_capsule good{{0, 0, 0}, {0, 1, 0}, 0.5};
    const hantei_capsule bad = GENERATE(
        hantei_capsule{{NAN, 0, 0}, {0, 1, 0}, 0.5}, hantei_capsule{{0, 0, 0}, {0, INFINITY, 0}, 0.5},
        hantei_capsule{{0, 0, 0}, {0, 1, 0}, -0.5}, hantei_capsule{{0, 0, 0}, {0, 1, 0}, NAN});
    const hantei_plane plane{{0, 0, 0}, {0, 1, 0}}, no_normal{};
    const hantei_ray ray{{0, 0, 0}, {0, 1, 0}, 1}, no_direction{{}, {}, 1}, endless{{}, {0, 1, 0}, INFINITY};
    hantei_contact contact{.distance = 42};
    for (const hantei_status status :
         {hantei_capsule_to_capsule(&good, &bad, &contact), hantei_capsule_to_capsule(&bad, &good, &contact),
          hantei_capsule_to_plane(&bad, &plane, &contact),
          hantei_capsule_to_plane(&good, &no_normal, &contact), hantei_capsule_raycast(&bad, &ray, &contact),
          hantei_capsule_raycast(&good, &no_direction, &contact),
          hantei_capsule_raycast(&good, &endless, &contact), hantei_capsule_raycast(&good, &ray, nullptr)}) {
        CHECK(status == HANTEI_INVALID_ARGUMENT);
    }
    CHECK(contact.distance == 42);
    CHECK(std::string(hantei_last_error()) == "hantei_capsule_raycast: an argument is null");
}

TEST_CASE("a game is looked into by name and by index") {
    const Hosted hosted(true);
    std::uint32_t index = 0;
    OK(hantei_game_find(hosted.game, HANTEI_WEAPONS, "sword", &index));
    CHECK(index == sword);
    CHECK(hantei_game_find(hosted.game, HANTEI_RIGS, "dragon", &index) == HANTEI_NOT_FOUND);
    CHECK_THAT(hantei_last_error(), ContainsSubstring("humanoid, grunt"));
    const hantei_capsule_info* head = nullptr;
    OK(hantei_game_capsule(hosted.game, 0, 0, &head));
    const char* group = nullptr;
    OK(hantei_game_name(hosted.game, HANTEI_GROUPS, head->group, &group));
    CHECK(std::string(group) == "head");
    CHECK(hantei_game_capsule(hosted.game, 0, 21, &head) == HANTEI_NOT_FOUND);

    hantei_game* none = nullptr;
    CHECK(hantei_game_load("name = 1", 8, &none) == HANTEI_BAD_DATA);
    CHECK(hantei_game_open("no such game", &none) == HANTEI_SYSTEM_ERROR);
    CHECK(none == nullptr);
}

TEST_CASE("the C numbers of outcomes and reasons have the judge's names") {
    CHECK(std::string(hantei_outcome_name(HANTEI_UNANSWERED)) == "unanswered");
    CHECK(std::string(hantei_reason_name(HANTEI_REASON_INVULNERABLE)) == "invulnerable");
    CHECK(std::string(hantei_reason_name(HANTEI_REASON_TOO_MANY_LIVE)) == "too_many_live");
    CHECK(std::string(hantei_reason_name(HANTEI_REASON_TOO_MANY_BODIES)) == "too_many_bodies");
    CHECK(std::string(hantei_reason_name(HANTEI_REASON_ARMOUR)) == "armour");
    CHECK(std::string(hantei_reason_name(HANTEI_REASON_POSE_PARTS)) == "pose_parts");
    CHECK(std::string(hantei_reason_name(256 + HANTEI_REASON_WALL)) == "unknown");
}

TEST_CASE("a bad pose is refused on entry and leaves the history as it was") {
    Hosted hosted(true);
    hantei_pose pose;
    OK(hantei_pose_init(&pose, sizeof pose));
    pose.entity = 7;
    CHECK(hantei_host_pose(hosted.host, &pose) == HANTEI_NOT_ALLOWED);
    OK(hantei_host_open_tick(hosted.host, 0, 0));
    const std::vector<hantei_ends> too_far(21, {{0, 9, 0}, {0, 9, 0}});
    switch (GENERATE(range(0, 6))) {
        case 0: pose.position.y = NAN; break;
        case 1: pose.rotation = {}; break;
        case 2: pose.ends = too_far.data(), pose.end_count = 21; break;
        case 3: pose.ends = too_far.data(), pose.end_count = 3; break;
        case 4: pose.rig = 256; break;
        default: pose.size = 0;
    }
    CHECK(hantei_host_pose(hosted.host, &pose) == HANTEI_INVALID_ARGUMENT);
    OK(hantei_host_close_tick(hosted.host));
    hantei_scene* scene = nullptr;
    OK(hantei_host_scene(hosted.host, HANTEI_NOW, &scene));
    const hantei_entity* entities = nullptr;
    std::uint32_t count = 1;
    OK(hantei_scene_entities(scene, &entities, &count));
    CHECK(count == 0);
}

TEST_CASE("an embedded match gives a relayed shot's verdict in the same tick") {
    Hosted hosted(true);
    hantei_relay_def relay = relay_for(hosted.host, 1);
    hosted.run_to(72);
    // The player drew tick 64, which is 125 ms ago: a round trip and the interpolation delay.
    switch (GENERATE(0, 1, 2)) {
        case 0: relay.view = 64 * HANTEI_TICK; break;
        case 1: relay.fire = 70 * HANTEI_TICK, relay.delay_ms = 93.75; break;
        default: break;
    }
    const hantei_attack attack = attack_with(rifle);
    std::uint64_t number = 0;
    OK(hantei_host_attack(hosted.host, &attack, &relay, hosted.now_ns, &number));
    const hantei_verdict* verdict = hosted.next_verdict();
    REQUIRE(verdict != nullptr);
    CHECK(verdict->number == number);
    CHECK(verdict->outcome == HANTEI_HIT);
    CHECK(verdict->used == Approx(64 * HANTEI_TICK).margin(2));
    REQUIRE(verdict->contact_count == 1);
    CHECK(verdict->contacts[0].entity == 2);
    CHECK(verdict->contacts[0].distance == Approx(8 - 0.14).margin(1e-3));
    CHECK(verdict->contacts[0].damage == 100);

    OK(hantei_host_attack(hosted.host, &attack, nullptr, hosted.now_ns, nullptr));
    CHECK(hosted.next_verdict()->outcome == HANTEI_BLOCKED);
    OK(hantei_host_attack(hosted.host, &attack, &relay, hosted.now_ns, nullptr));
    const hantei_tally* tally = nullptr;
    OK(hantei_host_tally(hosted.host, 1, &tally));
    CHECK(tally->hits == 1);
    CHECK(tally->reasons[HANTEI_REASON_COOLDOWN] == 1);
}

TEST_CASE("a host may give a shotgun's pellets, and a foreign player's commitments") {
    Hosted hosted(true);
    hantei_relay_def relay = relay_for(hosted.host, 1);
    hosted.run_to(72);
    const hantei_attack attack = attack_with(shotgun);
    std::vector<hantei_vec3> pellets(11, {0, 1, 0});
    pellets[7] = {0, 0, 1};
    relay.pellets = pellets.data();
    relay.pellet_count = 10;
    CHECK(hantei_host_attack(hosted.host, &attack, &relay, hosted.now_ns, nullptr) ==
          HANTEI_INVALID_ARGUMENT);
    relay.pellet_count = 11;
    OK(hantei_host_attack(hosted.host, &attack, &relay, hosted.now_ns, nullptr));
    const hantei_verdict* verdict = hosted.next_verdict();
    REQUIRE(verdict->contact_count == 1);
    CHECK(verdict->contacts[0].pellet == 7);

    relay.view = 68 * HANTEI_TICK;
    OK(hantei_host_commit(hosted.host, &relay, hosted.now_ns));
    relay.view = 66 * HANTEI_TICK;
    OK(hantei_host_attack(hosted.host, &attack, &relay, hosted.now_ns, nullptr));
    CHECK(hosted.next_verdict()->reason == HANTEI_REASON_VIEW_BELOW_FLOOR);
}

TEST_CASE("a scene answers plain queries, now and rewound") {
    Hosted hosted(true);
    hosted.run_to(96);
    hantei_scene* scene = nullptr;
    hantei_filter filter;
    OK(hantei_filter_init(&filter, sizeof filter));
    filter.ignore = 1;
    filter.layers = 1;
    const hantei_ray ray{{5, eye_m, 4}, {0, 0, 1}, 100};
    const hantei_scene_hit* hit = nullptr;
    OK(hantei_host_scene(hosted.host, HANTEI_NOW, &scene));
    OK(hantei_scene_raycast(scene, &ray, &filter, &hit));
    CHECK(hit->entity == 0);
    CHECK(hit->distance == Approx(16));
    OK(hantei_host_scene(hosted.host, 64 * HANTEI_TICK + 16384, &scene));
    OK(hantei_scene_raycast(scene, &ray, &filter, &hit));
    CHECK(hit->entity == 2);

    const hantei_body* body = nullptr;
    OK(hantei_scene_body(scene, 2, &body));
    CHECK(body->position.x == Approx(5 + 0.25 / 16));
    CHECK((body->from_tick == 64 && body->to_tick == 65 && body->fraction == 0.25));

    const hantei_capsule feet{{8, 1, 8}, {8, 2, 8}, 0.3};
    const hantei_vec3 down{0, -5, 0};
    OK(hantei_scene_cast(scene, &feet, &down, nullptr, &hit));
    CHECK(hit->distance == Approx(0.7));
    CHECK(hit->normal.y == 1);

    std::uint32_t count = 0;
    const hantei_capsule sunk{{5, 0.4, 11.2}, {5, 0.4, 11.7}, 0.45};
    OK(hantei_scene_overlap(scene, &sunk, nullptr, &hit, &count));
    REQUIRE(count == 2);
    CHECK(hit[0].entity == 2);
    CHECK(hit[1].distance == Approx(0.05));
    filter.walls = false;
    OK(hantei_scene_overlap_body(scene, 2, &filter, &hit, &count));
    CHECK(count == 0);
    CHECK(hantei_host_scene(hosted.host, 0, &scene) == HANTEI_NOT_FOUND);
}

TEST_CASE("over the library's own socket, a client draws, predicts and is confirmed") {
    const Family family = GENERATE(Family::v4, Family::v6);
    if (family == Family::v6 && !test::has_ipv6_loopback()) return;
    auto socket = UdpSocket::bind(Address::loopback(family, 0));
    if (!socket) FAIL(socket.error().message);
    const Address address = *socket->local_address();
    Random random(1);
    const Key key = random_key(random);
    const auto game = std::make_shared<const Game>(*decode_game(builtin_game_file()));
    const auto shard = *Shard::create({{.keys = {key}, .public_addresses = {address}, .start_unix_s = 99}},
                                      {game}, random.split());

    Hosted hosted(false);
    hantei_client_def def;
    OK(hantei_client_def_init(&def, sizeof def));
    def.game = hosted.game;
    OK(hantei_client_create(&def, &hosted.client));
    const auto connect = [&](hantei_connection* connection, const TokenClaims& claims) {
        const Token token = *mint_token({random.next(), {address}, encode_claims(claims)}, key, 100, random);
        hantei_connection_def terms;
        OK(hantei_connection_def_init(&terms, sizeof terms));
        terms.token = token.data();
        terms.token_size = 100;
        CHECK(hantei_connection_open(connection, &terms, 0) == HANTEI_BAD_DATA);
        terms.token_size = token.size();
        OK(hantei_connection_open(connection, &terms, 0));
    };
    hantei_connection* connection = nullptr;
    OK(hantei_host_connection(hosted.host, &connection));
    connect(connection, {MatchId{1}, game->hash, Role::host});
    OK(hantei_client_connection(hosted.client, &connection));
    connect(connection, {MatchId{1}, game->hash, Role::player, Deployment::hosted, PlayerId{1}, {{1, 1}}});

    // Time is virtual: a datagram on loopback is there as soon as it is sent.
    const auto run_frames = [&](int count) {
        for (int frame = 0; frame < count; ++frame) {
            hosted.run_tick();
            OK(hantei_client_update(hosted.client, hosted.now_ns));
            const Instant now{Nanos(hosted.now_ns)};
            const auto send = [&](const Address& to, Bytes datagram) {
                REQUIRE(socket->send_to(to, datagram));
            };
            std::array<std::uint8_t, 2048> buffer{};
            while (const auto incoming = *socket->receive_from(buffer)) {
                shard->receive(incoming->from, incoming->bytes, now, 100, send);
            }
            shard->update(now, 100, send);
        }
    };
    hantei_attack attack = attack_with(GENERATE(shotgun, rocket));
    CHECK(hantei_client_attack(hosted.client, &attack, nullptr) == HANTEI_NOT_READY);
    run_frames(100);

    hantei_scene* scene = nullptr;
    OK(hantei_client_scene(hosted.client, HANTEI_NOW, &scene));
    const hantei_body* target = nullptr;
    OK(hantei_scene_body(scene, 2, &target));
    CHECK(target->position.x == Approx(5 + 36.0 / 16 - 4 * 0.05).margin(1e-3));
    attack.direction = {target->position.x - 5 + (attack.weapon == rocket ? 0.66 : 0), -0.4, 8};
    const hantei_verdict* prediction = nullptr;
    OK(hantei_client_attack(hosted.client, &attack, &prediction));
    CHECK(prediction->outcome == (attack.weapon == rocket ? HANTEI_PENDING : HANTEI_HIT));
    CHECK(prediction->pellet_count == (attack.weapon == rocket ? 1 : 11));
    run_frames(30);

    std::vector<hantei_event_type> types;
    const hantei_event* event = nullptr;
    while (hantei_client_poll(hosted.client, &event) == HANTEI_OK && event != nullptr) {
        types.push_back(event->type);
        if (event->type != HANTEI_EVENT_VERDICT) continue;
        CHECK(event->verdict->outcome == HANTEI_HIT);
        CHECK_FALSE(event->verdict->differs);
        CHECK(event->verdict->contact_count == (attack.weapon == rocket ? 3 : prediction->contact_count));
    }
    CHECK(types.size() == (attack.weapon == rocket ? 4 : 3));
    CHECK(types.back() == HANTEI_EVENT_VERDICT);
    const hantei_connection_info* info = nullptr;
    OK(hantei_connection_describe(connection, &info));
    CHECK(info->state == HANTEI_CONNECTED);
    CHECK(info->datagrams_dropped == 0);
}
