#include "shared/net/peer_channels.hpp"

#include "shared/wire/codec.hpp"

namespace hantei {
namespace {

/// The longest time between two packets to a peer, which keeps its clock set and its round trip measured.
constexpr Nanos heartbeat = Millis(100);
/// These bound what one slow or lying client can make the match send: packets in one burst, and verdicts that
/// are sent but not acknowledged.
constexpr int max_packets_at_once = 8;
constexpr std::uint64_t max_in_flight = 1024;

/// Enough for a shot and a steer in every tick, and for 20 attacks a second by each body that the player
/// owns.
RateLimit attack_rate_for(const OwnedEntities& entities, const Rules& rules) {
    const std::int64_t bodies = std::min<std::int64_t>(count_of(entities), rules.max_bodies);
    return {static_cast<std::uint32_t>(2 * rules.time.tick_rate.hz + 20 * bodies), 2 * max_pending_attacks};
}

}  // namespace

std::optional<MatchCommand> IncomingCommands::next() {
    if (packet_ == nullptr) return std::nullopt;
    AttackNumber& next = peer_->terms_.next_attack;
    for (const PlayerAction& action : packet_->actions) {
        if (as_attack(action).number < next) continue;
        // Numbers may leave no holes, or a player could pick the number whose spread suits it.
        if (as_attack(action).number > next || !peer_->attack_rate_.take(now_)) return std::nullopt;
        ++next;
        return Submit{FromPlayer{peer_->player(), peer_->round_trip_.conservative()}, action, std::nullopt};
    }
    const auto& commitment = std::exchange(packet_, nullptr)->commitment;
    if (!commitment) return std::nullopt;
    return Commit{peer_->player(), *commitment};
}

PeerChannels::PeerChannels(const Game& game, Deployment deployment, Random seeds, Random ids)
    : game_(game),
      deployment_(deployment),
      seeds_(seeds),
      ids_(ids),
      tick_interval_(game.rules.time.tick_rate.nanos(Duration::ticks(1))),
      snapshot_interval_(tick_interval_ * game.rules.time.snapshot_interval()),
      packet_interval_(Nanos(std::chrono::seconds(1)) / game.rules.time.packet_hz) {}

PeerState& PeerChannels::add(Role role, PlayerId player, const OwnedEntities& entities) {
    PeerState& peer = *peers_.emplace_back(std::make_unique<PeerState>());
    peer.role_ = role;
    peer.terms_ = {player, entities, SpreadSeed{seeds_.next()}, SpreadSeed{seeds_.next()}, first_attack_};
    peer.attack_rate_ = attack_rate_for(entities, game_.rules);
    peer.burst_rate_ = {128 + 4 * game_.rules.max_players, 64};
    return peer;
}

void PeerChannels::remove(PlayerId player) {
    if (const PeerState* peer = find(player))
        first_attack_ = std::max(first_attack_, peer->terms_.next_attack);
    std::erase_if(peers_, [&](const auto& peer) { return peer->player() == player; });
}

PeerState* PeerChannels::find(PlayerId player) {
    const auto peer =
        std::find_if(peers_.begin(), peers_.end(), [&](const auto& s) { return s->player() == player; });
    return peer == peers_.end() ? nullptr : peer->get();
}

void PeerChannels::set_terms(PeerState& peer, const Join& terms) const {
    if (terms.entities != peer.terms_.entities)
        peer.attack_rate_ = attack_rate_for(terms.entities, game_.rules);
    peer.terms_ = terms;
}

void PeerChannels::set_shared_owner(PeerState& peer, bool is_owner) {
    SharedOwnership& ownership = peer.shared_ownership_;
    if (is_owner && !ownership.is_owner) ++ownership.times_gained;
    ownership.is_owner = is_owner;
}

Result<void, DisconnectReason> PeerChannels::check(const Hello& hello) const {
    if (hello.min_protocol > protocol_version || hello.max_protocol < protocol_version)
        return DisconnectReason::wrong_protocol;
    if (hello.game != game_.hash) return DisconnectReason::wrong_game;
    return {};
}

Result<IncomingCommands, Misuse> PeerChannels::receive(PeerState& peer, const ClientPacket& packet,
                                                       Instant now) {
    if (packet.hello) greet(peer, *packet.hello, now);
    if (peer.channel_ == ChannelId::none || packet.channel != peer.channel_) {
        // The answer names the right channel, so a client that has another one says hello again.
        schedule_send(peer, now);
        if (!packet.hello) return Misuse::not_welcomed;
        peer.round_trip_.receive(packet.ping, now);
        return IncomingCommands();
    }
    peer.round_trip_.receive(packet.ping, now);
    if (packet.syncing) schedule_send(peer, now);
    acknowledge(peer, packet, now);
    if (peer.role_ != Role::player) return IncomingCommands();
    if (!packet.actions.empty()) schedule_send(peer, now + tick_interval_);
    return IncomingCommands(peer, packet, now);
}

void PeerChannels::greet(PeerState& peer, const Hello& hello, Instant now) {
    if (peer.channel_ == ChannelId::none) peer.acknowledged_ = log_.end();
    if (peer.channel_ == ChannelId::none || hello.client != peer.client_) {
        peer.channel_ = ChannelId{ids_.next() | 1};
        peer.client_ = hello.client;
        peer.round_trip_ = {};
    }
    // Whatever was on its way over the last connection is lost.
    peer.sent_ = peer.acknowledged_;
    peer.owes_welcome_ = true;
    schedule_send(peer, now);
}

void PeerChannels::acknowledge(PeerState& peer, const ClientPacket& packet, Instant now) {
    if (packet.next_verdict > peer.acknowledged_ && packet.next_verdict <= log_.end()) {
        const bool was_held_up = peer.sent_ >= peer.acknowledged_ + max_in_flight && peer.sent_ < log_.end();
        if (was_held_up) schedule_send(peer, now + tick_interval_);
        peer.acknowledged_ = packet.next_verdict;
        peer.sent_ = std::max(peer.sent_, peer.acknowledged_);
        peer.waiting_since_ = now;
    }
    // A gap is reported in every packet until the resend has had time to fill it.
    const bool reports_gap = packet.verdict_gap && packet.next_verdict == peer.acknowledged_;
    if (reports_gap && now - peer.resent_at_ > peer.round_trip_.smoothed() + packet_interval_) {
        peer.sent_ = peer.acknowledged_;
        peer.resent_at_ = now;
        schedule_send(peer, now);
    }
}

void PeerChannels::post(const Notice& notice, Instant now) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    const PlayerId sender = verdict != nullptr ? verdict->head.player : std::get<PoseRefusal>(notice).player;
    bool is_wanted = false;
    for (const auto& peer : peers_) {
        if (peer->channel_ == ChannelId::none ||
            detail_for(*peer, notice, game_.rules.audience) == VerdictDetail::nothing)
            continue;
        is_wanted = true;
        // Sending a datagram is the largest cost of a verdict. So the host and the attacker get it at once,
        // and bystanders in a batch.
        const bool at_once = peer->role_ == Role::host || peer->player() == sender;
        schedule_send(*peer, at_once ? now : now + snapshot_interval_);
    }
    if (is_wanted) log_.push(notice);
}

