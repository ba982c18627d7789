#include "shared/net/client_channel.hpp"

#include "shared/net/ack_delay.hpp"

namespace hantei {
namespace {

/// This many payloads are acknowledged early, as in TCP. With large snapshots a fresh baseline saves more
/// than the packet costs.
constexpr std::uint32_t payloads_per_ack = 6;

}  // namespace

ClientChannel::ClientChannel(const Game& game, End end, EventQueue& events, std::uint64_t identity,
                             SendPayload relay)
    : game_(game),
      end_(end),
      events_(events),
      identity_(identity),
      relay_(std::move(relay)),
      inbox_(game, end == End::client ? 32 : 64) {}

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
    // A relayed client is refused again at each hello, but the game needs only one event.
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

void ClientChannel::send_batch(FunctionRef<void()> sends) {
    is_batching_ = true;
    sends();
    is_batching_ = false;
    if (session_ && flush_) flush_();
}

ClientChannel::Input ClientChannel::receive_datagram(const Address& from, Bytes datagram, Instant now) {
    traffic_.bytes_received += datagram.size();
    if (!session_) return receive_payload({}, false, now);
    const Bytes payload = session_->receive(from, datagram, now);
    return payload.empty() ? Handled{} : receive_payload(payload, true, now);
}

ClientChannel::Input ClientChannel::receive_from_host(Bytes packet, Instant now) {
    relayed_.assign(packet.data(), packet.size() <= max_payload_bytes ? packet.size() : 0);
    return receive_payload(relayed_, static_cast<bool>(relay_), now);
}

ClientChannel::Input ClientChannel::receive_payload(Bytes payload, bool is_from_match, Instant now) {
    if (decode_message(payload, game_, message_)) {
        ++unacknowledged_;
        if (const auto* snapshot = std::get_if<Snapshot>(&message_)) return *snapshot;
        if (const auto* changes = std::get_if<PropChanges>(&message_)) return *changes;
        const auto* packet = std::get_if<ServerPacket>(&message_);
        if (packet != nullptr && is_from_match) return take(*packet, payload, now);
    }
    ++traffic_.dropped;
    return Dropped{};
}

ClientChannel::Input ClientChannel::take(const ServerPacket& packet, Bytes payload, Instant now) {
    const bool is_welcome = packet.welcome && !welcomed_ && packet.welcome->client == identity_;
    if (packet.disconnect || (is_welcome && (packet.welcome->role == Role::host) != (end_ == End::host))) {
        end(packet.disconnect ? name(*packet.disconnect) : "wrong_role");
        return Handled{};
    }
    const bool is_new_channel = is_welcome && packet.channel != id_;
    if (is_new_channel) {
        inbox_.restart(packet.welcome->next_verdict);
        skipped_ = 0;
    }
    if (is_welcome) {
        id_ = packet.channel;
        welcome_ = packet.welcome;
        events_.push(EventType::connected);
    }
    // A packet of another channel means that the match has lost this one, so it is time for a hello.
    welcomed_ = (welcomed_ || is_welcome) && packet.channel == id_;
    if (!welcomed_) return Handled{};

    judge_ = packet.judge;
    if (packet.skipped_verdicts > skipped_ && events_.has_room())
        events_.push_skipped(packet.skipped_verdicts - std::exchange(skipped_, packet.skipped_verdicts));
    inbox_.receive(packet, payload);
    return Reply{&packet, round_trip_.receive(packet.ping, now), is_new_channel};
}

void ClientChannel::update(Instant now) {
    if (!session_) return;
    session_->update(now, [this](const Address& to, Bytes datagram) { transmit(to, datagram); });
    if (session_->ended()) end(name(session_->state()));
}

bool ClientChannel::is_packet_due(Instant now, bool is_awaited) const {
    if (!can_send() || now < packet_due_at_) return false;
    // The rewind limit follows the round trip that the match measures on these packets.
    const bool is_unsteady =
        2 * (round_trip_.timeout() - round_trip_.smoothed()) > game_.rules.time.rewind_margin;
    return is_awaited || !welcomed_ || is_unsteady || inbox_.has_gap() ||
           unacknowledged_ >= payloads_per_ack || now - packet_sent_at_ >= max_ack_delay(game_.rules.time);
}

void ClientChannel::send(ClientPacket& packet, Instant now) {
    packet_sent_at_ = now;
    unacknowledged_ = 0;
    if (!welcomed_) packet.hello = Hello{.game = game_.hash, .client = identity_, .broadcasts = broadcasts_};
    packet.ping = round_trip_.stamp(now);
    packet.channel = id_;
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
