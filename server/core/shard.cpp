#include "server/core/shard.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr Millis session_interval{25};
/// The reason for a disconnect is the session's last payload and cannot be resent, so it is sent this often.
constexpr int reason_copies = 3;
/// A match begins only if this much memory is free besides, which is what running matches' newcomers, the log
/// and the admin port then live on.
constexpr std::size_t spare_bytes = 64 << 20;

/// Twice what an honest client of this role can need, with its resends.
std::uint32_t packets_per_second(const TokenClaims& claims, const Game& game) {
    const TimeRules& time = game.rules.time;
    const auto parts = static_cast<std::int64_t>(max_parts_per_tick(game));
    std::int64_t packets = time.packet_hz;
    if (claims.role == Role::host) {
        packets += time.tick_rate.hz * host_packets_per_tick(game);
    } else if (claims.role == Role::player) {
        packets += 2 * time.tick_rate.hz;
        if (claims.deployment == Deployment::standalone) {
            packets += time.snapshot_hz *
                       (2 + std::min<std::int64_t>(parts, count_of(claims.entities) + claims.shared.count));
        }
    }
    return static_cast<std::uint32_t>(2 * packets);
}

}  // namespace

void ShardCounts::add(const Notice& notice) {
    if (const auto* refusal = std::get_if<PoseRefusal>(&notice)) {
        verdicts.add(*refusal);
        ++poses_refused[static_cast<std::size_t>(refusal->reason)];
    } else if (const VerdictHead& head = std::get<Verdict>(notice).head; head.is_final()) {
        verdicts.add(head);
        ++endings[static_cast<std::size_t>(head.outcome)][static_cast<std::size_t>(head.reason)];
    }
}

/// The time and the output of one call on the shard, in the forms that the sessions and the rooms take.
class Shard::Call final : public RoomOutput {
public:
    Call(Shard& shard, Instant at, Send send) : now(at), shard_(shard), send_(send) {}

    /// Lets the sessions use this as their `Send`.
    void operator()(const Address& to, Bytes datagram) const {
        ++shard_.counts_.datagrams_out;
        send_(to, datagram);
    }
    void send(Slot slot, Bytes payload) override { shard_.sessions_.send_payload(slot, payload, now, *this); }
    void disconnect(Slot slot, const Member& member, DisconnectReason why) override {
        shard_.routes_[index_of(slot)] = {};
        ++shard_.counts_.disconnected[static_cast<std::size_t>(why)];
        shard_.notify(
            {ShardEvent::Kind::left, member.claims.match, member.claims.player, why, nullptr, &member.tally});
        end_session(slot, why);
    }
    void count(MatchId match, const Notice& notice) override {
        shard_.counts_.add(notice);
        if (const auto* verdict = std::get_if<Verdict>(&notice); verdict != nullptr && verdict->head.disputed)
            shard_.notify({ShardEvent::Kind::disputed, match, verdict->head.player, std::nullopt, verdict});
    }
    void count_stopped(StoppedShot shot) override {
        ++shard_.counts_.stopped_shots[static_cast<std::size_t>(shot)];
    }
    void count_skipped(std::uint64_t verdicts) override { shard_.counts_.verdicts_skipped += verdicts; }
    void count_withheld(const WithheldCounts& bodies) override {
        shard_.counts_.withheld.irrelevant += bodies.irrelevant;
        shard_.counts_.withheld.over_budget += bodies.over_budget;
    }
    void end_session(Slot slot, DisconnectReason why) {
        const Payload payload = encode(why);
        for (int copy = 0; copy < reason_copies; ++copy) {
            send(slot, payload);
        }
        shard_.sessions_.disconnect(slot, *this);
    }

    const Instant now;

private:
    Shard& shard_;
    Send send_;
};

Result<std::unique_ptr<Shard>> Shard::create(const ShardSettings& settings, Games games, Random random,
                                             Observer observer) {
    auto sessions = ServerSessions::create(settings.sessions, random);
    if (!sessions) return sessions.error();
    return std::unique_ptr<Shard>(
        new Shard(settings, *std::move(sessions), std::move(games), random, std::move(observer)));
}

Shard::Shard(const ShardSettings& settings, ServerSessions sessions, Games games, Random random,
             Observer observer)
    : max_matches_(settings.max_matches),
      record_(settings.record),
      stopwatch_(settings.stopwatch),
      sessions_(std::move(sessions)),
      games_(std::move(games)),
      random_(random),
      observer_(std::move(observer)),
      routes_(settings.sessions.max_sessions) {}

void Shard::receive(const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s, Send send) {
    ++counts_.datagrams_in;
    Call call(*this, now, send);
    const Received received = sessions_.receive(from, datagram, now, unix_s, call, [this](Slot slot) {
        // These load while the datagram is decrypted.
        const Route& route = routes_[index_of(slot)];
        prefetch(route.member, offsetof(Member, claims) + offsetof(TokenClaims, entities));
        prefetch(route.peer, sizeof(PeerState));
        rooms_[route.place]->prefetch();
    });
    switch (received.kind) {
        case Received::Kind::connected: return on_connected(received.slot, call);
        case Received::Kind::disconnected: return on_disconnected(received.slot, true);
        case Received::Kind::payload: return on_payload(received.slot, received.payload, call);
        case Received::Kind::nothing:
        case Received::Kind::dropped: return;
    }
}

