#include "protocol/session/client_session.hpp"

#include <algorithm>
#include <utility>

#include "base/core/bytes.hpp"

namespace hantei {
namespace {

/// Takes a connection id from the token's authentication tag, which is as good as random. The top bits, 01,
/// make the id non-zero and the sequence 8 bytes long, and leave it room to count.
std::uint64_t first_sequence(const PublicToken& token) {
    const auto bits = load_little_endian<std::uint32_t>(token.sealed.id().data());
    return std::uint64_t{bits >> 2 | 1U << 30} << 32;
}

}  // namespace

const char* name(ClientState state) {
    switch (state) {
        case ClientState::sending_request: return "sending_request";
        case ClientState::sending_response: return "sending_response";
        case ClientState::connected: return "connected";
        case ClientState::disconnected: return "disconnected";
        case ClientState::denied: return "server_full";
        case ClientState::request_timed_out: return "request_timed_out";
        case ClientState::response_timed_out: return "response_timed_out";
        case ClientState::connection_timed_out: return "connection_timed_out";
        case ClientState::token_expired: return "token_expired";
    }
    return "unknown";
}

Result<ClientSession> ClientSession::create(Bytes token, Instant now, const ClientSessionSettings& settings) {
    const auto read = read_token(token);
    if (!read) return read.error();
    ensure_crypto();
    return ClientSession(*read, now, settings);
}

ClientSession::ClientSession(const PublicToken& token, Instant now, const ClientSessionSettings& settings)
    : token_(token),
      settings_(settings),
      started_at_(now),
      heard_at_(now),
      send_due_at_(now),
      next_sequence_(first_sequence(token)) {}

Bytes ClientSession::receive(const Address& from, Bytes datagram, Instant now) {
    const auto payload = process(from, datagram, now);
    if (payload) return *payload;
    drops_.add(payload.error());
    return {};
}

Result<Bytes, Drop> ClientSession::process(const Address& from, Bytes datagram, Instant now) {
    if (from != server()) return Drop::unknown_sender;
    const auto packet = parse_packet(datagram);
    if (!packet) return packet.error();
    const PacketType type = packet->type;
    if (!expects(type)) return Drop::unexpected_type;

    // A handshake's sequences are the server's own count, far above the session's.
    const bool in_session = type != PacketType::challenge && type != PacketType::denied;
    if (in_session) {
        if (const auto fresh = window_.check(packet->sequence); !fresh) return fresh.error();
    }
    const auto body = open_packet(*packet, token_.session.server_to_client, token_.sealed.protocol_id, body_);
    if (!body) return body;
    if (in_session) window_.accept(packet->sequence);
    heard_at_ = now;

    switch (type) {
        case PacketType::payload: return body;
        case PacketType::denied: try_next_server(ClientState::denied, now); break;
        case PacketType::disconnect: state_ = ClientState::disconnected; break;
        case PacketType::challenge:
            std::copy(body->begin(), body->end(), challenge_.begin());
            enter(ClientState::sending_response, now);
            break;
        case PacketType::keep_alive:
            if (!connected()) enter(ClientState::connected, now);
            if ((body->back() & path_challenge_bit) != 0) {
                std::copy(body->begin(), body->end(), path_challenge_.emplace().begin());
            }
            break;
        case PacketType::request:
        case PacketType::response: break;
    }
    return Bytes{};
}

bool ClientSession::expects(PacketType type) const {
    switch (state_) {
        case ClientState::sending_request: return type == PacketType::challenge || type == PacketType::denied;
        case ClientState::sending_response:
            return type == PacketType::keep_alive || type == PacketType::denied;
        case ClientState::connected:
            return type == PacketType::keep_alive || type == PacketType::payload ||
                   type == PacketType::disconnect;
        default: return false;
    }
}

void ClientSession::update(Instant now, Send send) {
    if (ended()) return;
    if (!connected() && token_expired(now)) {
        send_disconnects(send);
        state_ = ClientState::token_expired;
    } else if (timed_out(now)) {
        give_up_on_server(now, send);
    }
    if (!ended() && (now >= send_due_at_ || path_challenge_)) {
        send_due_at_ = now + settings_.keep_alive_interval;
        send_due_packet(send);
    }
}

bool ClientSession::send_payload(Bytes payload, Instant now, Send send) {
    if (!connected() || payload.empty() || payload.size() > max_payload_bytes) return false;
    send_due_at_ = now + settings_.keep_alive_interval;
    send_packet(PacketType::payload, payload, send);
    return true;
}

void ClientSession::disconnect(Send send) {
    if (ended()) return;
    send_disconnects(send);
    state_ = ClientState::disconnected;
}

bool ClientSession::timed_out(Instant now) const {
    const Nanos silence = now - heard_at_;
    if (connected() && settings_.max_silence && silence >= *settings_.max_silence) return true;
    return token_.session.timeout_s > 0 && silence >= std::chrono::seconds(token_.session.timeout_s);
}

/// Measured from this session's start, since a player's wall clock can be anything.
bool ClientSession::token_expired(Instant now) const {
    const auto elapsed_s = std::chrono::duration_cast<std::chrono::seconds>(now - started_at_).count();
    return std::cmp_greater_equal(elapsed_s, token_.sealed.expires_unix_s - token_.created_unix_s);
}

void ClientSession::enter(ClientState state, Instant now) {
    state_ = state;
    heard_at_ = now;
    send_due_at_ = now;
}

void ClientSession::try_next_server(ClientState failure, Instant now) {
    if (server_index_ + 1 == servers().size()) {
        state_ = failure;
        return;
    }
    ++server_index_;
    enter(ClientState::sending_request, now);
}

void ClientSession::give_up_on_server(Instant now, Send send) {
    send_disconnects(send);
    if (connected()) {
        state_ = ClientState::connection_timed_out;
    } else if (state_ == ClientState::sending_response) {
        try_next_server(ClientState::response_timed_out, now);
    } else {
        try_next_server(ClientState::request_timed_out, now);
    }
}

void ClientSession::send_due_packet(Send send) {
    if (connected()) {
        send_packet(PacketType::keep_alive, std::exchange(path_challenge_, {}).value_or(KeepAlive{}), send);
    } else if (state_ == ClientState::sending_response) {
        send_packet(PacketType::response, challenge_, send);
    } else {
        DatagramBuffer out;
        send(server(), write_request(token_.sealed, out));
    }
}

void ClientSession::send_disconnects(Send send) {
    // Once a response has gone out, the server may hold a slot even if none of its answers has arrived.
    if (state_ == ClientState::sending_request) return;
    for (int copy = 0; copy < disconnect_copies; ++copy) {
        send_packet(PacketType::disconnect, {}, send);
    }
}

void ClientSession::send_packet(PacketType type, Bytes body, Send send) {
    DatagramBuffer out;
    send(server(), seal_packet(type, next_sequence_++, body, token_.session.client_to_server,
                               token_.sealed.protocol_id, out));
}

}  // namespace hantei
