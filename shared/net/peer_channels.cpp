#include "shared/net/peer_channels.hpp"

#include "shared/wire/codec.hpp"

namespace hantei {
namespace {

/// Keeps the clocks and the round trip measured when there is nothing else to say.
constexpr Nanos heartbeat = Millis(100);
/// Bound what one slow or lying client can make the desk send.
constexpr int max_packets_at_once = 8;
constexpr std::uint64_t max_in_flight = 1024;

}  // namespace

PeerChannels::PeerChannels(const Game& game, Deployment deployment, Random seeds, Random ids)
    : game_(game),
      deployment_(deployment),
      seeds_(seeds),
      ids_(ids),
      tick_interval_(game.rules.time.tick_rate.nanos(Duration::ticks(1))),
      snapshot_interval_(tick_interval_ * game.rules.time.snapshot_interval()),
      packet_interval_(Nanos(std::chrono::seconds(1)) / game.rules.time.packet_hz) {}

PeerState& PeerChannels::add(Role role, PlayerId player, const OwnedEntities& entities) {
    PeerState& seat = *seats_.emplace_back(std::make_unique<PeerState>());
    seat.role = role;
    seat.terms = {player, entities, SpreadSeed{seeds_.next()}, SpreadSeed{seeds_.next()}, first_attack_};
    seat.attack_rate = attack_rate_for(entities, game_.rules);
    seat.backlog_rate = {128 + 4 * game_.rules.max_players, 64};
    return seat;
}

void PeerChannels::remove(PlayerId player) {
    if (const PeerState* seat = find(player))
        first_attack_ = std::max(first_attack_, seat->terms.next_attack);
    std::erase_if(seats_, [&](const auto& seat) { return seat->player() == player; });
}

PeerState* PeerChannels::find(PlayerId player) {
    const auto seat =
        std::find_if(seats_.begin(), seats_.end(), [&](const auto& s) { return s->player() == player; });
    return seat == seats_.end() ? nullptr : seat->get();
}

DisconnectReason PeerChannels::check(const Hello& hello) const {
    if (hello.min_protocol > protocol_version || hello.max_protocol < protocol_version)
        return DisconnectReason::wrong_protocol;
    return hello.game == game_.hash ? DisconnectReason::none : DisconnectReason::wrong_game;
}

bool PeerChannels::receive(PeerState& seat, const ClientPacket& packet, Instant now, TakeOrder take) {
    if (packet.hello) greet(seat, *packet.hello, now);
    if (seat.id == ChannelId::none || packet.seat != seat.id) {
        // The answer names the seat, so a client that is in some other conversation says hello again.
        hasten(seat, now);
        if (packet.hello) seat.round_trip.receive(packet.ping, now);
        return packet.hello.has_value();
    }
    seat.round_trip.receive(packet.ping, now);
    if (packet.syncing) hasten(seat, now);
    acknowledge(seat, packet, now);
    if (seat.role == Role::player) take_attacks(seat, packet, now, take);
    return true;
}

void PeerChannels::greet(PeerState& seat, const Hello& hello, Instant now) {
    if (seat.id == ChannelId::none) seat.acknowledged = log_.end();
    if (seat.id == ChannelId::none || hello.client != seat.client) {
        seat.id = ChannelId{ids_.next() | 1};
        seat.client = hello.client;
        seat.round_trip = {};
    }
    // Whatever was on its way over the last connection is lost.
    seat.sent = seat.acknowledged;
    seat.owes_welcome = true;
    hasten(seat, now);
}

void PeerChannels::acknowledge(PeerState& seat, const ClientPacket& packet, Instant now) {
    if (packet.next_verdict > seat.acknowledged && packet.next_verdict <= log_.end()) {
        const bool was_held_up = seat.sent >= seat.acknowledged + max_in_flight && seat.sent < log_.end();
        if (was_held_up) hasten(seat, now + tick_interval_);
        seat.acknowledged = packet.next_verdict;
        seat.sent = std::max(seat.sent, seat.acknowledged);
        seat.waiting_since = now;
    }
    // A gap is reported in every packet until the resend has had time to fill it.
    const bool reports_gap = packet.verdict_gap && packet.next_verdict == seat.acknowledged;
    if (reports_gap && now - seat.resent_at > seat.round_trip.smoothed() + packet_interval_) {
        seat.sent = seat.acknowledged;
        seat.resent_at = now;
        hasten(seat, now);
    }
}

void PeerChannels::take_attacks(PeerState& seat, const ClientPacket& packet, Instant now, TakeOrder take) {
    if (!packet.attacks.empty()) hasten(seat, now + tick_interval_);
    AttackNumber& next = seat.terms.next_attack;
    for (const Attack& attack : packet.attacks) {
        if (attack.number < next) continue;
        // Numbers leave no holes, or a player could pick the number whose spread suits it.
        if (attack.number > next || !seat.attack_rate.take(now)) return;
        if (!take(Submit{seat.player(), attack, std::nullopt, seat.round_trip.prompt()})) return;
        ++next;
    }
    if (packet.commitment) take(Commit{seat.player(), *packet.commitment});
}

void PeerChannels::post(const Verdict& verdict, Instant now) {
    bool is_heard = false;
    for (const auto& seat : seats_) {
        if (seat->id == ChannelId::none || hearing(*seat, verdict, game_.rules.audience) == Hearing::nothing)
            continue;
        is_heard = true;
        // A datagram costs more than all else, so only those who act on a verdict get one of their own.
        const bool at_once = seat->role == Role::host || seat->player() == verdict.head.player;
        hasten(*seat, at_once ? now : now + snapshot_interval_);
    }
    if (is_heard) log_.push(verdict);
}

void PeerChannels::hasten(PeerState& seat, Instant by) {
    if (!seat.reachable) return;
    seat.due_at = std::min(seat.due_at, by);
    next_due_ = std::min(next_due_, seat.due_at);
}

void PeerChannels::release_batch(Instant now) {
    release(now, now + tick_interval_);
}

void PeerChannels::release_all(Instant now) {
    release(now, now + snapshot_interval_);
}

void PeerChannels::release(Instant now, Instant due_by) {
    if (next_due_ > due_by) return;
    for (const auto& seat : seats_) {
        if (seat->due_at <= due_by) hasten(*seat, now);
    }
}

void PeerChannels::flush(Instant now, const Present& present, SendToSeat send) {
    if (now < next_due_) return;
    next_due_ = Instant::max();
    std::uint64_t needed_from = log_.end();
    for (const auto& seat : seats_) {
        if (seat->id != ChannelId::none) needed_from = std::min(needed_from, seat->acknowledged);
        if (!seat->reachable) continue;
        if (seat->due_at <= now) send_packets(*seat, now, present, send);
        next_due_ = std::min(next_due_, seat->due_at);
    }
    log_.drop_before(needed_from);
}

Instant PeerChannels::resend_at(const PeerState& seat) const {
    if (seat.sent == seat.acknowledged) return Instant::max();
    return seat.waiting_since + seat.round_trip.timeout() + 2 * packet_interval_;
}

void PeerChannels::send_packets(PeerState& seat, Instant now, const Present& present, SendToSeat send) {
    const bool talking = seat.id != ChannelId::none && seat.acknowledged >= log_.begin();
    if (now >= resend_at(seat)) seat.sent = seat.acknowledged;
    if (seat.sent == seat.acknowledged) seat.waiting_since = now;

    ServerPacket packet;
    if (seat.owes_welcome) {
        packet.welcome = {protocol_version, seat.client,     seat.player(),    seat.role,
                          deployment_,      seat.terms.seed, seat.acknowledged};
    }
    packet.ping = seat.round_trip.stamp(now);
    packet.epoch = present.epoch;
    packet.now = present.now;
    packet.judge = present.judge;
    packet.seat = seat.id;
    packet.next_attack = seat.terms.next_attack;
    packet.stream = seat.stream;
    packet.stewardship = seat.stewardship;

    bool more = true;
    for (int count = 0; more && count < max_packets_at_once; ++count) {
        if (count > 0 && !seat.backlog_rate.take(now)) break;
        Payload payload = talking ? with_verdicts(seat, packet) : encode(packet);
        more = talking && seat.sent < std::min(log_.end(), seat.acknowledged + max_in_flight);
        send(seat, payload, more);
    }
    seat.owes_welcome = false;
    seat.due_at =
        talking ? std::min(now + (more ? tick_interval_ : heartbeat), resend_at(seat)) : Instant::max();
}

Payload PeerChannels::with_verdicts(PeerState& seat, ServerPacket& packet) const {
    packet.first_verdict = seat.sent;
    const std::uint64_t end = std::min(log_.end(), seat.acknowledged + max_in_flight);
    return encode(packet, [&](OfferVerdict offer) {
        for (; seat.sent < end; ++seat.sent) {
            Verdict verdict = log_.at(seat.sent);
            const Hearing heard = hearing(seat, verdict, game_.rules.audience);
            if (heard == Hearing::nothing) continue;
            if (heard == Hearing::part) verdict.head.continued = false;
            if (heard == Hearing::outcome) {
                verdict.contacts.clear();
                verdict.head.inexact = true;
            }
            if (!offer(seat.sent, verdict)) break;
        }
        return seat.sent;
    });
}

PeerState* PeerChannels::take_fallen_behind() {
    if (checked_begin_ == log_.begin()) return nullptr;
    for (const auto& seat : seats_) {
        if (seat->id == ChannelId::none || seat->acknowledged >= log_.begin()) continue;
        seat->id = ChannelId::none;
        return seat.get();
    }
    checked_begin_ = log_.begin();
    return nullptr;
}

}  // namespace hantei
