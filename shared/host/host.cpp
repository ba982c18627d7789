#include "shared/host/host.hpp"

#include "shared/formats/game_file/game_file.hpp"
#include "shared/host/embedded_match.hpp"
#include "shared/host/remote_match.hpp"
#include "shared/rig/skeleton.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

constexpr Failure no_such_body{Code::not_found,
                               "no body has this entity in the newest tick or the open one; pose it first"};
constexpr Failure no_such_player{Code::not_found, "the host has not added this player"};

/// Attacks are judged against snapshots. So a dodge or a block that came and went between two of them is
/// shown in the second.
std::uint16_t defence_between_snapshots(const PoseHead& head, Tick tick, const History& history) {
    const std::int64_t interval = history.shape().snapshot_interval;
    if (interval == 1 || tick.number % interval != 0 || tick <= history.newest_tick()) return 0;
    const auto ring = history.ring_of(head.entity);
    const auto flags_at = [&](Tick earlier) -> int {
        if (!ring || history.presence(earlier, *ring) != Presence::present) return 0;
        const PoseHead& sample = history.head(earlier, *ring);
        return sample.life == head.life ? sample.flags & (pose_flags::invulnerable | pose_flags::blocking)
                                        : 0;
    };
    int between = 0;
    for (std::int64_t back = 1; back < interval; ++back) {
        between |= flags_at(tick - back);
    }
    return static_cast<std::uint16_t>(between == 0 ? 0 : between & ~flags_at(tick - interval));
}

}  // namespace

Host::Host(const Game& game, HostSettings settings, std::uint64_t identity, Random seeds)
    : game_(game),
      settings_(std::move(settings)),
      source_(game, static_cast<std::uint32_t>(identity >> 32)),
      players_(game, Deployment::sidecar, seeds, Random(identity)),
      records_(game.rules),
      server_(game, ClientChannel::End::host, events_, identity),
      match_(make_match()),
      tracker_(game, history()) {
    players_.relevance().reserve_overrides();
    if (settings_.send_to_player && !settings_.broadcast) players_.relevance().reserve();
    health_set_.reserve(max_waiting_health(game));
    if (settings_.broadcast) {
        players_.set_broadcast(true);
        players_.reserve_snapshots();
        server_.announce_broadcast();
    }
}

std::unique_ptr<HostMatch> Host::make_match() {
    if (!settings_.embedded) return std::make_unique<RemoteMatch>(game_, server_, players_, events_);
    auto recorder = settings_.record
                        ? std::make_unique<Recorder>(Opening{}, encode_game(game_), settings_.record)
                        : nullptr;
    return std::make_unique<EmbeddedMatch>(game_, players_, events_, std::move(recorder));
}

void Host::receive_datagram(const Address& from, Bytes datagram, Instant now) {
    pass_time(now);
    // The match's players still go by the ticks and epochs of its earlier host.
    if (const auto earlier = match_->receive(from, datagram, steady(now)))
        source_.begin_epoch_after(*earlier);
    publish();
}

void Host::update(Instant now) {
    if (time_.advance(now)) events_.push(EventType::clock_jumped);
    pass_time(now);
    match_->update(now_, !source_.clock().is_running(now_));
    drain();
}

CallResult Host::open_tick(Tick tick, Instant now) {
    pass_time(now);
    return source_.open_tick(tick);
}

CallResult Host::pose(const PoseView& pose) {
    PoseView shown = pose;
    shown.head.flags |= defence_between_snapshots(pose.head, source_.tick(), history());
    const auto newest = pose.head.has_parts_off != 0 ? history().newest_closed() : std::nullopt;
    const auto before = newest ? history().source(*newest, pose.head.entity) : std::nullopt;
    if (!before || before->head.rig != pose.head.rig || !check(pose, game_.rigs)) return source_.add(shown);
    Pose held = Pose::copy_of(shown);
    hold_parts_off(held, *before, game_.rigs[pose.head.rig]);
    return source_.add(held.view());
}