void Shard::on_connected(Slot slot, Call& call) {
    const auto claims = decode_claims(sessions_.user_data(slot));
    const auto admitted = claims ? admit(*claims, slot, call) : DisconnectReason::bad_grant;
    const TokenClaims known = claims.value_or(TokenClaims{});
    if (admitted) return notify({ShardEvent::Kind::joined, known.match, known.player});
    notify({ShardEvent::Kind::turned_away, known.match, known.player, admitted.error()});
    ++counts_.turned_away[static_cast<std::size_t>(admitted.error())];
    call.end_session(slot, admitted.error());
}

Result<void, DisconnectReason> Shard::admit(const TokenClaims& claims, Slot slot, Call& call) try {
    const auto place = find_or_begin(claims, call);
    if (!place) return place.error();
    Room& room = rooms_[*place]->room();
    reschedule(*place);
    const auto member = room.admit(claims, slot, rooms_[*place]->present(call.now), call);
    reschedule(*place);
    if (!member) return member.error();
    routes_[index_of(slot)] = {*place, *member, (*member)->peer, ++sessions_begun_};
    const std::uint32_t rate = packets_per_second(claims, room.game());
    sessions_.limit_rate(slot, rate, rate);
    return {};
} catch (const std::bad_alloc&) {
    return DisconnectReason::out_of_memory;
}

std::optional<std::size_t> Shard::place_of(MatchId match) const {
    return place_where([&](const Room& room) { return room.id() == match; });
}

bool Shard::is_full(Instant now) const {
    return match_count() >= max_matches_ && !place_where([&](const Room& room) { return room.is_over(now); });
}

std::optional<std::size_t> Shard::place_where(FunctionRef<bool(const Room&)> holds) const {
    const auto room =
        std::find_if(rooms_.begin(), rooms_.end(), [&](const auto& r) { return r && holds(r->room()); });
    return room == rooms_.end() ? std::nullopt : std::optional<std::size_t>(room - rooms_.begin());
}

Result<std::size_t, DisconnectReason> Shard::find_or_begin(const TokenClaims& claims, Call& call) {
    if (const auto place = place_of(claims.match)) return *place;
    if (was_ended(claims.match, call.now)) return DisconnectReason::match_ended;
    if (is_draining_) return DisconnectReason::server_stopping;
    const auto game =
        std::find_if(games_.begin(), games_.end(), [&](const auto& g) { return g->hash == claims.game; });
    if (game == games_.end()) return DisconnectReason::unknown_game;
    if (match_count() >= max_matches_) {
        const auto over = place_where([&](const Room& room) { return room.is_over(call.now); });
        if (!over) return DisconnectReason::server_full;
        end(*over, DisconnectReason::match_ended, call);
    }

    const auto place =
        static_cast<std::size_t>(std::find(rooms_.begin(), rooms_.end(), nullptr) - rooms_.begin());
    const auto release = [](void* block) { ::operator delete(block); };
    const std::unique_ptr<void, decltype(release)> spare(::operator new(spare_bytes), release);
    rooms_.resize(std::max(rooms_.size(), place + 1));
    rooms_due_.resize(rooms_.size(), Instant::max());
    behind_.reserve(rooms_.capacity());
    auto runner = std::make_unique<RoomRunner>(claims, *game, random_, call.now, counts_.attack_times);
    // Last, so that a match which finds no memory leaves no recording.
    if (record_) runner->room().record(record_(claims.match, **game));
    rooms_[place] = std::move(runner);
    ++counts_.matches_begun;
    notify({ShardEvent::Kind::match_began, claims.match});
    return place;
}

void Shard::reschedule(std::size_t place) {
    const RoomRunner& runner = *rooms_[place];
    // A room that is behind sees to its own timers in its turns.
    rooms_due_[place] = runner.is_behind() ? Instant::max() : runner.room().next_due();
    next_due_ = std::min(next_due_, rooms_due_[place]);
}

void Shard::end(std::size_t place, DisconnectReason why, Call& call) {
    Room& room = rooms_[place]->room();
    room.close(why, call.now, call);
    notify({ShardEvent::Kind::match_ended, room.id()});
    std::erase(behind_, place);
    rooms_[place].reset();
    rooms_due_[place] = Instant::max();
    ++counts_.matches_ended;
}

void Shard::on_disconnected(Slot slot, bool said_goodbye) {
    const Route route = std::exchange(routes_[index_of(slot)], {});
    Room::release(*route.member);
    route.member->said_goodbye = said_goodbye;
    counts_.timed_out += said_goodbye ? 0 : 1;
    const TokenClaims& claims = route.member->claims;
    notify({said_goodbye ? ShardEvent::Kind::left : ShardEvent::Kind::timed_out, claims.match, claims.player,
            std::nullopt, nullptr, &route.member->tally});
}

