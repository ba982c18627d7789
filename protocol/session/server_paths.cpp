// The part of ServerSessions that follows a client to a new address: connection migration with path
// validation, after RFC 9000, sections 8.2 and 9.
//
// An authentic packet is used whatever address it comes from. If that is not the session's, it is answered
// with a path challenge, and all else still goes to the old address. The session moves when the new address
// echoes its challenge and the old one has fallen silent. A challenge is a keyed hash, so addresses under
// validation take no memory, and any number of false ones cannot crowd out the true one.

#include <algorithm>

#include "protocol/session/layout.hpp"
#include "protocol/session/server_sessions.hpp"

namespace hantei {
namespace {

/// How long the old address has to deliver anything new, once another has overtaken it. If the packets from
/// the other address are forwarded copies, the originals arrive in this time.
constexpr Millis old_path_grace{100};
/// A session that has been silent for this long gives up its address to a client that proves to be there.
constexpr Millis vacant_after{500};
/// A keep-alive with the longest sequence.
constexpr std::size_t path_challenge_bytes = 1 + sizeof(std::uint64_t) + sizeof(KeepAlive) + tag_bytes;

bool grace_is_over(const std::optional<Instant>& overtaken_at, Instant now) {
    return overtaken_at && now - *overtaken_at >= old_path_grace;
}

std::size_t datagram_bytes(const Packet& packet) {
    return 1 + static_cast<std::size_t>(packet.prefix >> 4) + packet.rest.size();
}

template <typename Id>
std::optional<Slot> find_slot(const HashTable<Id, Slot>& slots, const Id& id) {
    const auto index = slots.find(id);
    return index ? std::optional(slots[*index]) : std::nullopt;
}

}  // namespace

/// Names one session at most, so that no datagram costs more than one decryption.
std::optional<Slot> ServerSessions::find_session(const Address& from, std::uint64_t sequence) const {
    const std::uint32_t id = connection_id(sequence);
    const auto named = id == 0 ? std::nullopt : find_slot(slots_by_connection_id_, id);
    if (named && address(*named) == from) return named;
    const auto resident = find_slot(slots_by_address_, from);
    // Of two sessions that drew one id, the later is known by its address alone.
    if (resident && connection_id(sessions_[index_of(*resident)].path.newest) == id) return resident;
    return named ? named : resident;
}

void ServerSessions::advance_path(Slot slot, std::uint64_t sequence) {
    Path& path = sessions_[index_of(slot)].path;
    if (connection_id(sequence) != connection_id(path.newest)) {
        // The count has carried into the id, so the session is indexed afresh.
        const Address same = path.address;
        release_path(slot);
        take_path(slot, same, sequence);
    }
    path.newest = sequence;
    path.overtaken_at.reset();
}

void ServerSessions::validate_path(Slot slot, const Packet& packet, Bytes body, const Arrival& arrival) {
    Session& session = sessions_[index_of(slot)];
    if (!session.path.overtaken_at) session.path.overtaken_at = arrival.now;
    const KeepAlive challenge = path_challenge(session, arrival.from);
    const bool is_echo =
        packet.type == PacketType::keep_alive && std::equal(challenge.begin(), challenge.end(), body.begin());

    if (is_echo && grace_is_over(session.path.overtaken_at, arrival.now) &&
        vacate(arrival.from, arrival.now)) {
        release_path(slot);
        take_path(slot, arrival.from, packet.sequence);
        ++migrations_;
    } else if (datagram_bytes(packet) >= path_challenge_bytes) {
        DatagramBuffer out;
        arrival.send(arrival.from, seal_packet(PacketType::keep_alive, session.next_sequence++, challenge,
                                               session.peer.send_key, settings_.protocol_id, out));
    }
}

/// Depends on the newest sequence of the session's path, so anything new on that path voids every challenge.
KeepAlive ServerSessions::path_challenge(const Session& session, const Address& to) const {
    std::array<std::uint8_t, sizeof(Key::bytes) + 2 * sizeof(Address::V6) + 2 + 8> input{};
    FieldWriter fields(input);
    fields.put(session.peer.receive_key.bytes);
    fields.put(to.ip_v6());
    fields.put(to.local_ip());
    fields.put(to.port());
    fields.put(session.path.newest);
    KeepAlive challenge{};
    store_little_endian(challenge.data(), path_hash_(input));
    challenge.back() |= path_challenge_bit;
    return challenge;
}

/// A router that restarts can give one player the port that another had. Returns false, and changes nothing,
/// if a session still seems to be at the address.
bool ServerSessions::vacate(const Address& address, Instant now) {
    const auto slot = find_slot(slots_by_address_, address);
    if (!slot) return true;
    Session& resident = sessions_[index_of(*slot)];
    if (!grace_is_over(resident.path.overtaken_at, now) && now - resident.peer.heard_at < vacant_after) {
        return false;
    }
    if (const auto index = slots_by_address_.find(address)) slots_by_address_.erase(*index);
    resident.path.is_held = false;
    return true;
}

/// No session may hold the address, and this one must have no path.
void ServerSessions::take_path(Slot slot, const Address& address, std::uint64_t sequence) {
    sessions_[index_of(slot)].path = {.address = address, .newest = sequence};
    slots_by_address_.insert(address, slot);
    const std::uint32_t id = connection_id(sequence);
    if (id != 0 && !slots_by_connection_id_.find(id)) slots_by_connection_id_.insert(id, slot);
}

void ServerSessions::release_path(Slot slot) {
    const auto erase_own = [slot](auto& slots, const auto& id) {
        if (const auto index = slots.find(id); index && slots[*index] == slot) slots.erase(*index);
    };
    const Path& path = sessions_[index_of(slot)].path;
    erase_own(slots_by_address_, path.address);
    erase_own(slots_by_connection_id_, connection_id(path.newest));
}

}  // namespace hantei
