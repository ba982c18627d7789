#include "server/core/room.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr Millis housekeeping_interval{100};
constexpr Millis longest_time_counted{2000};
/// A client also says goodbye when it gives up on a session in order to open another.
constexpr Millis goodbye_patience{2000};
constexpr std::uint32_t notices_per_second = 10;

bool any_overlap(const OwnedEntities& entities, const EntityRange& range) {
    return std::any_of(entities.begin(), entities.end(),
                       [&](const EntityRange& own) { return own.overlaps(range); });
}

bool share_bodies(const TokenClaims& a, const TokenClaims& b) {
    const auto is_bs = [&](const EntityRange& range) {
        return any_overlap(b.entities, range) || range.overlaps(b.shared);
    };
    return std::any_of(a.entities.begin(), a.entities.end(), is_bs) || any_overlap(b.entities, a.shared) ||
           (a.shared != b.shared && a.shared.overlaps(b.shared));
}

/// Whether the member counts toward `max_players`, and is not the grant's own player.
bool is_other_guest(const Room::Member& member, const TokenClaims& claims) {
    return member.claims.role != Role::host && member.claims.player != claims.player;
}

/// Whether the order speaks for a player, which only a sidecar's host may.
bool is_for_a_player(const MatchCommand& order) {
    const auto* submit = std::get_if<Submit>(&order);
    return submit != nullptr ? submit->player != PlayerId::host : !std::holds_alternative<SetHealth>(order);
}

}  // namespace

const char* name(Misuse misuse) {
    return misuse == Misuse::not_allowed ? "not_allowed" : "not_welcomed";
}

Room::Room(const TokenClaims& first, std::shared_ptr<const Game> game, Random& random, Instant now,
           VerdictSink witness, std::unique_ptr<Recorder> recorder, AttackTimes& times)
    : id_(first.match),
      deployment_(first.deployment),
      game_(std::move(game)),
      witness_(std::move(witness)),
      recorder_(std::move(recorder)),
      times_(times),
      began_at_(now),
      match_(*game_, [this](const Verdict& verdict) { on_verdict(verdict); }),
      channels_{*game_, deployment_, random.split(), random.split()},
      now_(now),
      housekeeping_at_(now + housekeeping_interval) {
    if (recorder_) match_.observe(*recorder_);
    if (deployment_ == Deployment::standalone)
        jitter_buffer_ = std::make_unique<PoseJitterBuffer>(*game_, match_.damage_layer(), now);
}

DisconnectReason Room::check(const TokenClaims& claims) const {
    if (claims.game != game_->hash) return DisconnectReason::wrong_game;
    if (claims.deployment != deployment_) return DisconnectReason::wrong_deployment;
    if (claims.rig >= game_->rigs.size()) return DisconnectReason::bad_grant;
    std::size_t others = 0;
    for (const auto& member : members_) {
        if (!member->slot || !is_other_guest(*member, claims)) continue;
        if (share_bodies(claims, member->claims)) return DisconnectReason::entities_taken;
        ++others;
    }
    return claims.role != Role::host && others >= game_->rules.max_players ? DisconnectReason::match_full
                                                                           : DisconnectReason::none;
}

void Room::make_room_for(const TokenClaims& claims) {
    std::size_t others = 0;
    Member* longest_gone = nullptr;
    for (std::size_t i = members_.size(); i-- > 0;) {
        Member& member = *members_[i];
        if (!is_other_guest(member, claims)) continue;
        if (!member.slot && share_bodies(claims, member.claims)) {
            retire(member);
            continue;
        }
        ++others;
        if (!member.slot && (longest_gone == nullptr || member.heard_at < longest_gone->heard_at))
            longest_gone = &member;
    }
    if (claims.role != Role::host && others >= game_->rules.max_players && longest_gone != nullptr)
        retire(*longest_gone);
}

