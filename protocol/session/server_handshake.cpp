// The half of ServerSessions that turns a token into a session.
//
// All that any server sends to a token's holder is encrypted under that token's one key, so no two of those
// packets may share a sequence. Challenges and denials count up in the top half of the sequence space, from
// one counter that outlives every pending entry. A session counts up in the bottom half, and a token opens
// only one. Both start at random places, which keeps them apart from those of a process that this one knows
// nothing about: another server that the token lists, or this one before a restart.

#include <algorithm>

#include "protocol/session/server_sessions.hpp"

namespace hantei {
namespace {

/// Leaves 2^62 packets before the end of its half.
std::uint64_t random_start(Random& random) {
    return random.next() >> 2;
}

bool any_in_common(const ServerList& a, const ServerList& b) {
    return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

}  // namespace

Received ServerSessions::on_request(const Packet& packet, const Arrival& arrival) {
    const auto sealed = read_request(packet);
    if (!sealed) return dropped(sealed.error());
    start_.observe(arrival.now, arrival.unix_s);
    const auto token = check_token(*sealed, arrival.unix_s);
    if (!token) return dropped(token.error());

    const TokenId id = sealed->id();
    if (slots_by_address_.find(arrival.from)) return dropped(Drop::address_connected);
    if (sessions_.find(token->client_id)) return dropped(Drop::client_connected);
    if (const auto fresh = used_tokens_.check(id, sealed->expires_unix_s, arrival.from); !fresh) {
        return dropped(fresh.error());
    }
    const SessionTerms& terms = token->session;
    if (sessions_.full()) return deny(terms.server_to_client, arrival);

    // An address has one handshake, its latest, so a client can try a new token from the same socket.
    if (const auto earlier = pending_.find(arrival.from)) pending_.erase(*earlier);
    if (pending_.full()) return dropped(Drop::pending_table_full);

    const Peer peer{terms.client_to_server, terms.server_to_client, terms.timeout_s, arrival.now};
    pending_.insert(arrival.from, {peer, id, sealed->expires_unix_s});
    used_tokens_.mark_pending(id, sealed->expires_unix_s, arrival.from);
    const Challenge challenge = challenger_.issue({token->client_id, token->user_data}, id);
    send_handshake(PacketType::challenge, challenge, peer.send_key, arrival);
    return {};
}

Result<PrivateToken, Drop> ServerSessions::check_token(const SealedToken& sealed,
                                                       std::uint64_t unix_s) const {
    if (sealed.protocol_id != settings_.protocol_id) return Drop::wrong_protocol_id;
    if (sealed.expires_unix_s <= unix_s) return Drop::token_expired;
    auto token = open_token(sealed, settings_.keys);
    if (!token) return token;

    // These come after authentication, so that their counters can only mean a genuine token.
    if (!any_in_common(token->session.servers, settings_.public_addresses)) return Drop::wrong_server;
    if (start_.may_predate(sealed.expires_unix_s)) return Drop::token_predates_server;
    // A longer-lived token would pass the check above both before and after a restart.
    if (sealed.expires_unix_s - unix_s > std::uint64_t{settings_.token_lifetime_s} + settings_.clock_skew_s)
        return Drop::token_too_far_ahead;
    return token;
}

bool ServerSessions::ready(std::uint64_t unix_s) const {
    const std::uint64_t expires_unix_s = unix_s + settings_.token_lifetime_s;
    return !start_.may_predate(expires_unix_s) && used_tokens_.admits_unused(expires_unix_s);
}

Received ServerSessions::on_response(const Packet& packet, const Arrival& arrival) {
    if (slots_by_address_.find(arrival.from)) return dropped(Drop::address_connected);
    const auto index = pending_.find(arrival.from);
    if (!index) return dropped(Drop::unknown_sender);
    const Pending pending = pending_[*index];

    const auto body = open_packet(packet, pending.peer.receive_key, settings_.protocol_id, body_);
    if (!body) return dropped(body.error());
    const auto who = challenger_.verify(*body, pending.token);
    if (!who) return dropped(Drop::bad_challenge);
    if (pending.expires_unix_s <= arrival.unix_s) return dropped(Drop::token_expired);
    if (sessions_.find(who->client_id)) return dropped(Drop::client_connected);
    if (sessions_.full()) return deny(pending.peer.send_key, arrival);

    pending_.erase(*index);
    used_tokens_.mark_consumed(pending.token);
    return {.kind = Received::Kind::connected,
            .slot = open_session(pending.peer, *who, packet.sequence, arrival)};
}

Slot ServerSessions::open_session(const Peer& peer, const Identity& who, std::uint64_t sequence,
                                  const Arrival& arrival) {
    Session session{.peer = peer, .next_sequence = random_start(random_), .identity = who};
    session.peer.heard_at = arrival.now;
    const auto slot = static_cast<Slot>(sessions_.insert(who.client_id, session));
    take_path(slot, arrival.from, sequence);
    send_keep_alive(slot, arrival.now, arrival.send);
    return slot;
}

Received ServerSessions::deny(const Key& key, const Arrival& arrival) {
    send_handshake(PacketType::denied, {}, key, arrival);
    return dropped(Drop::server_full);
}

void ServerSessions::send_handshake(PacketType type, Bytes body, const Key& key, const Arrival& arrival) {
    DatagramBuffer out;
    arrival.send(arrival.from,
                 seal_packet(type, next_handshake_sequence_++, body, key, settings_.protocol_id, out));
}

std::uint64_t ServerSessions::first_handshake_sequence(Random& random) {
    return std::uint64_t{1} << 63 | random_start(random);
}

}  // namespace hantei