CallResult Host::close_tick() {
    const auto tick = source_.close_tick(now_);
    if (!tick) return tick.error();
    pass_health_to_new_lives(*tick);
    match_->close_tick(*tick, source_.props(), now_);
    if (settings_.broadcast && tick->tick.number % game_.rules.time.snapshot_interval() == 0)
        players_.broadcast(settings_.broadcast);
    drain();
    tracker_.keep_up(MatchTime::at(tick->tick));
    return {};
}

CallResult Host::set_health(EntityId entity, double health, std::uint8_t part) {
    if (!game_.rules.damage.enabled) return no_damage_layer;
    if (const CallResult room = match_->can_submit(); !room) return room;
    const auto posed = source_.pose_of(entity);
    const auto life = newest_life(entity);
    if (!posed && !life) return no_such_body;
    const Rig& rig = game_.rigs[(posed ? *posed : *history().newest_head(entity)).rig];
    if (part != no_index && !(has_part(rig, part) && part_of(rig, part).rules.health))
        return Failure{Code::not_found, "the body's rig gives this part no health"};
    std::erase_if(health_set_,
                  [&](const HealthSet& earlier) { return earlier.entity == entity && earlier.part == part; });
    if (health_set_.size() == health_set_.capacity())
        return Failure{Code::full, "too many healths have been set in this tick"};

    const bool is_present_life = !posed || posed->life == life;
    if (is_present_life) match_->submit(SetHealth{entity, health, false, part}, now_);
    // Spawn code may set the health before it poses the new life. But a kill is never meant for that life.
    if (health > 0 || !is_present_life)
        health_set_.push_back({entity, part, health, is_present_life ? life : std::nullopt});
    return {};
}

CallResult Host::set_weapon(const SetWeapon& command) {
    if (const CallResult room = match_->can_submit(); !room) return room;
    if (!source_.pose_of(command.entity) && !newest_life(command.entity)) return no_such_body;
    match_->submit(command, now_);
    return {};
}

CallResult Host::set_name(std::variant<PlayerId, EntityId> subject, std::string_view text) {
    const auto name = SetName::of(subject, text);
    if (!name) return Failure{Code::invalid_argument, name.error()};
    if (const CallResult room = match_->can_submit(); !room) return room;
    match_->submit(*name, now_);
    return {};
}

std::optional<std::uint16_t> Host::newest_life(EntityId entity) const {
    const auto newest = history().newest_closed();
    const PoseHead* head = newest ? history().head(*newest, entity) : nullptr;
    // A prop can be removed, and its id used again, within one tick.
    const auto was = history().props().find(entity), is = source_.props().find(entity);
    if (was.has_value() != is.has_value() || (was && was->id != is->id)) return std::nullopt;
    return head != nullptr ? std::optional(head->life) : std::nullopt;
}

void Host::pass_health_to_new_lives(const Samples& tick) {
    const bool starts_over = tick.tick <= history().newest_tick();
    std::erase_if(health_set_, [&](const HealthSet& set) {
        const auto head = source_.pose_of(set.entity);
        if (!head || (!starts_over && head->life == set.given_to && newest_life(set.entity))) return true;
        // While the stream to the server is full, the change waits for a later tick.
        if (!match_->can_submit()) return false;
        match_->submit(SetHealth{set.entity, set.health, true, set.part}, now_);
        return true;
    });
}

CallResult Host::add_player(PlayerId player, const OwnedEntities& entities) {
    if (player == PlayerId::host) return Failure{Code::invalid_argument, "players are numbered from 1"};
    if (const CallResult relays = check_relays(); !relays) return relays;
    if (const CallResult room = match_->can_change_roster(); !room && room.error().code == Code::full)
        return room;

    PeerState* peer = players_.find(player);
    if (peer == nullptr) {
        if (players_.peers().size() == game_.rules.max_players)
            return Failure{Code::full, "the match is at the game's max_players"};
        peer = &players_.add(Role::player, player, entities);
        if (settings_.send_to_player) PeerChannels::set_route(*peer, static_cast<std::uint32_t>(player));
    }
    Join terms = peer->terms();
    terms.entities = entities;
    players_.set_terms(*peer, terms);
    return change_roster(terms);
}

