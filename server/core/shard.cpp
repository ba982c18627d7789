#include "server/core/shard.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr Millis session_interval{25};
/// A farewell is the session's last payload, so nothing can resend it.
constexpr int farewell_copies = 3;

/// Twice what an honest client of this role can need, with its resends.
std::uint32_t packets_per_second(const TokenClaims& claims, const Game& game) {
    const TimeRules& time = game.rules.time;
    const auto parts = static_cast<std::int64_t>(max_parts_per_tick(game));
    std::int64_t packets = time.packet_hz;
    if (claims.role == Role::host) {
        packets += time.tick_rate.hz * (parts + 2 * game.rules.max_players);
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

void ShardCounts::add(const VerdictHead& verdict) {
    verdicts.add(verdict);
    const auto reason = static_cast<std::size_t>(verdict.reason);
    if (verdict.is_final()) ++endings[static_cast<std::size_t>(verdict.outcome)][reason];
    if (verdict.number == 0) ++poses_refused[reason];
}

/// One call's time and way out, in the forms that the sessions and the rooms take.
class Shard::Call {
public:
    Call(Shard& shard, Instant at, Send send) : now(at), shard_(shard), send_(send) {}

    /// As `Send`.
    void operator()(const Address& to, Bytes datagram) const {
        ++shard_.counts_.datagrams_out;
        send_(to, datagram);
    }
    /// As `Room::Outlet::send`.
    void operator()(Slot slot, Bytes payload) const {
        shard_.sessions_.send_payload(slot, payload, now, *this);
    }
    /// As `Room::Outlet::hang_up`.
    void operator()(Slot slot, PlayerId player, DisconnectReason why) const {
        const Line line = std::exchange(shard_.lines_[index_of(slot)], {});
        shard_.notify({ShardEvent::Kind::left, shard_.rooms_[line.place]->id(), player, why, nullptr,
                       &line.member->tally});
        say_farewell(slot, why);
    }

    void say_farewell(Slot slot, DisconnectReason why) const {
        const Payload payload = encode(why);
        for (int copy = 0; copy < farewell_copies; ++copy) {
            (*this)(slot, payload);
        }
        shard_.sessions_.disconnect(slot, *this);
    }
    [[nodiscard]] Room::Outlet outlet() const { return {*this, *this}; }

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
      sessions_(std::move(sessions)),
      games_(std::move(games)),
      random_(random),
      observer_(std::move(observer)),
      lines_(settings.sessions.max_sessions) {}

void Shard::receive(const Address& from, Bytes datagram, Instant now, std::uint64_t unix_s, Send send) {
    ++counts_.datagrams_in;
    const Call call(*this, now, send);
    const Received received = sessions_.receive(from, datagram, now, unix_s, call);
    switch (received.kind) {
        case Received::Kind::connected: return on_connected(received.slot, call);
        case Received::Kind::disconnected: return on_disconnected(received.slot, true);
        case Received::Kind::payload: return on_payload(received.slot, received.payload, call);
        case Received::Kind::nothing:
        case Received::Kind::dropped: return;
    }
}

void Shard::on_connected(Slot slot, const Call& call) {
    const auto claims = decode_claims(sessions_.user_data(slot));
    const DisconnectReason farewell = claims ? admit(*claims, slot, call) : DisconnectReason::bad_grant;
    const TokenClaims known = claims.value_or(TokenClaims{});
    notify({farewell == DisconnectReason::none ? ShardEvent::Kind::joined : ShardEvent::Kind::turned_away,
            known.match, known.player, farewell});
    if (farewell == DisconnectReason::none) return;
    ++counts_.turned_away[static_cast<std::size_t>(farewell)];
    call.say_farewell(slot, farewell);
}

DisconnectReason Shard::admit(const TokenClaims& claims, Slot slot, const Call& call) {
    const auto place = find_or_begin(claims, call);
    if (!place) return place.error();
    Room& room = *rooms_[*place];
    const auto member = room.admit(claims, slot, call.now, call.outlet());
    reschedule(*place);
    if (!member) return member.error();
    lines_[index_of(slot)] = {*place, *member};
    const std::uint32_t rate = packets_per_second(claims, room.game());
    sessions_.limit_rate(slot, rate, rate);
    return DisconnectReason::none;
}

std::optional<std::size_t> Shard::place_of(MatchId match) const {
    return place_where([&](const Room& room) { return room.id() == match; });
}

bool Shard::is_full(Instant now) const {
    return match_count() >= max_matches_ && !place_where([&](const Room& room) { return room.is_over(now); });
}

std::optional<std::size_t> Shard::place_where(FunctionRef<bool(const Room&)> holds) const {
    const auto room =
        std::find_if(rooms_.begin(), rooms_.end(), [&](const auto& r) { return r && holds(*r); });
    return room == rooms_.end() ? std::nullopt : std::optional<std::size_t>(room - rooms_.begin());
}

Result<std::size_t, DisconnectReason> Shard::find_or_begin(const TokenClaims& claims, const Call& call) {
    if (const auto place = place_of(claims.match)) return *place;
    if (is_draining_) return DisconnectReason::server_stopping;
    const auto game =
        std::find_if(games_.begin(), games_.end(), [&](const auto& g) { return g->hash == claims.game; });
    if (game == games_.end()) return DisconnectReason::unknown_game;
    if (match_count() >= max_matches_) {
        const auto over = place_where([&](const Room& room) { return room.is_over(call.now); });
        if (!over) return DisconnectReason::server_full;
        end(*over, DisconnectReason::none, call);
    }

    const auto place =
        static_cast<std::size_t>(std::find(rooms_.begin(), rooms_.end(), nullptr) - rooms_.begin());
    rooms_.resize(std::max(rooms_.size(), place + 1));
    rooms_due_.resize(rooms_.size(), Instant::max());
    const auto witness = [this, match = claims.match](const Verdict& verdict) {
        counts_.add(verdict.head);
        if (verdict.head.disputed)
            notify(
                {ShardEvent::Kind::disputed, match, verdict.head.player, DisconnectReason::none, &verdict});
    };
    rooms_[place] =
        std::make_unique<Room>(claims, *game, random_, call.now, witness,
                               record_ ? record_(claims.match, **game) : nullptr, counts_.attack_times);
    ++counts_.matches_begun;
    notify({ShardEvent::Kind::match_began, claims.match});
    return place;
}

void Shard::reschedule(std::size_t place) {
    rooms_due_[place] = rooms_[place]->next_due();
    next_due_ = std::min(next_due_, rooms_due_[place]);
}

void Shard::end(std::size_t place, DisconnectReason why, const Call& call) {
    rooms_[place]->close(why, call.now, call.outlet());
    notify({ShardEvent::Kind::match_ended, rooms_[place]->id()});
    rooms_[place].reset();
    rooms_due_[place] = Instant::max();
    ++counts_.matches_ended;
}

void Shard::on_disconnected(Slot slot, bool said_goodbye) {
    const Line line = std::exchange(lines_[index_of(slot)], {});
    Room::release(*line.member);
    line.member->said_goodbye = said_goodbye;
    notify({ShardEvent::Kind::left, rooms_[line.place]->id(), line.member->claims.player,
            DisconnectReason::none, nullptr, &line.member->tally});
}

void Shard::on_payload(Slot slot, Bytes payload, const Call& call) {
    const Line line = lines_[index_of(slot)];
    Room& room = *rooms_[line.place];
    Message message;
    if (const auto malformed = decode_message(payload, room.game(), message)) {
        ++counts_.malformed[static_cast<std::size_t>(*malformed)];
        return;
    }
    if (const auto misuse = room.receive(*line.member, message, payload, call.now, call.outlet())) {
        ++counts_.misuse[static_cast<std::size_t>(*misuse)];
    }
    reschedule(line.place);
}

Instant Shard::update(Instant now, std::uint64_t unix_s, Send send) {
    if (now < next_due_) return next_due_;
    const Call call(*this, now, send);
    if (now >= sessions_due_) {
        sessions_due_ = now + session_interval;
        sessions_.update(now, unix_s, call, [this](Slot slot) { on_disconnected(slot, false); });
    }
    Instant earliest = sessions_due_;
    for (std::size_t place = 0; place < rooms_due_.size(); ++place) {
        if (now >= rooms_due_[place]) {
            Room& room = *rooms_[place];
            room.update(now, call.outlet());
            rooms_due_[place] = room.next_due();
            if (room.is_abandoned() || (is_draining_ && room.is_over(now)))
                end(place, DisconnectReason::none, call);
        }
        earliest = std::min(earliest, rooms_due_[place]);
    }
    return next_due_ = earliest;
}

void Shard::shut_down(Instant now, Send send) {
    const Call call(*this, now, send);
    for (std::size_t place = 0; place < rooms_.size(); ++place) {
        if (rooms_[place]) end(place, DisconnectReason::server_stopping, call);
    }
}

bool Shard::end_match(MatchId match, Instant now, Send send) {
    const auto place = place_of(match);
    if (place) end(*place, DisconnectReason::match_ended, Call(*this, now, send));
    return place.has_value();
}

const Room* Shard::find(MatchId match) const {
    const auto place = place_of(match);
    return place ? rooms_[*place].get() : nullptr;
}

void Shard::for_each_room(FunctionRef<void(const Room&)> visit) const {
    for (const auto& room : rooms_) {
        if (room) visit(*room);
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
}

void Shard::notify(const ShardEvent& event) const {
    if (observer_) observer_(event);
}

}  // namespace hantei
