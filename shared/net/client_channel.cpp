#include "shared/net/client_channel.hpp"

namespace hantei {

ClientChannel::ClientChannel(const Game& game, Owner& owner, EventQueue& events, std::uint64_t identity,
                             SendPayload relay)
    : game_(game),
      owner_(owner),
      events_(events),
      identity_(identity),
      relay_(std::move(relay)),
      inbox_(game) {}

void ClientChannel::open(ClientSession session, SendDatagram send, std::function<void()> flush) {
    close();
    session_ = std::move(session);
    send_datagram_ = std::move(send);
    flush_ = std::move(flush);
    round_trip_ = {};
}

void ClientChannel::close() {
    if (!session_) return;
    session_->disconnect([this](const Address& to, Bytes datagram) { transmit(to, datagram); });
    traffic_ = traffic();
    session_.reset();
    welcomed_ = false;
    ending_ = "closed";
}

void ClientChannel::end(const char* why) {
    // A relay is refused again at each hello, and one event is enough.
    if (!session_ && ending_ == why) return;
    close();
    welcomed_ = false;
    ending_ = why;
    events_.push(EventType::disconnected);
}

void ClientChannel::transmit(const Address& to, Bytes datagram) {
    traffic_.bytes_sent += datagram.size();
    send_datagram_(to, datagram);
    if (flush_ && !is_batching_) flush_();
}

void ClientChannel::together(FunctionRef<void()> sends) {
    is_batching_ = true;
    sends();
    is_batching_ = false;
    if (session_ && flush_) flush_();
}

void ClientChannel::receive_datagram(const Address& from, Bytes datagram, Instant now) {
    traffic_.bytes_received += datagram.size();
    if (!session_) {
        ++traffic_.dropped;
        return;
    }
    const Bytes payload = session_->receive(from, datagram, now);
    if (!payload.empty()) receive_payload(payload, true, now);
}

bool ClientChannel::receive_from_host(Bytes packet, Instant now) {
    if (packet.size() > max_payload_bytes) packet = {};
    return receive_payload(copy_payload(packet), is_relayed(), now);
}

bool ClientChannel::receive_payload(Bytes payload, bool is_from_match, Instant now) {
    Message message;
    if (!decode_message(payload, game_, message)) {
        if (const auto* packet = std::get_if<ServerPacket>(&message); packet != nullptr && is_from_match) {
            take(*packet, payload, now);
            return true;
        }
        if (const auto* samples = std::get_if<Samples>(&message)) {
            owner_.on_samples(*samples, now);
            return true;
        }
    }
    ++traffic_.dropped;
    return false;
}

void ClientChannel::take(const ServerPacket& packet, Bytes payload, Instant now) {
    if (packet.farewell != DisconnectReason::none) return end(name(packet.farewell));
    if (packet.welcome && !welcomed_ && packet.welcome->client == identity_) {
        if (!owner_.can_be(packet.welcome->role)) return end("wrong_role");
        take_welcome(packet, *packet.welcome);
    }
    // A packet of another conversation means that the match has lost this one, so it is time for a hello.
    welcomed_ = welcomed_ && packet.seat == seat_;
    if (!welcomed_) return;
    judge_ = packet.judge;
    owner_.on_packet(packet, round_trip_.receive(packet.ping, now), now);
    inbox_.receive(packet, payload, [&](const Verdict& verdict) { return owner_.on_verdict(verdict, now); });
}

void ClientChannel::take_welcome(const ServerPacket& packet, const Welcome& welcome) {
    const bool resumed = packet.seat == seat_;
    if (!resumed) inbox_.restart(welcome.next_verdict);
    seat_ = packet.seat;
    welcome_ = welcome;
    welcomed_ = true;
    events_.push(EventType::connected);
    owner_.on_welcome(packet, resumed);
}

void ClientChannel::update(Instant now) {
    inbox_.retry([&](const Verdict& verdict) { return owner_.on_verdict(verdict, now); });
    if (!session_) return;
    session_->update(now, [this](const Address& to, Bytes datagram) { transmit(to, datagram); });
    if (session_->ended()) end(name(session_->state()));
}

void ClientChannel::send(ClientPacket& packet, Instant now) {
    if (!welcomed_) packet.hello = Hello{.game = game_.hash, .client = identity_};
    packet.ping = round_trip_.stamp(now);
    packet.seat = seat_;
    packet.next_verdict = inbox_.next();
    packet.verdict_gap = inbox_.has_gap();
    send_payload(encode(packet), now);

    // An extra packet leaves the schedule as it is, and a late frame does not slow it.
    if (now < packet_due_at_) return;
    const Nanos interval = Nanos(std::chrono::seconds(1)) / game_.rules.time.packet_hz;
    packet_due_at_ = std::max(packet_due_at_ + interval, now + interval / 2);
}

void ClientChannel::send_payload(Bytes payload, Instant now) {
    if (relay_) {
        traffic_.bytes_sent += payload.size();
        relay_(payload);
    } else if (session_) {
        session_->send_payload(payload, now,
                               [this](const Address& to, Bytes datagram) { transmit(to, datagram); });
    }
}

LinkState ClientChannel::state() const {
    if (welcomed_) return LinkState::connected;
    return session_ || relay_ ? LinkState::connecting : LinkState::disconnected;
}

Traffic ClientChannel::traffic() const {
    Traffic traffic = traffic_;
    if (session_) traffic.dropped += session_->drops().total();
    return traffic;
}

}  // namespace hantei