CallResult Host::remove_player(PlayerId player) {
    if (players_.find(player) == nullptr) return no_such_player;
    const CallResult changed = change_roster(Leave{player});
    if (!changed) return changed;
    players_.remove(player);
    players_.relevance().forget_overrides(player);
    return {};
}

CallResult Host::set_relevance(const RelevanceOverride& given) {
    if (settings_.broadcast)
        return Failure{Code::not_allowed,
                       "a host that was made with broadcast sends every body to every player"};
    if (const CallResult room = match_->can_pass_on_override(); !room) return room;
    if (!players_.relevance().set(given))
        return Failure{Code::full,
                       "too many overrides are set; set those of bodies that have left to HANTEI_BY_RULES"};
    match_->pass_on(given);
    return {};
}

CallResult Host::change_roster(const MatchCommand& command) {
    // A remote match is sent the whole roster when the host connects.
    if (const CallResult room = match_->can_change_roster(); !room)
        return room.error().code == Code::not_ready ? CallResult{} : room;
    match_->submit(command, now_);
    publish();
    return {};
}

CallResult Host::relay(PlayerId player, Bytes bytes, Instant now) {
    if (!settings_.send_to_player)
        return Failure{Code::not_allowed, "the host was made without send_to_player"};
    const auto peer = relayed_player(player);
    if (!peer) return peer.error();
    const Payload payload = copy_payload(bytes);
    Message message;
    const bool is_valid = bytes.size() <= max_payload_bytes && decode_message(payload, game_, message);
    const auto* packet = is_valid ? std::get_if<ClientPacket>(&message) : nullptr;
    if (packet == nullptr)
        return Failure{Code::bad_data, "this is not a packet that a client of this game made"};

    pass_time(now);
    if (packet->hello) {
        if (const auto compatible = players_.check(**peer, *packet->hello); !compatible) {
            settings_.send_to_player(player, encode(compatible.error()));
            return Failure{Code::bad_data, "the player's client has another game or protocol"};
        }
    }
    bool has_attacks = false;
    for (auto commands = players_.receive(**peer, *packet, now_); commands && check_can_date();) {
        auto command = commands->next();
        if (!command) break;
        if (auto* submit = std::get_if<Submit>(&*command)) {
            submit->arrival = source_.clock().now(now_);
            has_attacks = true;
        }
        // A server does not say whether it records.
        if (!settings_.embedded || settings_.record) players_.note_withheld(**peer, *command);
        match_->submit(*command, now_);
        publish();
    }
    if (has_attacks) match_->flush(now_);
    drain();
    return {};
}

Result<PeerState*, Failure> Host::sender_of(const Relay& relay) {
    const auto peer = relay.player ? relayed_player(*relay.player) : nullptr;
    if (!peer) return peer;
    if (relay.player && (*peer)->channel() != ChannelId::none)
        return Failure{Code::not_allowed, "this player's own client numbers its attacks"};
    if (const CallResult can = check_can_date(); !can) return can.error();
    return peer;
}

void Host::submit(AttackNumber number, const Intent& intent, const Relay& relay, bool is_judged,
                  FunctionRef<PlayerAction(const Attack&)> wrap) {
    const Commitment times = records_.date(relay, source_, now_);
    const View view =
        is_judged ? assumed_view(times.view, history()) : View{times.view, {.absent = true}, {}};
    const Attack attack{number,     intent.attacker, intent.weapon, times.epoch,   times.clock, view,
                        intent.aim, relay.pellets,   intent.claim,  intent.values, intent.tag};
    Submit given{FromHost{relay.credit}, wrap(attack), source_.clock().now(now_)};
    if (relay.player) given.sender = FromPlayer{*relay.player, relay.rtt, true};
    match_->submit(given, now_);
    match_->flush(now_);
    drain();
}