Result<Room::Member*, DisconnectReason> Room::admit(const TokenClaims& claims, Slot slot, Instant now,
                                                    const Outlet& outlet) {
    now_ = now;
    if (const DisconnectReason farewell = check(claims); farewell != DisconnectReason::none) return farewell;
    make_room_for(claims);
    Member* member = find(claims.player);
    if (member != nullptr) hang_up(*member, DisconnectReason::superseded, outlet);
    if (member != nullptr && member->claims.role != claims.role) {
        retire(*member);
        member = nullptr;
    }
    if (member == nullptr) {
        PeerState& seat = channels_.add(claims.role, claims.player, claims.entities);
        member = members_.emplace_back(std::make_unique<Member>(Member{claims, &seat})).get();
        member->notices = {notices_per_second, notices_per_second};
    }

    const bool stays_steward = is_steward(*member) && member->claims.shared == claims.shared;
    const TokenClaims before = std::exchange(member->claims, claims);
    member->slot = slot;
    member->heard_at = now;
    member->said_goodbye = false;
    PeerState& seat = *member->seat;
    seat.line = index_of(slot);
    seat.terms.rewind = claims.rewind;
    if (jitter_buffer_) seat.terms.pose_delay = owner_pose_delay(game_->rules.time);
    if (claims.role == Role::player) set_steward(*member, stays_steward);
    if (before != claims) remove_orphans();
    return member;
}

void Room::release(Member& member) {
    member.slot.reset();
    member.seat->reachable = false;
}

void Room::hang_up(Member& member, DisconnectReason why, const Outlet& outlet) {
    const auto slot = member.slot;
    release(member);
    if (slot) outlet.hang_up(*slot, member.claims.player, why);
}

void Room::retire(Member& member) {
    const PlayerId player = member.claims.player;
    if (member.claims.role == Role::player) match_.apply(now_, Leave{player});
    std::erase_if(members_, [&](const auto& other) { return other.get() == &member; });
    channels_.remove(player);
    remove_orphans();
}

std::optional<Misuse> Room::receive(Member& member, const Message& message, Bytes payload, Instant now,
                                    const Outlet& outlet) {
    now_ = now;
    member.heard_at = now;
    std::optional<Misuse> misuse = Misuse::not_allowed;
    if (const auto* packet = std::get_if<ClientPacket>(&message)) {
        misuse = take(member, *packet, outlet);
    } else if (!member.seat->reachable) {
        misuse = Misuse::not_welcomed;
    } else if (const auto* piece = std::get_if<HostPacket>(&message);
               piece != nullptr && member.claims.role == Role::host) {
        misuse = take(member, *piece, payload, outlet);
    } else if (const auto* poses = std::get_if<OwnerPoses>(&message);
               poses != nullptr && jitter_buffer_ && member.claims.role == Role::player) {
        misuse = take(member, *poses);
    }
    flush(outlet);
    return misuse;
}

std::optional<Misuse> Room::take(Member& member, const ClientPacket& packet, const Outlet& outlet) {
    PeerState& seat = *member.seat;
    if (packet.hello) {
        if (const DisconnectReason farewell = channels_.check(*packet.hello);
            farewell != DisconnectReason::none) {
            hang_up(member, farewell, outlet);
            return std::nullopt;
        }
        seat.reachable = true;
    }
    if (!seat.reachable) return Misuse::not_welcomed;
    if (seat.role != Role::player && !packet.attacks.empty()) return Misuse::not_allowed;

    const ChannelId before = seat.id;
    const bool is_in_conversation = channels_.receive(seat, packet, now_, [&](const MatchCommand& order) {
        obey(order);
        return true;
    });
    if (seat.role == Role::host && seat.id != before) on_new_host(seat);
    return is_in_conversation ? std::nullopt : std::optional(Misuse::not_welcomed);
}

void Room::obey(const MatchCommand& order) {
    const auto* submit = std::get_if<Submit>(&order);
    if (submit != nullptr && submit->player != PlayerId::host && submit->attack.steers == 0 &&
        submit->attack.epoch == match_.epoch()) {
        const TickRate& rate = game_->rules.time.tick_rate;
        const Duration rewind = submit->arrival.value_or(match_.clock().now(now_)) - submit->attack.view.time;
        // A client's own numbers must not swamp the sums.
        times_.rewind.add(rate.nanos(std::clamp(rewind, Duration{}, rate.duration(longest_time_counted))));
        times_.round_trip.add(std::min<Nanos>(submit->rtt, longest_time_counted));
    }
    match_.apply(now_, order);
}

void Room::on_new_host(PeerState& seat) {
    host_stream_.reset();
    seat.stream = {};
    if (deployment_ != Deployment::sidecar) return;
    for (const PlayerId player : match_.players()) {
        match_.apply(now_, Leave{player});
    }
}

