#include "shared/host/remote_match.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_awaited = 8192;
constexpr Failure too_much_waiting{Failure::Code::full, "too much is waiting for the server"};

}  // namespace

RemoteMatch::RemoteMatch(const Game& game, ClientChannel& server, PeerChannels& players,
                         const EventQueue& events)
    : game_(game),
      server_(server),
      players_(players),
      events_(events),
      history_(game.rigs, history_shape(game.rules)),
      damage_(game, history_),
      loadouts_(game, history_),
      stream_(game, server) {
    awaited_.reserve(max_awaited);
    unsent_overrides_.reserve(max_overrides_per_packet);
    players.serve(history_, damage_);
}

CallResult RemoteMatch::can_submit() const {
    if (server_.id() == ChannelId::none)
        return Failure{Failure::Code::not_ready, "the host has not connected yet"};
    if (!stream_.has_room_for_command() || awaited_.size() == max_awaited) return too_much_waiting;
    return {};
}

CallResult RemoteMatch::can_change_roster() const {
    return stream_.has_room_for_roster_change() ? CallResult{} : can_submit();
}

void RemoteMatch::submit(const MatchCommand& command, Instant /*now*/) {
    stream_.add(command);
    if (const auto* set = std::get_if<SetWeapon>(&command)) {
        loadouts_.set(*set, MatchTime::at(history_.newest_tick()));
        loadouts_.forget_past();
    }
    const auto* submit = std::get_if<Submit>(&command);
    if (submit != nullptr && std::holds_alternative<Attack>(submit->action))
        awaited_.push_back(head_of(submit->player(), submit->attack()));
}

void RemoteMatch::close_tick(const Samples& tick, const Props& props, Instant now) {
    if (tick.tick <= history_.newest_tick()) {
        history_.clear();
        damage_.clear();
    }
    history_.follow_props(tick.props.generation);
    for_each_new_batch(props, history_, [&](const PropChanges& changes) { history_.store(changes); });
    // The match tells a new body from an old one with the same id by closing a tick that has neither.
    const auto is_back = [&, before = history_.newest_tick()](const PoseHead& head) {
        return history_.presence(before, head.entity) == Presence::absent && history_.contains(head.entity);
    };
    if (std::ranges::any_of(tick.poses.heads, is_back)) stream_.keep_next_tick_in_order();
    // The pose source has made the same checks, so none of these fails.
    tick.poses.for_each(game_.rigs, [&](const PoseView& pose) { (void)history_.store(tick.tick, pose); });
    history_.close(tick.tick);
    history_.set_prop_serial(tick.tick, tick.props.serial);
    damage_.on_tick_closed(tick.tick);
    // Without a server the game goes on, and attacks on the ticks that the server missed are refused.
    if (send_overrides() && send_loadouts() && stream_.add(props) && stream_.has_room_for_tick())
        stream_.add(tick);
    stream_.flush(now);
    players_.post(tick.epoch, tick.tick, tick.pace, now);
    players_.send_with_tick(now);
}

CallResult RemoteMatch::can_pass_on_override() const {
    if (unsent_overrides_.size() < players_.relevance().overrides().size() + max_awaited) return {};
    return too_much_waiting;
}

void RemoteMatch::pass_on(const RelevanceOverride& given) {
    // A new channel is sent all that are set by then.
    if (server_.id() == ChannelId::none) return;
    std::erase_if(unsent_overrides_, [&](const RelevanceOverride& earlier) {
        return earlier.player == given.player && earlier.entity == given.entity;
    });
    unsent_overrides_.push_back(given);
    if (unsent_overrides_.size() >= max_overrides_per_packet) (void)send_overrides();
}

bool RemoteMatch::send_overrides() {
    if (unsent_overrides_.empty()) return true;
    // A sidecar's players get their snapshots from this host, and its server's observers are told of
    // everything.
    if (server_.welcome().value().deployment == Deployment::hosted && !stream_.add(unsent_overrides_))
        return false;
    unsent_overrides_.clear();
    return true;
}