Result<AttackNumber, Failure> Host::attack(const Intent& intent, const Relay& relay, Instant now) {
    const auto peer = sender_of(relay);
    if (!peer) return peer.error();
    const AttackNumber next = relay.player ? (*peer)->terms().next_attack : next_own_attack_;
    if (relay.steers && (*relay.steers & ~credited_bit) >= next)
        return Failure{Code::not_found, "no swing with this number has been made"};

    pass_time(now);
    AttackNumber number = relay.player ? PeerChannels::take_attack_number(**peer) : next_own_attack_++;
    const PlayerId sender = relay.player.value_or(PlayerId::host);
    if (!relay.steers) {
        if (relay.credit != PlayerId::host) number |= credited_bit;
        if (is_steered(game_.weapons[intent.weapon])) records_.add_swing(sender, number);
        submit(number, intent, relay, true, [](const Attack& attack) { return attack; });
        return number;
    }
    // It has taken its number, so later numbers do not depend on how soon the swing's verdict came.
    if (!records_.has_swing(sender, *relay.steers))
        return Failure{Code::not_found, "no swing with this number is live"};
    tracker_.steer(sender, *relay.steers, intent.aim);
    submit(number, {intent.attacker, intent.weapon, intent.aim}, relay, false, [&](const Attack& update) {
        return Steer{*relay.steers, update};
    });
    return number;
}

CallResult Host::charge(EntityId attacker, WeaponIndex weapon, const Relay& relay, Instant now) {
    if (!relay.player)
        return Failure{Code::invalid_argument,
                       "the host's own attack gives its charge_ms, and needs no holding"};
    const auto peer = sender_of(relay);
    if (!peer) return peer.error();
    if (history().newest_head(attacker) == nullptr)
        return Failure{Code::not_found, "no closed tick has a body with this entity"};
    pass_time(now);
    submit(PeerChannels::take_attack_number(**peer), {attacker, weapon}, relay, false,
           [](const Attack& update) { return BeginCharge{update}; });
    return {};
}

CallResult Host::end(const EndAttacks& command, Instant now) {
    if (const CallResult can = check_can_date(); !can) return can;
    pass_time(now);
    match_->submit(command, now_);
    match_->flush(now_);
    drain();
    return {};
}

CallResult Host::commit(const Relay& relay, Instant now) {
    const auto peer = relayed_player(relay.player.value_or(PlayerId::host));
    if (!peer) return peer.error();
    if (const CallResult can = check_can_date(); !can) return can;
    pass_time(now);
    match_->submit(Commit{(*peer)->player(), records_.date(relay, source_, now_)}, now_);
    publish();
    return {};
}

CallResult Host::check_relays() const {
    const auto& welcome = server_.welcome();
    if (!welcome || welcome->deployment == Deployment::sidecar) return {};
    return Failure{Code::not_allowed, "players go through the host only in a sidecar or embedded match"};
}

Result<PeerState*, Failure> Host::relayed_player(PlayerId player) {
    if (const CallResult relays = check_relays(); !relays) return relays.error();
    if (PeerState* peer = players_.find(player)) return peer;
    return no_such_player;
}

CallResult Host::check_can_date() const {
    const CallResult room = match_->can_submit();
    if (room && !source_.clock().newest())
        return Failure{Code::not_ready, "no tick has been closed in this epoch"};
    return room;
}

void Host::publish() {
    match_->publish(now_, [this](const Verdict& verdict) {
        events_.push(verdict);
        tracker_.learn(verdict);
        records_.count(verdict.head, now_);
    });
}

void Host::drain() {
    publish();
    // The answer names no channel, so the player's client says hello again.
    while (PeerState* peer = players_.take_fallen_behind()) {
        players_.schedule_send(*peer, now_);
    }
    players_.drain_packets(now_, {source_.epoch(), source_.clock().stamp(now_), server_.judge()},
                           [&](const PeerState& peer, Bytes packet, bool /*more_follows*/) {
                               settings_.send_to_player(peer.player(), packet);
                           });
}

}  // namespace hantei