void Shard::on_payload(Slot slot, Bytes payload, Call& call) {
    const Route route = routes_[index_of(slot)];
    run(route.place, call, [&](RoomRunner& runner, const RoomRunner::Turn& turn) {
        if (!runner.receive(slot, route.session, payload, turn)) ++counts_.backlog_drops;
    });
}

void Shard::deliver(Slot slot, std::uint64_t session, Bytes payload, Instant at, Call& call) {
    const Route route = routes_[index_of(slot)];
    if (route.session != session) return;
    Room& room = rooms_[route.place]->room();
    Message message;
    UnpackedPoses poses;
    if (const auto decoded = decode_message(payload, room.game(), message, &poses); !decoded) {
        ++counts_.malformed[static_cast<std::size_t>(decoded.error())];
    } else if (const auto taken = room.receive(*route.member, message, payload, at, call); !taken) {
        ++counts_.misuse[static_cast<std::size_t>(taken.error())];
    }
}

void Shard::run(std::size_t place, Call& call,
                FunctionRef<void(RoomRunner&, const RoomRunner::Turn&)> action) {
    const auto to_room = [&](Slot slot, std::uint64_t session, Bytes payload, Instant at) {
        deliver(slot, session, payload, at, call);
    };
    RoomRunner& runner = *rooms_[place];
    try {
        action(runner, {call.now, round_, stopwatch_, to_room, call});
    } catch (const std::bad_alloc&) {
        // The match has taken part of an input, so it cannot go on.
        return end(place, DisconnectReason::out_of_memory, call);
    }
    if (runner.is_behind() && std::ranges::find(behind_, place) == behind_.end()) behind_.push_back(place);
    reschedule(place);
}

void Shard::resume(std::size_t place, Call& call) {
    run(place, call, [](RoomRunner& runner, const RoomRunner::Turn& turn) { runner.resume(turn); });
    if (!rooms_[place]) return;
    const Room& room = rooms_[place]->room();
    if (room.is_abandoned() || (is_draining_ && room.is_only_watched(rooms_[place]->present(call.now))))
        end(place, DisconnectReason::match_ended, call);
}

Instant Shard::update(Instant now, std::uint64_t unix_s, Send send) {
    ++round_;
    Call call(*this, now, send);
    if (now >= next_due_) {
        if (now >= sessions_due_) {
            sessions_due_ = now + session_interval;
            sessions_.update(now, unix_s, call, [this](Slot slot) { on_disconnected(slot, false); });
        }
        Instant earliest = sessions_due_;
        for (std::size_t place = 0; place < rooms_due_.size(); ++place) {
            if (now >= rooms_due_[place]) resume(place, call);
            earliest = std::min(earliest, rooms_due_[place]);
        }
        next_due_ = earliest;
    }
    // One slice, so that what has arrived for the other matches meanwhile is read before the next.
    if (!behind_.empty()) {
        const std::size_t place = behind_.front();
        behind_.erase(behind_.begin());
        ++counts_.slices_deferred;
        std::uint64_t ruled = counts_.verdicts.attacks;
        resume(place, call);
        for (; rooms_[place] && ruled < counts_.verdicts.attacks; ++ruled) {
            counts_.deferred_verdict_latency.add(now - rooms_[place]->last_arrival());
        }
    }
    return behind_.empty() ? next_due_ : now;
}

void Shard::shut_down(Instant now, Send send) {
    Call call(*this, now, send);
    for (std::size_t place = 0; place < rooms_.size(); ++place) {
        if (rooms_[place]) end(place, DisconnectReason::server_stopping, call);
    }
}

bool Shard::end_match(MatchId match, Instant now, Send send) {
    const auto place = place_of(match);
    Call call(*this, now, send);
    if (!place) return false;
    end(*place, DisconnectReason::match_ended, call);
    while (!ended_.empty() && now - ended_.front().second >= ended_match_memory) {
        ended_.pop_front();
    }
    ended_.emplace_back(match, now);
    return true;
}

bool Shard::was_ended(MatchId match, Instant now) const {
    return std::ranges::any_of(ended_, [&](const auto& ended) {
        return ended.first == match && now - ended.second < ended_match_memory;
    });
}

const Room* Shard::find(MatchId match) const {
    const auto place = place_of(match);
    return place ? &rooms_[*place]->room() : nullptr;
}

void Shard::for_each_room(FunctionRef<void(const Room&)> visit) const {
    for (const auto& room : rooms_) {
        if (room) visit(room->room());
    }
}

void Shard::for_each_drop(FunctionRef<void(std::string_view reason, std::uint64_t count)> visit) const {
    for (std::size_t i = 0; i < drop_reason_count; ++i) {
        visit(name(static_cast<Drop>(i)), sessions_.drops()[static_cast<Drop>(i)]);
    }
    for (std::size_t i = 0; i < malformed_count; ++i) {
        visit(name(static_cast<Malformed>(i)), counts_.malformed[i]);
    }
    for (std::size_t i = 0; i < misuse_count; ++i) {
        visit(name(static_cast<Misuse>(i)), counts_.misuse[i]);
    }
    visit("match_overloaded", counts_.backlog_drops);
}

void Shard::notify(const ShardEvent& event) const {
    if (observer_) observer_(event);
}

}  // namespace hantei