bool RemoteMatch::send_loadouts() {
    if (!unsent_loadouts_) return true;
    for (const auto& [entity, weapon, rounds, bounds] : loadouts_.all()) {
        if (std::pair(entity, weapon) < *unsent_loadouts_) continue;
        unsent_loadouts_ = {entity, weapon};
        if (!stream_.has_room_for_tick()) return false;
        stream_.add(SetWeapon{entity, weapon, bounds});
        stream_.add(SetWeapon{entity, weapon, SetAmmo{rounds}});
    }
    unsent_loadouts_.reset();
    return true;
}

void RemoteMatch::update(Instant now, bool is_paused) {
    server_.update(now);
    if (server_.is_packet_due(now)) {
        ClientPacket packet;
        server_.send(packet, now);
    }
    // While the game is paused no tick comes to carry the commands.
    is_paused ? stream_.flush(now) : stream_.resend(now);
}

std::optional<Epoch> RemoteMatch::receive(const Address& from, Bytes datagram, Instant now) {
    const auto input = server_.receive_datagram(from, datagram, now);
    const auto* reply = std::get_if<ClientChannel::Reply>(&input);
    if (reply == nullptr) return std::nullopt;
    if (reply->is_new_channel) {
        stream_.restart();
        // A match that has had no tick remembers no health, bounds or ammunition.
        if (reply->packet->epoch == Epoch::none) damage_.clear();
        if (reply->packet->epoch == Epoch::none || unsent_loadouts_) unsent_loadouts_.emplace();
        abandoned_ = awaited_.size();
        const auto overrides = players_.relevance().overrides();
        unsent_overrides_.assign(overrides.begin(), overrides.end());
        for (const auto& player : players_.peers()) {
            stream_.add(player->terms());
        }
    }
    stream_.acknowledge(reply->packet->stream, now);
    const Epoch epoch = reply->packet->epoch;
    return reply->is_new_channel && epoch != Epoch::none ? std::optional(epoch) : std::nullopt;
}

void RemoteMatch::publish(Instant now, FunctionRef<void(const Verdict&)> visit) {
    const auto pass_on = [&](const Verdict& verdict) {
        visit(verdict);
        players_.post(verdict, now);
    };
    // What the queue has no room for waits until the game has polled, and so do the server's verdicts.
    auto reported = awaited_.begin();
    for (; abandoned_ > 0 && events_.has_room(); --abandoned_) {
        pass_on(unanswered(*reported++));
    }
    awaited_.erase(awaited_.begin(), reported);

    VerdictInbox& inbox = server_.verdicts();
    for (const Notice* notice; (notice = inbox.front()) != nullptr && events_.has_room(); inbox.pop()) {
        damage_.learn(*notice);
        if (std::holds_alternative<HealthChange>(*notice)) players_.post(*notice, now);
        const auto* verdict = std::get_if<Verdict>(notice);
        if (verdict == nullptr) continue;
        const VerdictHead& head = verdict->head;
        if (verdict->launch && head.player != PlayerId::host && !head.is_credited())
            loadouts_.spend_round(head.attacker, head.weapon);
        if (settle(head)) pass_on(*verdict);
    }
}

bool RemoteMatch::settle(const VerdictHead& head) {
    const bool went_through_here = head.player == PlayerId::host || head.is_credited() ||
                                   server_.welcome().value().deployment == Deployment::sidecar;
    if (!went_through_here) return true;
    // An attack that is not awaited has been reported as unanswered, or was an earlier host's, whose numbers
    // this host uses again.
    const auto awaited = std::find_if(awaited_.begin(), awaited_.end(), [&](const VerdictHead& other) {
        return other.player == head.player && other.number == head.number && other.asked == head.asked;
    });
    if (awaited == awaited_.end()) return false;
    if (head.is_final()) awaited_.erase(awaited);
    return true;
}

}  // namespace hantei
