#include "bindings/godot/native/methods.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include "bindings/godot/native/convert.hpp"

namespace hantei::godot {
namespace {

int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Null before there is a host or a client, which the C API then reports.
hantei_connection* connection_of(const Peer& peer) {
    hantei_connection* connection = nullptr;
    if (peer.host) hantei_host_connection(peer.host.get(), &connection);
    if (peer.client) hantei_client_connection(peer.client.get(), &connection);
    return connection;
}

/// Null when there is no scene at that time.
hantei_scene* scene_at(const Peer& peer, const Variant& time) {
    hantei_scene* scene = nullptr;
    if (peer.host) hantei_host_scene(peer.host.get(), time.integer(), &scene);
    if (peer.client) hantei_client_scene(peer.client.get(), time.integer(), &scene);
    return scene;
}

Variant load_game(Peer& peer, Arguments in) {
    const std::vector<uint8_t> bytes = in[0].bytes();
    hantei_game* game = nullptr;
    if (const hantei_status status = hantei_game_load(bytes.data(), bytes.size(), &game)) return status;
    peer.host.reset();
    peer.client.reset();
    peer.game.reset(game);
    return describe(game);
}

Variant create_host(Peer& peer, Arguments in) {
    hantei_host_def def;
    hantei_host_def_init(&def, sizeof def);
    def.game = peer.game.get();
    def.embedded = in[0].as<bool>();
    hantei_host* host = nullptr;
    const hantei_status status = hantei_host_create(&def, &host);
    peer.host.reset(host);
    return status;
}

Variant create_client(Peer& peer, Arguments /*unused*/) {
    hantei_client_def def;
    hantei_client_def_init(&def, sizeof def);
    def.game = peer.game.get();
    hantei_client* client = nullptr;
    const hantei_status status = hantei_client_create(&def, &client);
    peer.client.reset(client);
    return status;
}

void queue_datagram(void* user, const hantei_address* to, const void* datagram, size_t size) {
    const auto* first = static_cast<const uint8_t*>(datagram);
    static_cast<Peer*>(user)->outgoing.emplace_back(*to, std::vector(first, first + size));
}

/// Takes a token, whether the script carries the datagrams, and the timeout in milliseconds.
Variant open(Peer& peer, Arguments in) {
    const std::vector<uint8_t> token = in[0].bytes();
    hantei_connection_def def;
    hantei_connection_def_init(&def, sizeof def);
    def.token = token.data();
    def.token_size = token.size();
    def.send = in[1].as<bool>() ? queue_datagram : nullptr;
    def.user = &peer;
    def.timeout_ms = in[2].as<uint32_t>();
    return hantei_connection_open(connection_of(peer), &def, now_ns());
}

Variant take_datagrams(Peer& peer, Arguments /*unused*/) {
    const auto taken = std::exchange(peer.outgoing, {});
    return Variant::array(taken.data(), taken.size(), [](const auto& datagram) {
        const hantei_address& to = datagram.first;
        return Variant::dictionary({{"address", Variant::packed({to.bytes, to.family == 4 ? 4U : 16U})},
                                    {"port", to.port},
                                    {"bytes", Variant::packed(datagram.second)}});
    });
}

Variant receive(Peer& peer, Arguments in) {
    const std::vector<uint8_t> address = in[0].bytes();
    if (address.size() != 4 && address.size() != 16)
        throw std::invalid_argument("an address has 4 or 16 bytes");
    hantei_address from{};
    from.family = address.size() == 4 ? 4 : 6;
    std::copy(address.begin(), address.end(), from.bytes);
    from.port = in[1].as<uint16_t>();
    const std::vector<uint8_t> bytes = in[2].bytes();
    return hantei_connection_receive(connection_of(peer), &from, bytes.data(), bytes.size(), now_ns());
}

Variant connection(Peer& peer, Arguments /*unused*/) {
    const hantei_connection_info* info = nullptr;
    if (const hantei_status status = hantei_connection_describe(connection_of(peer), &info)) return status;
    return Variant::dictionary({{"ending", info->ending}, {"rtt_ms", info->rtt_ms}});
}

Variant update(Peer& peer, Arguments /*unused*/) {
    return peer.host ? hantei_host_update(peer.host.get(), now_ns())
                     : hantei_client_update(peer.client.get(), now_ns());
}

Variant poll(Peer& peer, Arguments /*unused*/) {
    const hantei_event* event = nullptr;
    const hantei_status status =
        peer.host ? hantei_host_poll(peer.host.get(), &event) : hantei_client_poll(peer.client.get(), &event);
    return event ? describe(*event) : status;
}

Variant pose(Peer& peer, Arguments in) {
    std::vector<hantei_bone> bones;
    const hantei_pose given = read_pose(in[0], bones);
    return hantei_host_pose(peer.host.get(), &given);
}

Variant host_attack(Peer& peer, Arguments in) {
    const hantei_attack attack = read_attack(in[0]);
    return hantei_host_attack(peer.host.get(), &attack, nullptr, now_ns(), nullptr);
}

Variant client_attack(Peer& peer, Arguments in) {
    const hantei_attack attack = read_attack(in[0]);
    const hantei_verdict* prediction = nullptr;
    if (const hantei_status status = hantei_client_attack(peer.client.get(), &attack, &prediction))
        return status;
    return describe(*prediction);
}

Variant steer(Peer& peer, Arguments in) {
    const hantei_vec3 origin = in[1].vector();
    const hantei_vec3 direction = in[2].vector();
    return hantei_client_steer(peer.client.get(), in[0].as<uint64_t>(), &origin, &direction);
}

Variant end(Peer& peer, Arguments in) {
    hantei_end_def request;
    hantei_end_def_init(&request, sizeof request);
    request.number = in[0].as<uint64_t>();
    request.how = in[1].as<bool>() ? HANTEI_DETONATE : HANTEI_CANCEL;
    return hantei_client_end(peer.client.get(), &request);
}

Variant client(Peer& peer, Arguments /*unused*/) {
    const hantei_client_info* info = nullptr;
    if (const hantei_status status = hantei_client_describe(peer.client.get(), &info)) return status;
    return Variant::dictionary({{"ready", info->ready}, {"player", info->player}, {"view", info->view}});
}

Variant live_attacks(Peer& peer, Arguments /*unused*/) {
    const hantei_live_attack* attacks = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_client_live_attacks(peer.client.get(), &attacks, &count))
        return status;
    return Variant::array(attacks, count, [](const hantei_live_attack& attack) { return describe(attack); });
}

Variant entities(Peer& peer, Arguments in) {
    const hantei_entity* found = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_scene_entities(scene_at(peer, in[0]), &found, &count))
        return status;
    return Variant::array(found, count, [](hantei_entity entity) { return entity; });
}