std::optional<Misuse> Room::take(Member& member, const HostPacket& packet, Bytes payload,
                                 const Outlet& outlet) {
    PeerState& seat = *member.seat;
    if (packet.seat != seat.id) return Misuse::not_welcomed;
    const bool in_order = host_stream_.receive(packet.sequence, payload) == StreamReceiver::Arrival::in_order;
    bool is_allowed = true;
    if (in_order) {
        is_allowed = apply(packet, outlet);
        for (Bytes held = host_stream_.take_next(); !held.empty(); held = host_stream_.take_next()) {
            Message message;
            if (!decode_message(held, *game_, message))
                is_allowed &= apply(std::get<HostPacket>(message), outlet);
        }
    }
    seat.stream = host_stream_.ack();
    channels_.hasten(seat, in_order ? now_ + max_stream_ack_delay : now_);
    return is_allowed ? std::nullopt : std::optional(Misuse::not_allowed);
}

bool Room::apply(const HostPacket& packet, const Outlet& outlet) {
    bool is_allowed = true;
    for (const MatchCommand& order : packet.orders) {
        if (deployment_ == Deployment::sidecar || !is_for_a_player(order)) {
            obey(order);
        } else {
            is_allowed = false;
        }
    }
    if (packet.samples) apply(now_, *packet.samples, outlet);
    return is_allowed;
}

void Room::apply(Instant at, const Samples& samples, const Outlet& outlet) {
    if (!match_.apply(at, samples)) return;
    channels_.release_batch(now_);
    if (samples.tick.number % game_->rules.time.snapshot_interval() != 0) return;

    // Players get their samples from their host, if they have one.
    const auto draws_from_here = [&](const auto& member) {
        return member->seat->reachable && (jitter_buffer_ || member->claims.role == Role::observer);
    };
    if (std::none_of(members_.begin(), members_.end(), draws_from_here)) return;
    for_each_part(match_.history(), samples.epoch, samples.tick, [&](const Samples& part) {
        const Payload payload = encode(part);
        for (const auto& member : members_) {
            if (draws_from_here(member)) outlet.send(Slot{member->seat->line}, payload);
        }
    });
}

void Room::on_verdict(const Verdict& verdict) {
    // In a sidecar the numbers of the host's players mean nothing here.
    Member* member = find(deployment_ == Deployment::sidecar ? PlayerId::host : verdict.head.player);
    if (member != nullptr) member->tally.add(verdict.head);
    witness_(verdict);
    channels_.post(verdict, now_);
}

void Room::update(Instant now, const Outlet& outlet) {
    now_ = now;
    if (jitter_buffer_)
        jitter_buffer_->advance(now, [&](Instant at, const Samples& samples) { apply(at, samples, outlet); });
    match_.wait(now);
    if (now >= housekeeping_at_) keep_house();
    flush(outlet);
}

void Room::keep_house() {
    housekeeping_at_ = now_ + housekeeping_interval;
    for (std::size_t i = members_.size(); i-- > 0;) {
        Member& member = *members_[i];
        if (!member.slot && now_ - member.heard_at > game_->rules.time.reconnect) retire(member);
    }
    if (jitter_buffer_) pass_on_shared_bodies();
    if (recorder_) recorder_->flush_if_due(now_);
}

void Room::flush(const Outlet& outlet) {
    while (const PeerState* seat = channels_.take_fallen_behind()) {
        hang_up(*find(seat->player()), DisconnectReason::fell_behind, outlet);
    }
    channels_.flush(now_, {match_.epoch(), match_.clock().stamp(now_)},
                    [&](const PeerState& seat, Payload& payload, bool is_followed) {
                        // Datagrams of one size cross the kernel as one, and a full one has little left to
                        // pad.
                        while (is_followed && payload.push_back(0)) {
                        }
                        outlet.send(Slot{seat.line}, payload);
                    });
}

void Room::close(DisconnectReason why, Instant now, const Outlet& outlet) {
    now_ = now;
    channels_.release_all(now);
    flush(outlet);
    for (const auto& member : members_) {
        hang_up(*member, why, outlet);
    }
}

bool Room::is_over(Instant now) const {
    return std::all_of(members_.begin(), members_.end(), [&](const auto& member) {
        return member->said_goodbye && now - member->heard_at > goodbye_patience;
    });
}

Instant Room::next_due() const {
    return std::min({housekeeping_at_, channels_.next_due(), match_.next_deadline(),
                     jitter_buffer_ ? jitter_buffer_->next_tick_at() : Instant::max()});
}

Room::Member* Room::find(PlayerId player) {
    const auto member = std::find_if(members_.begin(), members_.end(),
                                     [&](const auto& m) { return m->claims.player == player; });
    return member == members_.end() ? nullptr : member->get();
}

}  // namespace hantei
