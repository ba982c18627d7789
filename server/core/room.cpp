#include "server/core/room.hpp"

namespace hantei {
namespace {

constexpr std::size_t most_padding_bytes = 48;
constexpr Millis housekeeping_interval{100};
/// A client's own numbers are capped at this in the histograms, so that they cannot swamp the sums.
constexpr Millis longest_time_counted{2000};
/// How long after a goodbye a reconnect is still likely. A client also says goodbye when it gives up on one
/// session in order to open another.
constexpr Millis goodbye_patience{2000};
/// How long a host packet that is out of order waits for its acknowledgement. The rest of its tick, and the
/// parity that may fill the hole, are just behind it.
constexpr Millis reorder_ack_delay{1};
/// How many peers one piece of work sends to.
constexpr std::size_t peers_per_piece = 4;

bool has_left(const Member& member, Instant now) {
    return member.said_goodbye && now - member.heard_at > goodbye_patience;
}

/// Whether the command speaks for a player, which only a sidecar's host may.
bool is_for_a_player(const MatchCommand& command) {
    const auto* submit = std::get_if<Submit>(&command);
    return submit != nullptr
               ? std::holds_alternative<FromPlayer>(submit->sender)
               : std::holds_alternative<Join>(command) || std::holds_alternative<Leave>(command) ||
                     std::holds_alternative<Commit>(command) ||
                     std::holds_alternative<InexactReport>(command);
}

}  // namespace

Room::Room(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random, Instant now,
           AttackTimes& times)
    : id_(first.match),
      deployment_(first.deployment),
      game_(std::move(game)),
      times_(times),
      began_at_(now),
      housekeeping_at_(now + housekeeping_interval),
      roster_(game_->rules.max_players),
      channels_{*game_, deployment_, random.split(), random.split()},
      match_(*game_, channels_, nullptr),
      host_stream_(*game_) {
    channels_.reserve();
    if (deployment_ != Deployment::sidecar) {
        channels_.relevance().reserve();
        channels_.reserve_snapshots();
    }
    match_.defer_steps();
    if (deployment_ == Deployment::standalone)
        standalone_ = std::make_unique<StandaloneHost>(*game_, roster_, channels_, match_, now);
}

Result<Member*, DisconnectReason> Room::admit(const TokenClaims& claims, Slot slot, Instant now,
                                              RoomOutput& out) {
    if (claims.game != game_->hash) return DisconnectReason::wrong_game;
    if (claims.deployment != deployment_) return DisconnectReason::wrong_deployment;
    if (claims.rig >= game_->rigs.size()) return DisconnectReason::bad_grant;
    if (const auto fits = roster_.check(claims); !fits) return fits.error();
    while (Member* displaced = roster_.displaced_by(claims)) {
        retire(*displaced, now);
    }

    if (Member* earlier = roster_.find(claims.player)) {
        disconnect(*earlier, DisconnectReason::superseded, out);
        if (earlier->claims.role != claims.role) retire(*earlier, now);
    }
    Member* member = roster_.find(claims.player);
    if (member == nullptr) {
        // An earlier attempt that ran out of memory halfway may have left its channel behind.
        channels_.remove(claims.player);
        member = &roster_.add(claims, channels_.add(claims.role, claims.player, claims.entities));
    }
    const TokenClaims before = std::exchange(member->claims, claims);
    member->heard_at = now;
    member->said_goodbye = false;

    if (before.shared != claims.shared) PeerChannels::set_shared_owner(*member->peer, false);
    Join terms = current_terms(*member);
    if (standalone_) terms.pose_delay = owner_pose_delay(game_->rules.time);
    channels_.set_terms(*member->peer, terms);
    if (claims.role == Role::player) match_.apply(now, terms);
    if (standalone_ && before != claims) standalone_->remove_orphans();
    publish(now, out);
    // Last, so that an allocation that fails leaves the member without a session.
    member->slot = slot;
    return member;
}

void Room::release(Member& member) {
    member.slot.reset();
    PeerChannels::set_route(*member.peer, std::nullopt);
}

void Room::disconnect(Member& member, DisconnectReason why, RoomOutput& out) {
    const auto slot = member.slot;
    release(member);
    if (slot) out.disconnect(*slot, member, why);
}

void Room::retire(Member& member, Instant now) {
    const PlayerId player = member.claims.player;
    if (member.claims.role != Role::observer) match_.apply(now, Leave{player});
    roster_.remove(member);
    channels_.remove(player);
    if (standalone_) standalone_->remove_orphans();
}

Result<void, Misuse> Room::receive(Member& member, const Message& message, Bytes payload, Instant now,
                                   RoomOutput& out) {
    member.heard_at = now;
    const Role role = member.claims.role;
    Result<void, Misuse> result;
    if (const auto* packet = std::get_if<ClientPacket>(&message)) {
        result = take(member, *packet, now, out);
    } else if (!member.peer->route()) {
        result = Misuse::not_welcomed;
    } else if (const auto* piece = std::get_if<HostPacket>(&message);
               piece != nullptr && role == Role::host) {
        result = take(member, *piece, payload, now);
    } else if (const auto* poses = std::get_if<OwnerPoses>(&message);
               poses != nullptr && standalone_ && role == Role::player) {
        standalone_->take(member, *poses, now, [&](const PoseRefusal& refusal) {
            member.tally.add(refusal);
            out.count(id_, refusal);
            if (member.pose_refusals.take(now)) channels_.post(refusal, now);
        });
    } else {
        result = Misuse::not_allowed;
    }
    return result;
}

Result<void, Misuse> Room::take(Member& member, const ClientPacket& packet, Instant now, RoomOutput& out) {
    PeerState& peer = *member.peer;
    if (packet.hello) {
        if (const auto compatible = channels_.check(peer, *packet.hello); !compatible) {
            disconnect(member, compatible.error(), out);
            return {};
        }
        PeerChannels::set_route(peer, index_of(member.slot.value()));
        if (peer.role() == Role::host) follow_broadcast(packet.hello->broadcasts, out);
    }
    if (!peer.route()) return Misuse::not_welcomed;
    if (peer.role() != Role::player && !packet.actions.empty()) return Misuse::not_allowed;

    const ChannelId before = peer.channel();
    auto commands = channels_.receive(peer, packet, now);
    if (!commands) return commands.error();
    while (auto command = commands->next()) {
        if (match_.is_recorded()) channels_.note_withheld(peer, *command);
        apply(*command, now);
    }
    if (peer.role() == Role::host && peer.channel() != before) {
        // A new host process starts its stream over, and in a sidecar adds its own players.
        host_stream_.restart();
        channels_.relevance().forget_overrides();
        PeerChannels::set_stream_ack(peer, host_stream_.ack());
        while (deployment_ == Deployment::sidecar && !match_.match().players().empty()) {
            match_.apply(now, Leave{match_.match().players().front()});
        }
    }
    return {};
}

void Room::follow_broadcast(bool broadcasts, RoomOutput& out) {
    channels_.set_broadcast(broadcasts);
    for (const auto& member : members()) {
        if (member->peer->protocol() == plain_protocol_version && channels_.needs_snapshots(*member->peer))
            disconnect(*member, DisconnectReason::wrong_protocol, out);
    }
}

Result<void, Misuse> Room::take(Member& host, const HostPacket& packet, Bytes payload, Instant now) {
    if (packet.channel != host.peer->channel()) return Misuse::not_welcomed;
    const bool in_order = host_stream_.receive(packet, payload);
    if (in_order) apply(packet, now);
    PeerChannels::set_stream_ack(*host.peer, host_stream_.ack());
    channels_.schedule_send(*host.peer,
                            now + (in_order || packet.parity ? max_stream_ack_delay : reorder_ack_delay));
    if (deployment_ != Deployment::sidecar && std::ranges::any_of(packet.commands, is_for_a_player))
        return Misuse::not_allowed;
    return {};
}

void Room::apply(const HostPacket& packet, Instant now) {
    // The host has room for as many, so none is refused here.
    for (const RelevanceOverride& given : packet.relevance) {
        channels_.relevance().set(given);
    }
    for (const MatchCommand& command : packet.commands) {
        if (deployment_ == Deployment::sidecar || !is_for_a_player(command)) apply(command, now);
    }
    if (packet.props) match_.apply(now, *packet.props);
    if (!packet.samples) return;
    match_.match().history().prefetch_next_tick();
    channels_.prefetch_for(packet.samples->tick);
    UnpackedPoses poses;
    if (const auto samples = host_stream_.resolve(*packet.samples, poses)) match_.apply(now, *samples);
}

void Room::apply(const MatchCommand& command, Instant now) {
    const Match& match = match_.match();
    const auto* submit = std::get_if<Submit>(&command);
    const auto* attack = submit != nullptr ? std::get_if<Attack>(&submit->action) : nullptr;
    if (attack != nullptr && std::holds_alternative<FromPlayer>(submit->sender) &&
        attack->epoch == match.epoch()) {
        const TickRate rate = game_->rules.time.tick_rate;
        const Duration rewind = submit->arrival.value_or(match.clock().now(now)) - attack->view.time;
        times_.rewind.add(rate.nanos(std::clamp(rewind, Duration{}, rate.duration(longest_time_counted))));
        times_.round_trip.add(std::min<Nanos>(submit->rtt(), longest_time_counted));
    }
    match_.apply(now, command);
}

void Room::update(Instant now) {
    if (standalone_)
        standalone_->advance(now, [&](Instant at, const Samples& samples) { match_.apply(at, samples); });
    match_.update(now);
    if (now >= housekeeping_at_) {
        housekeeping_at_ = now + housekeeping_interval;
        while (Member* member = roster_.absent_since(now - game_->rules.time.reconnect)) {
            retire(*member, now);
        }
        if (standalone_) standalone_->pass_on_shared_bodies(now);
    }
}

bool Room::work(Instant now, RoomOutput& out) {
    const bool has_stepped = match_.work();
    publish(now, out);
    if (has_stepped) return true;
    if (host_stream_.holds_packets() && take_held_packet(now)) return true;
    if (channels_.next_due() > now) return false;
    send_packets(now, out);
    return true;
}

bool Room::take_held_packet(Instant now) {
    Message held;
    UnpackedPoses poses;
    const HostPacket* packet = host_stream_.take(held, poses, match_.match().latest_early_tick());
    if (packet != nullptr) apply(*packet, now);
    return packet != nullptr;
}

void Room::publish(Instant now, RoomOutput& out) {
    match_.publish(now, [&](const Verdict& verdict) {
        // A sidecar's players are not members, so their verdicts count as the host's.
        const bool is_hosts = deployment_ == Deployment::sidecar || verdict.head.is_credited();
        Member* member = roster_.find(is_hosts ? PlayerId::host : verdict.head.player);
        if (member != nullptr) member->tally.add(verdict.head);
        out.count(id_, verdict);
        if (const auto shot = stopped_shots_.take(verdict, *game_, match_.match().history()))
            out.count_stopped(*shot);
    });
    while (const PeerState* peer = channels_.take_fallen_behind()) {
        disconnect(*roster_.find(peer->player()), DisconnectReason::fell_behind, out);
    }
    out.count_skipped(channels_.take_skipped());
}

void Room::send_packets(Instant now, RoomOutput& out) {
    const Match& match = match_.match();
    channels_.drain_packets(
        now, {match.epoch(), match.clock().stamp(now), judge_version},
        [&](const PeerState& peer, Payload& payload, bool more_follows) {
            // Pad a burst's nearly full datagrams to full size, so that UDP GSO sends them in one call.
            const bool is_padded = more_follows && payload.size() + most_padding_bytes >= max_payload_bytes;
            while (is_padded && payload.push_back(0)) {
            }
            out.send(Slot{peer.route().value()}, payload);
        },
        peers_per_piece);
    out.count_withheld(channels_.take_withheld());
}

void Room::close(DisconnectReason why, Instant now, RoomOutput& out) {
    const auto finish = [&] {
        while (work(now, out)) {
        }
    };
    finish();
    channels_.send_batches(now);
    finish();
    for (const auto& member : members()) {
        disconnect(*member, why, out);
    }
}

bool Room::is_over(Instant now) const {
    return std::ranges::all_of(members(), [&](const auto& member) { return has_left(*member, now); });
}

bool Room::is_only_watched(Instant now) const {
    // An observer may have begun the match just ahead of its host and its players.
    return now - began_at_ > goodbye_patience && std::ranges::all_of(members(), [&](const auto& member) {
               return member->claims.role == Role::observer || has_left(*member, now);
           });
}

Instant Room::next_due() const {
    return std::min({housekeeping_at_, channels_.next_due(), match_.match().next_deadline(),
                     standalone_ ? standalone_->poses().next_tick_at() : Instant::max()});
}

}  // namespace hantei