/// Finds the body that a time and an entity name.
hantei_status find_body(const Peer& peer, Arguments in, const hantei_body** found) {
    return hantei_scene_body(scene_at(peer, in[0]), in[1].as<hantei_entity>(), found);
}

Variant body(Peer& peer, Arguments in) {
    const hantei_body* found = nullptr;
    if (const hantei_status status = find_body(peer, in, &found)) return status;
    return describe(*found);
}

Variant capsules(Peer& peer, Arguments in) {
    const hantei_body* found = nullptr;
    if (const hantei_status status = find_body(peer, in, &found)) return status;
    return Variant::array(found->capsules, found->capsule_count,
                          [](const hantei_capsule& capsule) { return describe(capsule); });
}

Variant bones(Peer& peer, Arguments in) {
    const hantei_bone* found = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_scene_bones(scene_at(peer, in[0]), in[1].as<hantei_entity>(),
                                                        HANTEI_ROOT_SPACE, &found, &count)) {
        return status;
    }
    return Variant::array(found, count, [](const hantei_bone& bone) { return bone; });
}

Variant raycast(Peer& peer, Arguments in) {
    const hantei_ray ray{in[1].vector(), in[2].vector(), in[3].real()};
    const hantei_scene_hit* hit = nullptr;
    const hantei_status status = hantei_scene_raycast(scene_at(peer, in[0]), &ray, nullptr, &hit);
    if (!hit) return status;
    return Variant::dictionary(
        {{"point", hit->point}, {"normal", hit->normal}, {"entity", hit->entity}, {"part", hit->part}});
}

constexpr Method table[] = {
    {"last_error", 0, [](Peer&, Arguments) -> Variant { return hantei_last_error(); }},
    {"load_game", 1, load_game},
    {"create_host", 1, create_host},
    {"create_client", 0, create_client},
    {"open", 3, open},
    {"close", 0,
     [](Peer& peer, Arguments) -> Variant { return hantei_connection_close(connection_of(peer)); }},
    {"take_datagrams", 0, take_datagrams},
    {"receive", 3, receive},
    {"connection", 0, connection},
    {"update", 0, update},
    {"poll", 0, poll},
    {"open_tick", 1,
     [](Peer& peer, Arguments in) -> Variant {
         return hantei_host_open_tick(peer.host.get(), in[0].integer(), now_ns());
     }},
    {"pose", 1, pose},
    {"remove", 1,
     [](Peer& peer, Arguments in) -> Variant {
         return hantei_host_remove(peer.host.get(), in[0].as<hantei_entity>());
     }},
    {"close_tick", 0,
     [](Peer& peer, Arguments) -> Variant { return hantei_host_close_tick(peer.host.get()); }},
    {"set_health", 2,
     [](Peer& peer, Arguments in) -> Variant {
         return hantei_host_set_health(peer.host.get(), in[0].as<hantei_entity>(), in[1].real());
     }},
    {"host_attack", 1, host_attack},
    {"client_attack", 1, client_attack},
    {"charge", 2,
     [](Peer& peer, Arguments in) -> Variant {
         return hantei_client_charge(peer.client.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>());
     }},
    {"steer", 3, steer},
    {"end", 2, end},
    {"client", 0, client},
    {"live_attacks", 0, live_attacks},
    {"entities", 1, entities},
    {"body", 2, body},
    {"capsules", 2, capsules},
    {"bones", 2, bones},
    {"raycast", 4, raycast},
};

}  // namespace

std::span<const Method> methods() {
    return table;
}

}  // namespace hantei::godot
