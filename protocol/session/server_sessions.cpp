#include "protocol/session/server_sessions.hpp"

#include "protocol/session/layout.hpp"

namespace hantei {
namespace {

constexpr std::uint32_t max_table_entries = 1U << 24;

Result<void> check(const ServerSessionSettings& settings) {
    if (settings.keys.empty()) return Error{"the server needs a token key"};
    if (settings.public_addresses.empty()) return Error{"the server needs a public address"};
    if (settings.token_lifetime_s == 0) return Error{"token_lifetime_s must be at least 1"};

    using Limit = std::pair<const char*, std::uint32_t>;
    for (const Limit& limit :
         {Limit{"max_sessions", settings.max_sessions}, Limit{"max_pending", settings.max_pending},
          Limit{"max_used_tokens", settings.max_used_tokens}}) {
        if (limit.second == 0 || limit.second > max_table_entries) {
            return Error{std::string(limit.first) + " is " + std::to_string(limit.second) +
                         "; it must be from 1 to " + std::to_string(max_table_entries)};
        }
    }
    return {};
}

Random child_of(Random& random) {
    Random::Seed seed{};
    random.fill(seed);
    return Random(seed);
}

}  // namespace

Result<ServerSessions> ServerSessions::create(const ServerSessionSettings& settings, Random& random) {
    if (const auto valid = check(settings); !valid) return valid.error();
    return ServerSessions(settings, random);
}

ServerSessions::ServerSessions(const ServerSessionSettings& settings, Random& random)
    : settings_(settings),
      random_(child_of(random)),
      challenger_(random_),
      used_tokens_(settings.max_used_tokens, random_),
      pending_(settings.max_pending, random_),
      sessions_(settings.max_sessions, random_),
      slots_by_address_(settings.max_sessions, random_),
      slots_by_connection_id_(settings.max_sessions, random_),
      next_handshake_sequence_(first_handshake_sequence(random_)),
      path_hash_(random_),
      start_(settings.start_unix_s, settings.start_at, settings.token_lifetime_s) {}

Received ServerSessions::receive(const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s,
                                 Send send, FunctionRef<void(Slot)> prefetch) {
    const auto packet = parse_packet(datagram);
    if (!packet) return dropped(packet.error());

    const Arrival arrival{from, now, unix_s, send};
    switch (packet->type) {
        case PacketType::request: return on_request(*packet, arrival);
        case PacketType::response: return on_response(*packet, arrival);
        case PacketType::keep_alive:
        case PacketType::payload:
        case PacketType::disconnect: return on_session_packet(*packet, arrival, prefetch);
        case PacketType::denied:
        case PacketType::challenge: break;
    }
    return dropped(Drop::unexpected_type);
}

Received ServerSessions::on_session_packet(const Packet& packet, const Arrival& arrival,
                                           FunctionRef<void(Slot)> prefetch) {
    const auto found = find_session(arrival.from, packet.sequence);
    if (!found) return dropped(Drop::unknown_sender);
    const Slot slot = *found;
    prefetch(slot);
    Session& session = sessions_[index_of(slot)];
    const bool is_on_path = session.path.is_held && arrival.from == session.path.address;
    const auto refuse = [&](Drop reason) { return dropped(is_on_path ? reason : Drop::unknown_sender); };

    // A duplicate still shows which paths work, if the session's own path had not yet carried it. Otherwise
    // whoever forwarded copies faster than the originals would hide the client's real address.
    const auto fresh = session.window.check(packet.sequence);
    const bool is_new_to_path = packet.sequence > session.path.newest;
    if (!fresh && !is_new_to_path) return refuse(fresh.error());
    const auto body = open_packet(packet, session.peer.receive_key, settings_.protocol_id, body_);
    if (!body) return refuse(body.error());
    if (is_new_to_path && packet.type != PacketType::disconnect) {
        is_on_path ? advance_path(slot, packet.sequence) : validate_path(slot, packet, *body, arrival);
    }

    // From here on the sender's address does not matter: only the client can have written the packet.
    if (!fresh) return dropped(fresh.error());
    // After authentication, or forgeries would spend an honest client's allowance.
    if (packet.type == PacketType::payload && !session.rate.take(arrival.now)) {
        return dropped(Drop::rate_limited, slot);
    }

    if (packet.type == PacketType::disconnect) {
        close(slot);
        return {.kind = Received::Kind::disconnected, .slot = slot};
    }
    session.window.accept(packet.sequence);
    session.peer.heard_at = arrival.now;
    session.confirmed = true;
    if (packet.type == PacketType::keep_alive) return {};
    return {.kind = Received::Kind::payload, .slot = slot, .payload = *body};
}

void ServerSessions::update(Instant now, std::uint64_t unix_s, Send send,
                            FunctionRef<void(Slot)> on_timed_out) {
    start_.observe(now, unix_s);
    // A pending entry goes in the same call as its token's record, so it never outlives that record.
    used_tokens_.forget_expired(unix_s);
    pending_.for_each([&](std::uint32_t index) {
        const Pending& pending = pending_[index];
        if (pending.peer.timed_out(now) || pending.expires_unix_s <= unix_s) pending_.erase(index);
    });

    sessions_.for_each([&](std::uint32_t index) {
        const auto slot = static_cast<Slot>(index);
        if (sessions_[index].peer.timed_out(now)) {
            // If only the way in is broken, this tells the client at once.
            disconnect(slot, send);
            on_timed_out(slot);
        } else if (now - sessions_[index].sent_at >= settings_.keep_alive_interval) {
            send_keep_alive(slot, now, send);
        }
    });
}

bool ServerSessions::send_payload(Slot slot, Bytes payload, Instant now, Send send) {
    if (!connected(slot) || payload.empty() || payload.size() > max_payload_bytes) return false;
    Session& session = sessions_[index_of(slot)];
    // A client discards payloads until a keep-alive has told it that it is connected.
    if (!session.confirmed) send_keep_alive(slot, now, send);
    session.sent_at = now;
    send_packet(slot, PacketType::payload, payload, send);
    return true;
}

void ServerSessions::disconnect(Slot slot, Send send) {
    if (!connected(slot)) return;
    for (int copy = 0; copy < disconnect_copies; ++copy) {
        send_packet(slot, PacketType::disconnect, {}, send);
    }
    close(slot);
}

void ServerSessions::limit_rate(Slot slot, std::uint32_t per_second, std::uint32_t burst) {
    if (connected(slot)) sessions_[index_of(slot)].rate = RateLimit(per_second, burst);
}

Received ServerSessions::dropped(Drop reason, Slot slot) {
    drops_.add(reason);
    return {.kind = Received::Kind::dropped, .drop = reason, .slot = slot};
}

void ServerSessions::send_keep_alive(Slot slot, Instant now, Send send) {
    KeepAlive body{};
    FieldWriter out(body);
    out.put(index_of(slot));
    out.put(settings_.max_sessions);
    sessions_[index_of(slot)].sent_at = now;
    send_packet(slot, PacketType::keep_alive, body, send);
}

void ServerSessions::send_packet(Slot slot, PacketType type, Bytes body, Send send) {
    Session& session = sessions_[index_of(slot)];
    if (!session.path.is_held) return;
    DatagramBuffer out;
    send(address(slot),
         seal_packet(type, session.next_sequence++, body, session.peer.send_key, settings_.protocol_id, out));
}

void ServerSessions::close(Slot slot) {
    release_path(slot);
    sessions_.erase(index_of(slot));
}

}  // namespace hantei
