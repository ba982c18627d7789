// A host's players, in a sidecar or embedded match: those that run Hantei's client, whose packets it carries,
// and those that do not, whose attacks it dates.

#include "shared/host/host.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

constexpr Failure no_such_player{Code::not_found, "the host has not added this player"};
constexpr Failure no_tick_yet{Code::not_ready, "no tick has been closed in this epoch"};

}  // namespace

Failure Host::check_can_relay() const {
    const auto& welcome = channel_.welcome();
    if (welcome && welcome->deployment != Deployment::sidecar) {
        return {Code::not_allowed, "players go through the host only in a sidecar or embedded match"};
    }
    return {};
}

Failure Host::add_player(PlayerId player, const OwnedEntities& entities) {
    if (player == PlayerId::host) return {Code::invalid_argument, "players are numbered from 1"};
    if (const Failure failure = check_can_relay()) return failure;
    // Before the first connection the players are only noted: the welcome sends them all.
    const Failure failure = check_can_order();
    if (failure.code == Code::full) return failure;

    PeerState* seat = channels_.find(player);
    if (seat == nullptr) {
        if (channels_.seats().size() == game_.rules.max_players)
            return {Code::full, "the match is at the game's max_players"};
        seat = &channels_.add(Role::player, player, entities);
        seat->reachable = static_cast<bool>(settings_.send_to_player);
    }
    seat->terms.entities = entities;
    seat->attack_rate = attack_rate_for(entities, game_.rules);
    if (!failure) order(seat->terms);
    return {};
}

Failure Host::remove_player(PlayerId player) {
    if (channels_.find(player) == nullptr) return no_such_player;
    const Failure failure = check_can_order();
    if (failure.code == Code::full) return failure;
    if (!failure) order(Leave{player});
    channels_.remove(player);
    return {};
}

Failure Host::relay(PlayerId player, Bytes bytes, Instant now) {
    if (const Failure failure = check_can_relay()) return failure;
    if (!settings_.send_to_player) return {Code::not_allowed, "the host was made without send_to_player"};
    PeerState* seat = channels_.find(player);
    if (seat == nullptr) return no_such_player;
    const Payload payload = copy_payload(bytes);
    Message message;
    const bool is_valid = bytes.size() <= max_payload_bytes && !decode_message(payload, game_, message);
    const auto* packet = is_valid ? std::get_if<ClientPacket>(&message) : nullptr;
    if (packet == nullptr) return {Code::bad_data, "this is not a packet that a client of this game made"};

    now_ = std::max(now_, now);
    if (const DisconnectReason farewell =
            packet->hello ? channels_.check(*packet->hello) : DisconnectReason::none;
        farewell != DisconnectReason::none) {
        settings_.send_to_player(player, encode(farewell));
        return {Code::bad_data, "the player's client has another game or protocol"};
    }
    bool has_attacks = false;
    channels_.receive(*seat, *packet, now_, [&](const MatchCommand& given) {
        if (check_can_order()) return false;
        MatchCommand dated = given;
        if (auto* submit = std::get_if<Submit>(&dated)) {
            submit->arrival = clock_.now(now_);
            has_attacks = true;
        }
        order(dated);
        return true;
    });
    if (has_attacks) stream_.flush(now_);
    answer_players();
    return {};
}

Commitment Host::date(const Relay& relay) {
    const TimeRules& rules = game_.rules.time;
    const TickRate rate = rules.tick_rate;
    const MatchTime arrival = clock_.now(now_);
    if (relay.player == PlayerId::host) {
        const MatchTime fire = relay.fire.value_or(MatchTime::at(clock_.newest().value_or(Tick{})));
        return {epoch_, fire, relay.view.value_or(fire - rate.duration(relay.delay.value_or(Nanos{0})))};
    }
    // A time that the host works out moves with the round trip. It must not fall below the last one, or the
    // player would be refused for an order that it never broke.
    Floor& last = record_of(relay.player).dated;
    const MatchTime fire = relay.fire.value_or(std::max(last.fire, arrival - rate.duration(relay.rtt / 2)));
    const Nanos delay = relay.delay.value_or(rules.interpolation + relay.rtt / 2);
    const MatchTime view = relay.view.value_or(std::max(last.view, fire - rate.duration(delay)));
    last = {std::min(fire, arrival), std::min(view, arrival)};
    return {epoch_, fire, view};
}

View Host::view_at(MatchTime time) const {
    if (auto view = history_.snapshot_view(time)) return *view;
    if (auto view = history_.closest_view(time)) return *view;
    // The match will wait for these ticks, or refuse the attack by name.
    return {time, {.back = 0, .ahead = 1}, {}};
}

Result<AttackNumber, Failure> Host::attack(const Intent& intent, const Relay& relay, Instant now) {
    PeerState* seat = channels_.find(relay.player);
    if (relay.player != PlayerId::host) {
        if (const Failure failure = check_can_relay()) return failure;
        if (seat == nullptr) return no_such_player;
        if (seat->id != ChannelId::none)
            return Failure{Code::not_allowed, "this player's own client numbers its attacks"};
    }
    if (const Failure failure = check_can_order()) return failure;
    if (!clock_.newest()) return no_tick_yet;
    AttackNumber& next = seat != nullptr ? seat->terms.next_attack : next_own_attack_;
    if (relay.steers >= next) return Failure{Code::not_found, "no swing with this number has been made"};

    now_ = std::max(now_, now);
    const Commitment times = date(relay);
    const View view = relay.steers == 0 ? view_at(times.view) : View{times.view, {.absent = true}, {}};
    const Attack attack{next++,      relay.steers, intent.attacker, intent.weapon, epoch_,
                        times.clock, view,         intent.aim,      relay.pellets, intent.claim};
    order(Submit{relay.player, attack, clock_.now(now_), relay.rtt});
    stream_.flush(now_);
    answer_players();
    return attack.number;
}

Failure Host::commit(const Relay& relay, Instant now) {
    if (const Failure failure = check_can_relay()) return failure;
    if (channels_.find(relay.player) == nullptr) return no_such_player;
    if (const Failure failure = check_can_order()) return failure;
    if (!clock_.newest()) return no_tick_yet;
    now_ = std::max(now_, now);
    order(Commit{relay.player, date(relay)});
    return {};
}

}  // namespace hantei
