#include "shared/net/peer_channels.hpp"

#include "shared/net/ack_delay.hpp"
#include "shared/net/verdict_audience.hpp"
#include "shared/net/withheld_bodies.hpp"

namespace hantei {
namespace {

/// The longest time between two packets to a peer, which keeps its clock set and its round trip measured.
constexpr Nanos heartbeat = Millis(100);
/// These bound what one slow or lying client can make the match send: packets in one burst, and packets a
/// second besides the first of each burst. The host must hear everything, so it gets this many times as much.
constexpr std::uint32_t max_packets_at_once = 8, host_multiple = 8;
RateLimit burst_rate_for(Role role, const Rules& rules) {
    const std::uint32_t multiple = role == Role::host ? host_multiple : 1;
    return {multiple * (128 + 4 * rules.max_players), multiple * 64};
}

/// Enough for a shot and a steer in every tick, and for 20 attacks a second by each body that the player
/// owns.
RateLimit attack_rate_for(const OwnedEntities& entities, const Rules& rules) {
    const std::int64_t bodies = std::min<std::int64_t>(count_of(entities), rules.max_bodies);
    return {static_cast<std::uint32_t>(2 * rules.time.tick_rate.hz + 20 * bodies), 2 * max_pending_attacks};
}

/// Whether a ray has simply touched no body, so that nobody has to act on it at once.
bool is_plain_miss(const Notice& notice, const Game& game) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    if (verdict == nullptr) return false;
    const VerdictHead& head = verdict->head;
    const auto is_with_level = [](const RuledContact& ruled) {
        return ruled.contact.entity == EntityId::none;
    };
    return (head.outcome == Outcome::miss || head.outcome == Outcome::blocked) && !head.clamped &&
           !head.inexact && !head.disputed &&
           std::holds_alternative<RayWeapon>(game.weapons[head.weapon].kind) &&
           std::ranges::all_of(verdict->contacts, is_with_level);
}

/// Tells one peer a health that it has not learnt from verdicts.
void tell(VerdictOutbox& outbox, const HealthChange& change, const Game& game, VerdictLog& log, Instant now) {
    if (game.rules.audience == Audience::everyone && log.has_room(change, 1))
        outbox.add(log.add(change, now), VerdictClass::bystander, {}, now);
}

}  // namespace

