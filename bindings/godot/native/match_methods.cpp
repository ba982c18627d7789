// The methods for the game, the connection, ticks and events.
#include <algorithm>
#include <stdexcept>

#include "bindings/godot/native/convert.hpp"
#include "bindings/godot/native/methods.hpp"

namespace hantei::godot {
namespace {

/// Null before there is a host or a client, which the C API then reports.
hantei_connection* connection_of(const Peer& peer) {
    hantei_connection* connection = nullptr;
    if (peer.host) hantei_host_connection(peer.host.get(), &connection);
    if (peer.client) hantei_client_connection(peer.client.get(), &connection);
    return connection;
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

Variant client(Peer& peer, Arguments /*unused*/) {
    const hantei_client_info* info = nullptr;
    if (const hantei_status status = hantei_client_describe(peer.client.get(), &info)) return status;
    return Variant::dictionary({{"ready", info->ready}, {"player", info->player}, {"view", info->view}});
}

Variant set_relevance(Peer& peer, Arguments in) {
    return hantei_host_set_relevance(peer.host.get(), in[0].as<hantei_player>(), in[1].as<hantei_entity>(),
                                     in[2].as<hantei_relevance>());
}

Variant set_player_name(Peer& peer, Arguments in) {
    return hantei_host_set_player_name(peer.host.get(), in[0].as<hantei_player>(), in[1].text().c_str());
}

Variant set_body_name(Peer& peer, Arguments in) {
    return hantei_host_set_body_name(peer.host.get(), in[0].as<hantei_entity>(), in[1].text().c_str());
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
    {"client", 0, client},
    {"set_relevance", 3, set_relevance},
    {"set_player_name", 2, set_player_name},
    {"set_body_name", 2, set_body_name},
};

}  // namespace

std::span<const Method> match_methods() {
    return table;
}

}  // namespace hantei::godot
