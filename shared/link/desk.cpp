#include "shared/link/desk.hpp"

#include "shared/wire/codec.hpp"

namespace hantei {
namespace {

/// Keeps the clocks and the round trip measured when there is nothing else to say.
constexpr Nanos heartbeat = Millis(100);
/// Bound what one slow or lying client can make the desk send.
constexpr int max_packets_at_once = 8;
constexpr std::uint64_t max_in_flight = 1024;

}  // namespace

Desk::Desk(const Game& game, Deployment deployment, Random seeds, Random ids)
    : game_(game),
      deployment_(deployment),
      seeds_(seeds),
      ids_(ids),
      tick_interval_(game.rules.time.tick_rate.nanos(Duration::ticks(1))),
      snapshot_interval_(tick_interval_ * game.rules.time.snapshot_interval()),
      packet_interval_(Nanos(std::chrono::seconds(1)) / game.rules.time.packet_hz) {}

Seat& Desk::add(Role role, PlayerId player, const Holdings& entities) {
    Seat& seat = *seats_.emplace_back(std::make_unique<Seat>());
    seat.role = role;
    seat.terms = {player, entities, SpreadSeed{seeds_.next()}, SpreadSeed{seeds_.next()}, first_attack_};
    seat.attack_rate = attack_rate_for(entities, game_.rules);
    seat.backlog_rate = {128 + 4 * game_.rules.max_players, 64};
    return seat;
}

void Desk::remove(PlayerId player) {
    if (const Seat* seat = find(player)) first_attack_ = std::max(first_attack_, seat->terms.next_attack);
    std::erase_if(seats_, [&](const auto& seat) { return seat->player() == player; });
}

Seat* Desk::find(PlayerId player) {
    const auto seat =
        std::find_if(seats_.begin(), seats_.end(), [&](const auto& s) { return s->player() == player; });
    return seat == seats_.end() ? nullptr : seat->get();
}

Farewell Desk::check(const Hello& hello) const {
    if (hello.min_protocol > protocol_version || hello.max_protocol < protocol_version)
        return Farewell::wrong_protocol;
    return hello.game == game_.hash ? Farewell::none : Farewell::wrong_game;
}

bool Desk::receive(Seat& seat, const ClientPacket& packet, Instant now, TakeOrder take) {
    if (packet.hello) greet(seat, *packet.hello, now);
    if (seat.id == SeatId::none || packet.seat != seat.id) {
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

void Desk::greet(Seat& seat, const Hello& hello, Instant now) {
    if (seat.id == SeatId::none) seat.acknowledged = log_.end();
    if (seat.id == SeatId::none || hello.client != seat.client) {
        seat.id = SeatId{ids_.next() | 1};
        seat.client = hello.client;
        seat.round_trip = {};
    }
    // Whatever was on its way over the last connection is lost.
    seat.sent = seat.acknowledged;
    seat.owes_welcome = true;
    hasten(seat, now);
}

void Desk::acknowledge(Seat& seat, const ClientPacket& packet, Instant now) {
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

void Desk::take_attacks(Seat& seat, const ClientPacket& packet, Instant now, TakeOrder take) {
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

void Desk::post(const Verdict& verdict, Instant now) {
    bool is_heard = false;
    for (const auto& seat : seats_) {
        if (seat->id == SeatId::none || hearing(*seat, verdict, game_.rules.audience) == Hearing::nothing)
            continue;
        is_heard = true;
        // A datagram costs more than all else, so only those who act on a verdict get one of their own.
        const bool at_once = seat->role == Role::host || seat->player() == verdict.head.player;
        hasten(*seat, at_once ? now : now + snapshot_interval_);
    }
    if (is_heard) log_.push(verdict);
}

void Desk::hasten(Seat& seat, Instant by) {
    if (!seat.reachable) return;
    seat.due_at = std::min(seat.due_at, by);
    next_due_ = std::min(next_due_, seat.due_at);
}

void Desk::release_batch(Instant now) {
    release(now, now + tick_interval_);
}

void Desk::release_all(Instant now) {
    release(now, now + snapshot_interval_);
}

void Desk::release(Instant now, Instant due_by) {
    if (next_due_ > due_by) return;
    for (const auto& seat : seats_) {
        if (seat->due_at <= due_by) hasten(*seat, now);
    }
}

void Desk::flush(Instant now, const Present& present, SendToSeat send) {
    if (now < next_due_) return;
    next_due_ = Instant::max();
    std::uint64_t needed_from = log_.end();
    for (const auto& seat : seats_) {
        if (seat->id != SeatId::none) needed_from = std::min(needed_from, seat->acknowledged);
        if (!seat->reachable) continue;
        if (seat->due_at <= now) send_packets(*seat, now, present, send);
        next_due_ = std::min(next_due_, seat->due_at);
    }
    log_.drop_before(needed_from);
}

Instant Desk::resend_at(const Seat& seat) const {
    if (seat.sent == seat.acknowledged) return Instant::max();
    return seat.waiting_since + seat.round_trip.timeout() + 2 * packet_interval_;
}

void Desk::send_packets(Seat& seat, Instant now, const Present& present, SendToSeat send) {
    const bool talking = seat.id != SeatId::none && seat.acknowledged >= log_.begin();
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

Payload Desk::with_verdicts(Seat& seat, ServerPacket& packet) const {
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

Seat* Desk::take_fallen_behind() {
    if (checked_begin_ == log_.begin()) return nullptr;
    for (const auto& seat : seats_) {
        if (seat->id == SeatId::none || seat->acknowledged >= log_.begin()) continue;
        seat->id = SeatId::none;
        return seat.get();
    }
    checked_begin_ = log_.begin();
    return nullptr;
}

}  // namespace hantei