std::optional<MatchCommand> IncomingCommands::next() {
    if (packet_ == nullptr) return std::nullopt;
    while (auto& from = peer_->cancels_mines_from_) {
        const WeaponIndex weapon = (*from)++;
        if (*from == game_->weapons.size()) from.reset();
        if (is_mine(game_->weapons[weapon]))
            return EndAttacks{Ending::cancel, peer_->player(), {.weapon = weapon}};
    }
    AttackNumber& next = peer_->terms_.next_attack;
    for (const PlayerAction& action : packet_->actions) {
        if (as_attack(action).number < next) continue;
        // Numbers may leave no holes, or a player could pick the number whose spread suits it.
        if (as_attack(action).number > next || !peer_->attack_rate_.take(now_)) return std::nullopt;
        ++next;
        return Submit{FromPlayer{peer_->player(), peer_->round_trip_.conservative()}, action, std::nullopt};
    }
    // An attack has at most one report, which bounds what a client can add to a recording.
    const std::uint32_t index = peer_->next_report_ - packet_->first_report;
    if (index < packet_->reports.size() && peer_->next_report_ + 1 < next) {
        InexactReport report = packet_->reports[index];
        report.player = peer_->player();
        ++peer_->next_report_;
        return report;
    }
    peer_->stream_ack_.next = packet_->reports.empty() ? 0 : peer_->next_report_;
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
      packet_interval_(Nanos(std::chrono::seconds(1)) / game.rules.time.packet_hz),
      relevance_(game),
      log_(verdict_log_limits(game)) {}

void PeerChannels::serve(const History& history, const DamageLayer& damage) {
    history_ = &history;
    damage_ = &damage;
}

void PeerChannels::reserve_snapshots() {
    if (sender_ || history_ == nullptr) return;
    sender_ = std::make_unique<SnapshotSender>(game_, *history_, *damage_, relevance_);
}

PeerState& PeerChannels::add(Role role, PlayerId player, const OwnedEntities& entities) {
    reserve();
    if (role != Role::host) reserve_snapshots();
    auto feed = role != Role::host ? std::make_unique<SnapshotFeed>(game_) : nullptr;
    PeerState& peer = *peers_.emplace_back(std::make_unique<PeerState>(log_));
    peer.feed_ = std::move(feed);
    peer.role_ = role;
    peer.terms_ = {player, entities, SpreadSeed{seeds_.next()}, SpreadSeed{seeds_.next()}, first_attack_};
    peer.attack_rate_ = attack_rate_for(entities, game_.rules);
    peer.burst_rate_ = burst_rate_for(role, game_.rules);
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
    // Whoever runs a crowd of shared bodies needs to know of everyone.
    if (peer.feed_ && !peer.shared_ownership_.is_owner)
        peer.feed_->viewer.reserve_eyes(count_of(terms.entities));
    peer.terms_ = terms;
}

void PeerChannels::set_shared_owner(PeerState& peer, bool is_owner, const EntityRange& bodies) {
    SharedOwnership& ownership = peer.shared_ownership_;
    if (is_owner && !ownership.is_owner) ++ownership.times_gained;
    ownership.is_owner = is_owner;
    ownership.bodies = is_owner ? bodies : EntityRange{};
}

Result<void, DisconnectReason> PeerChannels::check(const PeerState& peer, const Hello& hello) const {
    const std::uint16_t lowest = needs_snapshots(peer) ? protocol_version : plain_protocol_version;
    if (hello.min_protocol > protocol_version || hello.max_protocol < lowest)
        return DisconnectReason::wrong_protocol;
    if (hello.game != game_.hash) return DisconnectReason::wrong_game;
    return {};
}

bool PeerChannels::needs_snapshots(const PeerState& peer) const {
    if (peer.role_ == Role::host) return false;
    return peer.role_ == Role::observer || deployment_ != Deployment::hosted || is_broadcast_;
}

Result<IncomingCommands, Misuse> PeerChannels::receive(PeerState& peer, const ClientPacket& packet,
                                                       Instant now) {
    if (packet.hello) {
        const ChannelId before = peer.channel_;
        greet(peer, *packet.hello, now);
        // A client that had another channel reports its open attacks as unanswered, and would never hear of a
        // mine again. A new process has had none, and takes the mines over.
        if (peer.role_ == Role::player && peer.channel_ != before && packet.channel != ChannelId::none)
            peer.cancels_mines_from_ = 0;
    }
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
    if (peer.feed_) peer.feed_->acknowledge(packet.snapshot_ack);
    if (packet.props_wanted) {
        peer.props_.ask(*packet.props_wanted, peer.round_trip_.timeout() + 2 * packet_interval_, now);
        schedule_send(peer, now);
    }
    if (peer.role_ != Role::player) return IncomingCommands();
    if (!packet.actions.empty()) {
        schedule_send(peer, now + (gets_regular_packets(peer) ? snapshot_interval_ : tick_interval_));
        // What the verdict's `post` touches loads while the attack is judged.
        log_.prefetch_verdicts();
        for (const auto& other : peers_) {
            hantei::prefetch(other.get(), PeerState::bytes_for_post);
        }
        const bool hides = relevance_.can_hide();
        for (const auto& other : peers_) {
            if (hides && other->feed_) other->feed_->prefetch_newest();
        }
    }
    return IncomingCommands(game_, peer, packet, now);
}

void PeerChannels::note_withheld(const PeerState& peer, MatchCommand& command) const {
    auto* submit = std::get_if<Submit>(&command);
    const auto* attack = submit != nullptr ? std::get_if<Attack>(&submit->action) : nullptr;
    if (const SnapshotFeed* feed = attack != nullptr ? feed_of(peer) : nullptr)
        submit->withheld = withheld_near_aim(*attack, *feed, *history_);
}

void PeerChannels::greet(PeerState& peer, const Hello& hello, Instant now) {
    if (peer.channel_ == ChannelId::none || hello.client != peer.client_) {
        peer.channel_ = ChannelId{ids_.next() | 1};
        peer.client_ = hello.client;
        peer.round_trip_ = {};
        if (peer.role_ == Role::player) peer.stream_ack_.next = peer.next_report_ = 0;
        peer.skipped_before_ = peer.skipped_told_;
        if (peer.feed_) peer.feed_->forget_acknowledgement();
    }
    peer.protocol_ = std::min(hello.max_protocol, protocol_version);
    // Whatever was on its way over the last connection is lost.
    peer.outbox_.rewind();
    peer.owes_welcome_ = true;
    schedule_send(peer, now);
}

void PeerChannels::acknowledge(PeerState& peer, const ClientPacket& packet, Instant now) {
    VerdictOutbox& outbox = peer.outbox_;
    const std::uint64_t skipped = outbox.skipped();
    const bool could_send = outbox.can_send();
    if (outbox.acknowledge(packet.next_verdict, now)) {
        if (!could_send && outbox.can_send()) schedule_send(peer, now + tick_interval_);
        peer.waiting_since_ = now;
        peer.skipped_told_ = skipped;
        skipped_ += outbox.skipped() - skipped;
    }
    // A gap is reported in every packet until the resend has had time to fill it.
    const bool reports_gap = packet.verdict_gap && packet.next_verdict == outbox.acknowledged();
    if (reports_gap && now - peer.resent_at_ > peer.round_trip_.smoothed() + packet_interval_) {
        outbox.rewind();
        peer.resent_at_ = now;
        schedule_send(peer, now);
    }
}

void PeerChannels::post(const Notice& notice, Instant now) {
    while (!peers_.empty() && !log_.has_room(notice, peers_.size())) {
        make_room();
    }
    std::optional<VerdictLog::Link> logged;
    VerdictAudience audience(notice, game_, history_, relevance_);
    const auto disclosure_for = [&](const PeerState& peer, VerdictClass kind) {
        return audience.disclosure_for(peer, peer.role_ == Role::player ? feed_of(peer) : nullptr, kind);
    };
    const bool can_wait = is_plain_miss(notice, game_);
    bool has_untold_health = false;
    for (const auto& peer : peers_) {
        if (peer->channel_ == ChannelId::none) continue;
        const VerdictClass kind = audience.class_for(*peer);
        const Disclosure told = disclosure_for(*peer, kind);
        audience.for_each_untold_health(told, [&](const HealthChange&) { has_untold_health = true; });
        if (told.detail == VerdictDetail::nothing) continue;
        if (!logged) logged = log_.add(notice, now);
        peer->outbox_.add(*logged, kind, told, now);
        // Sending a datagram is the largest cost of a verdict. So only the host and the attacker get it at
        // once, and only if it is news. Otherwise it goes with their next packet.
        const bool is_urgent = kind == VerdictClass::own && !(can_wait && gets_regular_packets(*peer));
        schedule_send(*peer, is_urgent ? now : now + snapshot_interval_);
    }
    if (!has_untold_health) return;
    // These come last, so that they cannot take the room that was made for the notice.
    for (const auto& peer : peers_) {
        if (peer->channel_ == ChannelId::none) continue;
        audience.for_each_untold_health(
            disclosure_for(*peer, audience.class_for(*peer)),
            [&](const HealthChange& change) { tell(peer->outbox_, change, game_, log_, now); });
    }
}

void PeerChannels::post(Epoch epoch, Tick tick, Pace pace, Instant now) {
    if (!sender_ || tick.number % history_->shape().snapshot_interval != 0) return;
    sender_->post(epoch, tick, pace);
    next_due_ = std::min(next_due_, now);
}

void PeerChannels::prefetch_for(Tick tick) const {
    // A larger match has more than the cache would keep.
    constexpr std::size_t most_peers = 16;
    if (!sender_ || tick.number % history_->shape().snapshot_interval != 0) return;
    const bool hides = relevance_.can_hide();
    const auto peers = std::span(peers_).first(std::min(peers_.size(), most_peers));
    for (const auto& peer : peers) {
        hantei::prefetch(peer.get(), sizeof(PeerState));
    }
    for (const auto& peer : peers) {
        if (!peer->feed_) continue;
        peer->feed_->prefetch_for(tick);
        if (hides) peer->feed_->viewer.prefetch();
    }
}

void PeerChannels::broadcast(FunctionRef<void(Bytes)> send) {
    sender_->begin_broadcast();
    send_rest_of_snapshot([&](Payload& payload, bool /*more_follows*/) { send(payload); });
}

SnapshotFeed* PeerChannels::feed_of(const PeerState& peer) const {
    const bool has_no_use = peer.channel_ == ChannelId::none || (is_broadcast_ && peer.role_ == Role::player);
    return has_no_use || !sender_ ? nullptr : peer.feed_.get();
}

bool PeerChannels::gets_regular_packets(const PeerState& peer) const {
    return peer.role_ == Role::host || (feed_of(peer) != nullptr && peer.protocol_ != plain_protocol_version);
}

bool PeerChannels::has_snapshot_due(const PeerState& peer) const {
    const SnapshotFeed* feed = feed_of(peer);
    return feed != nullptr && sender_->has_news_for(*feed);
}

void PeerChannels::begin_snapshot(PeerState& peer, Instant now) {
    const SnapshotSender::Reader reader{*peer.feed_, peer.role_ == Role::player ? &peer.terms_ : nullptr,
                                        peer.round_trip_.conservative(),
                                        peer.route_ && peer.protocol_ != plain_protocol_version};
    sender_->begin(reader, [&](const HealthChange& change) { tell(peer.outbox_, change, game_, log_, now); });
}

void PeerChannels::send_rest_of_snapshot(FunctionRef<void(Payload&, bool)> send) {
    while (sender_->has_more()) {
        Payload payload = encode(Snapshot{sender_->next(wire_cost::snapshot_room)});
        send(payload, sender_->has_more());
    }
    for_each_snapshot_batch(*history_, sender_->tick().value(), [&](const PropChanges& changes) {
        Payload payload = encode(changes);
        send(payload, false);
    });
}

void PeerChannels::make_room() {
    PeerState& heaviest =
        **std::ranges::max_element(peers_, {}, [](const auto& peer) { return peer->outbox_.share_of_log(); });
    std::optional<std::uint64_t> oldest;
    for (const auto& peer : peers_) {
        if (const auto serial = peer->outbox_.oldest_skippable())
            oldest = std::min(oldest.value_or(*serial), *serial);
    }
    // One peer that fills half of the log by itself must not cost all the others their bystanders' verdicts.
    if (oldest && heaviest.outbox_.share_of_log() < 0.5) {
        for (const auto& peer : peers_) {
            if (peer->outbox_.oldest_skippable() != oldest) continue;
            peer->outbox_.skip_oldest();
            ++skipped_;
        }
        return;
    }
    const std::uint64_t before = heaviest.outbox_.skipped();
    heaviest.outbox_.drop_all();
    skipped_ += heaviest.outbox_.skipped() - before;
    heaviest.channel_ = ChannelId::none;
    heaviest.has_fallen_behind_ = has_any_fallen_behind_ = true;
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

void PeerChannels::drain_packets(Instant now, const MatchStatus& status, SendToPeer send,
                                 std::size_t max_peers) {
    if (now < next_due_) return;
    next_due_ = Instant::max();
    for (const auto& peer : peers_) {
        for (; max_peers > 0 && has_snapshot_due(*peer); --max_peers) {
            begin_snapshot(*peer, now);
            if (sender_->has_more()) send_packets(*peer, true, now, status, send);
        }
        if (max_peers > 0 && peer->route_ && peer->due_at_ <= now) {
            send_packets(*peer, false, now, status, send);
            --max_peers;
        }
        if (peer->route_) next_due_ = std::min(next_due_, peer->due_at_);
        if (has_snapshot_due(*peer)) next_due_ = std::min(next_due_, now);
    }
}

Instant PeerChannels::resend_at(const PeerState& peer) const {
    if (peer.outbox_.sent() == peer.outbox_.acknowledged()) return Instant::max();
    return peer.waiting_since_ + peer.round_trip_.timeout() + max_ack_delay(game_.rules.time) +
           2 * packet_interval_;
}

void PeerChannels::send_packets(PeerState& peer, bool has_snapshot, Instant now, const MatchStatus& status,
                                SendToPeer send) {
    VerdictOutbox& outbox = peer.outbox_;
    if (now >= resend_at(peer)) outbox.rewind();
    if (outbox.sent() == outbox.acknowledged()) peer.waiting_since_ = now;

    ServerPacket packet;
    if (peer.owes_welcome_) {
        packet.welcome = {peer.protocol_, peer.client_,     peer.player(),        peer.role_,
                          deployment_,    peer.terms_.seed, outbox.acknowledged()};
    }
    packet.ping = peer.round_trip_.stamp(now);
    packet.epoch = status.epoch;
    packet.now = status.now;
    packet.judge = status.judge;
    packet.channel = peer.channel_;
    packet.next_attack = peer.terms_.next_attack;
    packet.stream = peer.stream_ack_;
    packet.shared_ownership = peer.shared_ownership_;
    packet.skipped_verdicts = outbox.skipped() - peer.skipped_before_;

    const std::uint32_t most = max_packets_at_once * (peer.role_ == Role::host ? host_multiple : 1);
    const auto verdicts = [&](OfferVerdict offer) {
        outbox.send(offer);
        return outbox.sent();
    };
    const auto snapshot = [&](std::size_t room) { return has_snapshot ? sender_->next(room) : Bytes{}; };
    bool more = true;
    for (std::uint32_t count = 0; more && count < most; ++count) {
        if (count > 0 && !peer.burst_rate_.take(now)) break;
        packet.first_verdict = outbox.sent();
        Payload payload =
            encode(packet, {verdicts, snapshot, peer.protocol_ != plain_protocol_version ? &game_ : nullptr});
        more = outbox.can_send();
        send(peer, payload, more || (has_snapshot && sender_->has_more()));
        // The rest of a long acknowledgement could keep the largest verdict from fitting.
        packet.stream.later.truncate(1);
    }
    if (has_snapshot)
        send_rest_of_snapshot(
            [&](Payload& payload, bool more_follows) { send(peer, payload, more_follows); });
    if (history_ != nullptr) {
        peer.props_.send(
            history_->props(), [&] { return peer.burst_rate_.take(now); },
            [&](Payload& payload) { send(peer, payload, false); });
    }
    peer.owes_welcome_ = false;
    peer.due_at_ = peer.channel_ != ChannelId::none
                       ? std::min(now + (more ? tick_interval_ : heartbeat), resend_at(peer))
                       : Instant::max();
}

PeerState* PeerChannels::take_fallen_behind() {
    if (!has_any_fallen_behind_) return nullptr;
    for (const auto& peer : peers_) {
        if (std::exchange(peer->has_fallen_behind_, false)) return peer.get();
    }
    has_any_fallen_behind_ = false;
    return nullptr;
}

}  // namespace hantei