void PeerChannels::schedule_send(PeerState& peer, Instant by) {
    if (!peer.route_) return;
    peer.due_at_ = std::min(peer.due_at_, by);
    next_due_ = std::min(next_due_, peer.due_at_);
}

void PeerChannels::bring_forward(Instant now, Instant due_by) {
    if (next_due_ > due_by) return;
    for (const auto& peer : peers_) {
        if (peer->due_at_ <= due_by) schedule_send(*peer, now);
    }
}

void PeerChannels::drain_packets(Instant now, const MatchStatus& status, SendToPeer send) {
    if (now < next_due_) return;
    next_due_ = Instant::max();
    std::uint64_t needed_from = log_.end();
    for (const auto& peer : peers_) {
        if (peer->channel_ != ChannelId::none) needed_from = std::min(needed_from, peer->acknowledged_);
        if (!peer->route_) continue;
        if (peer->due_at_ <= now) send_packets(*peer, now, status, send);
        next_due_ = std::min(next_due_, peer->due_at_);
    }
    log_.drop_before(needed_from);
}

Instant PeerChannels::resend_at(const PeerState& peer) const {
    if (peer.sent_ == peer.acknowledged_) return Instant::max();
    return peer.waiting_since_ + peer.round_trip_.timeout() + 2 * packet_interval_;
}

void PeerChannels::send_packets(PeerState& peer, Instant now, const MatchStatus& status, SendToPeer send) {
    const bool is_open = peer.channel_ != ChannelId::none && peer.acknowledged_ >= log_.begin();
    if (now >= resend_at(peer)) peer.sent_ = peer.acknowledged_;
    if (peer.sent_ == peer.acknowledged_) peer.waiting_since_ = now;

    ServerPacket packet;
    if (peer.owes_welcome_) {
        packet.welcome = {protocol_version, peer.client_,     peer.player(),     peer.role_,
                          deployment_,      peer.terms_.seed, peer.acknowledged_};
    }
    packet.ping = peer.round_trip_.stamp(now);
    packet.epoch = status.epoch;
    packet.now = status.now;
    packet.judge = status.judge;
    packet.channel = peer.channel_;
    packet.next_attack = peer.terms_.next_attack;
    packet.stream = peer.stream_ack_;
    packet.shared_ownership = peer.shared_ownership_;

    bool more = true;
    for (int count = 0; more && count < max_packets_at_once; ++count) {
        if (count > 0 && !peer.burst_rate_.take(now)) break;
        Payload payload = is_open ? with_verdicts(peer, packet) : encode(packet);
        more = is_open && peer.sent_ < std::min(log_.end(), peer.acknowledged_ + max_in_flight);
        send(peer, payload, more);
    }
    peer.owes_welcome_ = false;
    peer.due_at_ =
        is_open ? std::min(now + (more ? tick_interval_ : heartbeat), resend_at(peer)) : Instant::max();
}

Payload PeerChannels::with_verdicts(PeerState& peer, ServerPacket& packet) const {
    packet.first_verdict = peer.sent_;
    const std::uint64_t end = std::min(log_.end(), peer.acknowledged_ + max_in_flight);
    return encode(packet, [&](OfferVerdict offer) {
        for (; peer.sent_ < end; ++peer.sent_) {
            Notice notice = log_.at(peer.sent_);
            const VerdictDetail detail = detail_for(peer, notice, game_.rules.audience);
            if (detail == VerdictDetail::nothing) continue;
            if (detail == VerdictDetail::part) std::get<Verdict>(notice).head.continued = false;
            if (detail == VerdictDetail::outcome) {
                std::get<Verdict>(notice).contacts.clear();
                std::get<Verdict>(notice).head.inexact.set(Inexact::contacts_withheld);
            }
            if (!offer(peer.sent_, notice)) break;
        }
        return peer.sent_;
    });
}

PeerState* PeerChannels::take_fallen_behind() {
    if (checked_begin_ == log_.begin()) return nullptr;
    for (const auto& peer : peers_) {
        if (peer->channel_ == ChannelId::none || peer->acknowledged_ >= log_.begin()) continue;
        peer->channel_ = ChannelId::none;
        return peer.get();
    }
    checked_begin_ = log_.begin();
    return nullptr;
}

}  // namespace hantei
