// The methods for attacks, weapons and health.
#include <stdexcept>

#include "bindings/godot/native/convert.hpp"
#include "bindings/godot/native/methods.hpp"

namespace hantei::godot {
namespace {

/// Takes an attack, and the player to credit it to or 0.
Variant host_attack(Peer& peer, Arguments in) {
    const hantei_attack attack = read_attack(in[0]);
    hantei_relay_def relay;
    hantei_relay_def_init(&relay, sizeof relay);
    relay.credit = in[1].as<hantei_player>();
    return hantei_host_attack(peer.host.get(), &attack, &relay, now_ns(), nullptr);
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

Variant charge(Peer& peer, Arguments in) {
    return hantei_client_charge(peer.client.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>());
}

Variant end(Peer& peer, Arguments in) {
    const hantei_end_def def = read_end(in[0].as<hantei_end_kind>(), in[1]);
    return peer.host ? hantei_host_end(peer.host.get(), &def, now_ns())
                     : hantei_client_end(peer.client.get(), &def);
}

Variant live_attacks(Peer& peer, Arguments /*unused*/) {
    const hantei_live_attack* attacks = nullptr;
    uint32_t count = 0;
    const hantei_status status = peer.host ? hantei_host_live_attacks(peer.host.get(), &attacks, &count)
                                           : hantei_client_live_attacks(peer.client.get(), &attacks, &count);
    return status == HANTEI_OK ? describe_each(attacks, count) : status;
}

Variant tally(Peer& peer, Arguments in) {
    const hantei_tally* found = nullptr;
    if (const hantei_status status = hantei_host_tally(peer.host.get(), in[0].as<hantei_player>(), &found))
        return status;
    return describe(*found);
}

// The first arguments of each of these are an entity, and a weapon or a part.

Variant readiness(Peer& peer, Arguments in) {
    const hantei_readiness_info* info = nullptr;
    const hantei_status status =
        hantei_client_readiness(peer.client.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>(), &info);
    if (status != HANTEI_OK) return status;
    return Variant::dictionary({{"cooldown_ms", info->cooldown_ms}, {"charge_ms", info->charge_ms}});
}

Variant reset_cooldown(Peer& peer, Arguments in) {
    const auto entity = in[0].as<hantei_entity>();
    const auto weapon = in[1].as<uint32_t>();
    return peer.host ? hantei_host_reset_cooldown(peer.host.get(), entity, weapon)
                     : hantei_client_reset_cooldown(peer.client.get(), entity, weapon);
}

Variant set_bounds(Peer& peer, Arguments in) {
    const hantei_bounds bounds = read_bounds(in[2]);
    return hantei_host_set_bounds(peer.host.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>(), &bounds);
}

uint32_t read_rounds(const Variant& rounds) {
    if (!std::in_range<uint32_t>(rounds.integer()))
        throw std::invalid_argument("rounds must be from 0 to UNLIMITED");
    return rounds.as<uint32_t>();
}

Variant set_ammo(Peer& peer, Arguments in) {
    return hantei_host_set_ammo(peer.host.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>(),
                                read_rounds(in[2]));
}

Variant add_ammo(Peer& peer, Arguments in) {
    return hantei_host_add_ammo(peer.host.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>(),
                                read_rounds(in[2]));
}

Variant health(Peer& peer, Arguments in) {
    const auto entity = in[0].as<hantei_entity>();
    const auto part = in[1].as<uint32_t>();
    double left = 0;
    const hantei_status status = peer.host ? hantei_host_health(peer.host.get(), entity, part, &left)
                                           : hantei_client_health(peer.client.get(), entity, part, &left);
    if (status != HANTEI_OK) return status;
    return left;
}

Variant set_part_health(Peer& peer, Arguments in) {
    return hantei_host_set_part_health(peer.host.get(), in[0].as<hantei_entity>(), in[1].as<uint32_t>(),
                                       in[2].real());
}

Variant set_health(Peer& peer, Arguments in) {
    return hantei_host_set_health(peer.host.get(), in[0].as<hantei_entity>(), in[1].real());
}

constexpr Method table[] = {
    {"host_attack", 2, host_attack},
    {"client_attack", 1, client_attack},
    {"steer", 3, steer},
    {"charge", 2, charge},
    {"end", 2, end},
    {"live_attacks", 0, live_attacks},
    {"tally", 1, tally},
    {"readiness", 2, readiness},
    {"reset_cooldown", 2, reset_cooldown},
    {"set_bounds", 3, set_bounds},
    {"set_ammo", 3, set_ammo},
    {"add_ammo", 3, add_ammo},
    {"health", 2, health},
    {"set_part_health", 3, set_part_health},
    {"set_health", 2, set_health},
};

}  // namespace

std::span<const Method> combat_methods() {
    return table;
}

}  // namespace hantei::godot
