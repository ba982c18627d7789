#include "shared/client/client.hpp"

#include "shared/game/filled_in.hpp"
#include "shared/match/pose_jitter_buffer.hpp"
#include "shared/match/time_rules.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

/// If only outdated samples come for this long, the host has restarted and the client follows it.
constexpr Millis max_outdated{1000};

constexpr Failure too_many_pending{Code::full, "32 attacks are waiting for the server to acknowledge them"};

/// A shorter history than the match keeps: a client has no use for a view so old that an attack on it would
/// be refused.
HistoryShape client_history_shape(const Game& game) {
    Rules rules = game.rules;
    Millis oldest = rules.time.max_view_age;
    for (const Weapon& weapon : game.weapons) {
        if (const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind))
            oldest = std::max(oldest, melee->parry_hold);
    }
    rules.time.history =
        std::min(rules.time.history, oldest + std::max(rules.time.max_pair_gap, rules.time.max_hold));
    HistoryShape shape = history_shape(rules);
    shape.is_snapshots_only = true;
    return shape;
}

Claim claim_of(const Prediction& prediction) {
    for (const Contact& contact : prediction.contacts) {
        if (is_hit(contact.kind)) return {contact.entity, contact.group};
    }
    return {};
}

}  // namespace

Client::Client(const Game& game, std::uint64_t identity, ClientChannel::SendPayload relay)
    : game_(game),
      history_(game.rigs, client_history_shape(game)),
      damage_(game, history_),
      channel_(game, ClientChannel::End::client, events_, identity, std::move(relay)),
      predictions_(game, history_, events_),
      tracker_(game, history_),
      owned_(game, channel_),
      owned_props_(game, history_, damage_, channel_),
      clocks_(game.rules.time, {}),
      earliest_fire_(Floor::lowest),
      cooldowns_(game),
      charges_(game),
      reset_awaited_until_(Floor::lowest) {}

CallResult Client::feed(Bytes packet, Instant now) {
    const auto input = channel_.receive_from_host(packet, steady(now));
    take(input, steady(now));
    if (!std::holds_alternative<ClientChannel::Dropped>(input)) return {};
    return Failure{Code::bad_data, "this is not a packet that a host of this game made for a client"};
}

void Client::receive_datagram(const Address& from, Bytes datagram, Instant now) {
    take(channel_.receive_datagram(from, datagram, steady(now)), steady(now));
}

void Client::update(Instant now) {
    const bool jumped_back = time_.advance(now);
    now_ = time_.latest();
    begin_frame();
    if (jumped_back || clocks_.take_forward_jump()) events_.push(EventType::clock_jumped);
    if (frame_) predictions_.advance(frame_->drawn.view.time);
    if (frame_) tracker_.keep_up(frame_->drawn.view.time);
    drain_verdicts(now_);
    channel_.update(now_);
    const bool gives_poses = static_cast<bool>(check_owns_bodies());
    owned_.begin_frame(
        gives_poses ? clocks_.date_poses(channel_.round_trip().smoothed(), now_) : std::nullopt, now_);
    if (const auto time = owned_.sending_at()) owned_props_.send(*time, now_);
    if (channel_.is_packet_due(now_, is_awaited()) || has_steer_due(Duration{})) send_packet();
}

bool Client::is_awaited() const {
    return !pending_.empty() || predictions_.awaits_guided() || !is_ready() || !clocks_.is_synchronised() ||
           loss_.is_lossy() || lacks_props();
}

bool Client::lacks_props() const {
    // The changes that went with the newest snapshot may be just behind it.
    return !history_.has_props_of(history_.newest_tick() - history_.shape().snapshot_interval);
}

bool Client::has_steer_due(Duration ahead) {
    if (!frame_) return false;
    const Tick open = (frame_->drawn.view.time + ahead).tick();
    return pending_.find_unsent([&](const PlayerAction& action) {
        const Tick tick = as_attack(action).view.time.tick();
        return std::holds_alternative<Steer>(action) && tick < open && tick != steers_sent_for_;
    }) != nullptr;
}

void Client::begin_frame() {
    is_frame_stale_ = awaits_snapshot_ = awaits_snapshot_ || !channel_.is_welcomed();
    auto times = clocks_.begin_frame(now_);
    if (!times) return;
    const TimeRules& rules = game_.rules.time;
    times = clocks_.skip_to(drawable_time(history_, times->view, view_limits(rules)));
    if (times->clock) {
        // An attack can be dated as early as the last frame, since its weapon may have become ready just
        // after it.
        const MatchTime last = frame_ ? frame_->clock.value_or(*times->clock) : *times->clock;
        earliest_fire_ = std::max(earliest_fire_, std::min(last, floor_after(*times->clock, rules)));
    }
    if (frame_) frame_step_ = times->view - frame_->drawn.view.time;
    frame_ = {choose_view(history_, times->view, view_limits(rules)), times->clock};
}

std::optional<MatchTime> Client::fire_time(const Attacker& attacker, const Attack& attack) const {
    const MatchTime clock = frame_.value().clock.value();
    const auto ready = cooldowns_.ready_at(attacker, attack.weapon);
    if (ready > clock) return std::nullopt;
    // While the trigger is held each attack is dated when its weapon became ready, between two frames. So the
    // rate of fire does not depend on the frame rate.
    const bool is_held =
        ready >= earliest_fire_ && cooldown_of(game_.weapons[attack.weapon], attack.values) > Nanos{0};
    return is_held ? std::max(*ready, frame_.value().drawn.view.time) : clock;
}

void Client::raise_floor(MatchTime fire) {
    earliest_fire_ = std::max(earliest_fire_, floor_after(fire, game_.rules.time));
}

CallResult Client::check_can_act() const {
    if (channel_.is_welcomed() && terms().role != Role::player)
        return Failure{Code::not_allowed, "an observer cannot act"};
    if (!is_ready())
        return Failure{Code::not_ready, "the client is not connected, or its clocks do not run yet"};
    return {};
}

CallResult Client::check_owns_bodies() const {
    if (channel_.is_welcomed() && terms().deployment != Deployment::standalone) {
        return Failure{Code::not_allowed, "players give poses only in a standalone match"};
    }
    return check_can_act();
}

Attack Client::next_attack(EntityId attacker, WeaponIndex weapon, const Aim& aim) const {
    const Frame& frame = frame_.value();
    return {next_number_, attacker, weapon, match_epoch_, frame.clock.value(), frame.drawn.view, aim};
}

Attack Client::next_update(EntityId attacker, WeaponIndex weapon, const Aim& aim) const {
    Attack update = next_attack(attacker, weapon, aim);
    update.view = {update.view.time, {.absent = true}, {}};
    return update;
}

CallResult Client::queue(const PlayerAction& action) {
    if (pending_.full()) return too_many_pending;
    pending_.add(action);
    ++next_number_;
    raise_floor(as_attack(action).fire);
    return {};
}

std::optional<Reason> Client::fill_in(Attack& attack) const {
    const Weapon& weapon = game_.weapons[attack.weapon];
    const float held_ms = weapon.charge ? charges_.held_ms(attack) : 0;
    if (weapon.charge && attack.values.charge_ms == AttackValues::not_given)
        attack.values.charge_ms = held_ms;
    if (first_out_of_bounds(weapon, attack.values)) return Reason::out_of_bounds;
    if (charge_ms_of(weapon, attack.values) > held_ms) return Reason::charge_not_held;
    return std::nullopt;
}

Result<const Prediction*, Failure> Client::attack(const Intent& intent) {
    if (const CallResult can = check_can_act(); !can) return can.error();
    Attack attack = next_attack(intent.attacker, intent.weapon, intent.aim);
    attack.values = intent.values;
    attack.tag = intent.tag;
    attack.follows_reset = attack.fire < reset_awaited_until_;
    const MatchTime arrival = attack.fire + clocks_.duration(channel_.round_trip().smoothed() / 2);
    OwnAttacker own = resolve_own_attacker(attack, arrival, game_, history_);
    // In a standalone match only the player who runs the vehicles draws them ahead of its view.
    if (terms().deployment == Deployment::standalone && !shared_ownership_.is_owner)
        own.attacker.draw_vehicle_at_view();
    const auto fire = fire_time(own.attacker, attack);
    if (!fire) return Failure{Code::cooling_down, "the weapon is cooling down"};
    if (pending_.full()) return too_many_pending;
    if (predictions_.full()) return Failure{Code::full, "256 attacks are waiting for their verdicts"};

    attack.fire = *fire;
    const auto refusal = fill_in(attack);
    InexactFlag inexact;
    if (!frame_.value().drawn.exact) inexact.set(Inexact::uncertain_view);
    if (channel_.judge() != judge_version) inexact.set(Inexact::other_judge);
    const Prediction& prediction =
        predictions_.begin(attack, own, {terms().player, terms().seed, inexact, arrival, refusal});
    if (prediction.head.outcome == Outcome::pending)
        tracker_.begin(prediction.head, attack.aim, terms().seed);
    const bool is_claimable = prediction.head.outcome != Outcome::pending && !prediction.head.inexact;
    attack.claim = intent.claims_prediction && is_claimable ? claim_of(prediction) : intent.claim;

    // One that will be refused starts a cooldown here too, or a held trigger would repeat it without end.
    cooldowns_.start(own.attacker, attack.weapon, attack.fire, refusal ? AttackValues{} : attack.values);
    charges_.spend(attack);
    // Unless the game claims a charge, the match counts its own, and so never refuses it.
    attack.values.charge_ms = intent.values.charge_ms;
    (void)queue(attack);
    send_packet();
    return &prediction;
}

CallResult Client::steer(AttackNumber swing, const Aim& aim) {
    if (const CallResult can = check_can_act(); !can) return can;
    const auto steered = predictions_.find_swing(swing);
    if (!steered) return Failure{Code::not_found, "no swing, beam or flame with this number is live"};
    const Attack update = next_update(steered->attacker, steered->weapon, aim);

    // Only the last steer in a tick counts, so one that has not been sent yet can take this one's aim.
    PlayerAction* const same_step = pending_.find_unsent([&](const PlayerAction& action) {
        const auto* other = std::get_if<Steer>(&action);
        return other != nullptr && other->swing == swing &&
               other->update.view.time.tick() == update.view.time.tick();
    });
    if (same_step != nullptr) {
        std::get<Steer>(*same_step).update.aim = aim;
    } else if (!pending_.has_room_for_steer()) {
        return Failure{Code::full, "too many steers are waiting for the server to acknowledge them"};
    } else if (const CallResult queued = queue(Steer{swing, update}); !queued) {
        return queued;
    }
    predictions_.steer(swing, aim, update.view.time);
    tracker_.steer(terms().player, swing, aim);
    if (has_steer_due(frame_step_)) {
        steers_sent_for_ = update.view.time.tick();
        send_packet();
    }
    return {};
}

CallResult Client::charge(EntityId attacker, WeaponIndex weapon) {
    if (const CallResult can = check_can_act(); !can) return can;
    if (!history_.newest_head(attacker))
        return Failure{Code::not_ready, "no snapshot has shown this body yet"};
    const Attack update = next_update(attacker, weapon);
    const CallResult queued = queue(BeginCharge{update});
    if (queued) charges_.begin(attacker, weapon, update.fire, cooldowns_, history_);
    return queued;
}

CallResult Client::end(Ending how, const AttackFilter& which) {
    if (const CallResult can = check_can_act(); !can) return can;
    if (how == Ending::interrupt) return Failure{Code::not_allowed, "only the host can interrupt an attack"};
    const bool is_own = which.number && (*which.number & credited_bit) == 0;
    const auto weapon = is_own ? predictions_.weapon_of(*which.number) : which.weapon;
    if (is_own && !weapon) return Failure{Code::not_found, "no attack with this number is live"};
    if (weapon && !is_guided(game_.weapons[*weapon])) {
        return Failure{
            Code::not_allowed,
            "a player can end only a swing, a held hazard, or a projectile that has remote = true"};
    }
    const Attack update = next_update(EntityId::none, 0);
    if (const CallResult queued = queue(End{how, which, update}); !queued) return queued;
    predictions_.end(how, which, update.view.time);
    tracker_.end(terms().player, which);
    send_packet();
    return {};
}

CallResult Client::reset_cooldown(EntityId entity, std::optional<WeaponIndex> weapon) {
    if (const CallResult can = check_can_act(); !can) return can;
    if (terms().deployment == Deployment::standalone)
        return Failure{Code::not_allowed, "a standalone match has no host to reset a cooldown"};
    cooldowns_.reset(entity, weapon);
    charges_.on_reset(entity, weapon, frame_.value().clock.value());
    const TimeRules& rules = game_.rules.time;
    reset_awaited_until_ = frame_.value().clock.value() + rules.tick_rate.duration(rules.max_view_age);
    return {};
}

Result<Client::Readiness, Failure> Client::readiness(EntityId entity, WeaponIndex weapon) const {
    if (const CallResult can = check_can_act(); !can) return can.error();
    const PoseHead* body = history_.newest_head(entity);
    if (body == nullptr) return Failure{Code::not_found, "no snapshot has shown this body"};
    const Attack attack = next_update(entity, weapon);
    const MatchTime ready = cooldowns_.ready_at({entity, body->life}, weapon).value_or(attack.fire);
    const double left_s = game_.rules.time.tick_rate.seconds(std::max(ready - attack.fire, Duration{}));
    return Readiness{left_s * 1000, charges_.held_ms(attack)};
}

CallResult Client::pose(const Pose& pose) {
    if (const CallResult can = check_owns_bodies(); !can) return can;
    if (!game_.rigs[pose.head.rig].is_prop) return owned_.pose(pose);
    if (!shared_ownership_.is_owner)
        return Failure{Code::not_allowed, "only the player who runs the shared bodies can pose a prop"};
    const CallResult posed = owned_props_.pose(pose);
    if (posed) owned_.cancel_removal(pose.head.entity);
    return posed;
}

CallResult Client::remove(EntityId entity) {
    if (const CallResult can = check_owns_bodies(); !can) return can;
    if (!shared_ownership_.is_owner)
        return Failure{Code::not_allowed, "only the player who runs the shared bodies can remove one"};
    if (!shared_ownership_.bodies.contains(entity))
        return Failure{Code::not_allowed,
                       "this entity is not one of the shared bodies of the player's token"};
    const CallResult removed = owned_.remove(entity);
    if (removed) owned_props_.forget(entity);
    return removed;
}

void Client::send_packet() {
    ClientPacket packet;
    packet.syncing = epoch_ != Epoch::none && !clocks_.is_synchronised();
    if (lacks_props()) packet.props_wanted = history_.props().cursor();
    packet.snapshot_ack = {snapshot_.epoch, snapshot_.tick, loss_.is_lossy()};
    if (!channel_.is_welcomed() || terms().role != Role::player) return channel_.send(packet, now_);
    predictions_.reports().offer(packet);

    // The match acknowledges within a tick, and the client reads that in its next frame.
    const Nanos timeout =
        channel_.round_trip().timeout() + Nanos(std::chrono::seconds(1)) / game_.rules.time.packet_hz;
    pending_.for_each_packet(now_, timeout, [&](std::span<const PlayerAction> actions, bool is_last) {
        packet.actions.assign(actions.data(), actions.size());
        if (is_last && frame_ && frame_->clock)
            packet.commitment = {match_epoch_, earliest_fire_, frame_->drawn.view.time};
        channel_.send(packet, now_);
    });
}

void Client::take(const ClientChannel::Input& input, Instant now) {
    if (const auto* snapshot = std::get_if<Snapshot>(&input)) take(*snapshot, now);
    if (const auto* changes = std::get_if<PropChanges>(&input)) history_.store(*changes);
    if (const auto* reply = std::get_if<ClientChannel::Reply>(&input)) take(*reply, now);
}

void Client::take(const ClientChannel::Reply& reply, Instant now) {
    const ServerPacket& packet = *reply.packet;
    if (reply.is_new_channel) {
        const bool had_channel = next_number_ != 0;
        if (had_channel) {
            predictions_.give_up();
            given_up_below_ = packet.next_attack;
            start_over(Epoch::none);
        }
        set_shared_ownership({});
        pending_.clear();
        predictions_.reports() = {};
        next_number_ = std::max<AttackNumber>(packet.next_attack, 1);
    }
    if (epoch_ == Epoch::none && packet.epoch != Epoch::none) start_over(packet.epoch);
    // Only the samples tell whether the ticks of a newer epoch go on or start over.
    if (packet.epoch >= first_epoch_ && packet.epoch <= epoch_) {
        match_epoch_ = std::max(match_epoch_, packet.epoch);
        if (packet.now && reply.rtt) clocks_.add_stamp(*packet.now, *reply.rtt, now);
    }
    if (packet.shared_ownership.is_newer_than(shared_ownership_))
        set_shared_ownership(packet.shared_ownership);
    pending_.acknowledge(packet.next_attack);
    predictions_.reports().acknowledge(packet.stream.next);
    if (!packet.snapshot.empty()) take(Snapshot{packet.snapshot}, now);
    drain_verdicts(now);
}

void Client::drain_verdicts(Instant now) {
    VerdictInbox& inbox = channel_.verdicts();
    while (const Notice* notice = inbox.front()) {
        if (!events_.has_room() || !deliver(*notice, now)) return;
        inbox.pop();
    }
}

bool Client::deliver(const Notice& notice, Instant now) {
    const auto* verdict = std::get_if<Verdict>(&notice);
    if (const auto* refusal = std::get_if<PoseRefusal>(&notice)) events_.push(*refusal);
    if (verdict != nullptr && (verdict->head.player != terms().player || verdict->head.is_credited())) {
        events_.push(*verdict);
    } else if (verdict != nullptr && verdict->head.number >= given_up_below_) {
        // An attack with a lower number has been reported as unanswered, and so has had its final verdict.
        const VerdictHead& head = verdict->head;
        // The body has a cooldown that this client never saw. It ends sooner than the refused attack's would.
        if (const auto fire =
                head.reason == Reason::cooldown ? predictions_.fire_of(head.number) : std::nullopt)
            cooldowns_.cancel(head.attacker, head.weapon, *fire);
        if (!predictions_.settle(*verdict, now)) return false;
    }
    if (verdict != nullptr) tracker_.learn(*verdict);
    damage_.learn(notice);
    return true;
}

void Client::take(const Snapshot& snapshot, Instant now) {
    SnapshotReader reader(snapshot.bits, game_, history_);
    if (!reader.is_valid()) return channel_.count_dropped();
    loss_.add(reader.serial());
    while (const auto head = reader.next_part()) {
        const bool is_current = begin_part(*head, now);
        const auto before = history_.newest_closed();
        if (is_current) {
            if (head->tick >= history_.newest_tick()) history_.follow_props(head->props.generation);
            history_.set_roster_size(head->tick, head->roster_size);
            if (head->props.generation == history_.props().cursor().generation)
                history_.set_prop_serial(head->tick, head->props.serial);
        }
        // A body that is refused here is a repeat, or too late to matter.
        reader.read_bodies(*head, [&](EntityId entity, const PoseView* pose) {
            if (!is_current || history_.is_closed(head->tick)) return;
            (void)(pose != nullptr ? history_.store(head->tick, *pose)
                                   : history_.withhold(head->tick, entity));
        });
        if (!is_current) continue;
        // A repeat would look like a snapshot that was delayed.
        if (!head->is_repeat) clocks_.add_snapshot(head->tick, head->pace, now);
        if (history_.newest_closed() != before && history_.is_closed(head->tick))
            on_snapshot_closed(*head, before);
    }
}

bool Client::begin_part(const SnapshotHead& head, Instant now) {
    // A host's new process can count epochs and ticks from the start, and one stray packet of the old one
    // must not shut it out for good.
    const bool is_outdated =
        head.epoch < first_epoch_ || (head.epoch <= epoch_ && head.tick < history_.oldest_tick());
    if (is_outdated) {
        if (!outdated_since_) outdated_since_ = now;
        if (now - *outdated_since_ < max_outdated) return false;
    }
    // After a stall or a pause the ticks go on under a new epoch, and nothing is forgotten.
    const bool goes_on = history_.newest_tick() >= Tick{0} && head.tick > history_.newest_tick();
    if (is_outdated || (head.epoch > epoch_ && !goes_on)) start_over(head.epoch);
    const Duration jump = Duration::ticks(head.tick.number - history_.newest_tick().number);
    if (goes_on && jump > game_.rules.time.tick_rate.duration(max_tick_jump)) {
        predictions_.stop_stepping();
        tracker_.clear();
    }
    epoch_ = std::max(epoch_, head.epoch);
    outdated_since_.reset();
    return true;
}

void Client::on_snapshot_closed(const SnapshotHead& head, std::optional<Tick> before) {
    snapshot_ = head;
    awaits_snapshot_ = false;
    cooldowns_.on_tick_closed(head.tick, history_);
    // An attack that the match admitted after the last snapshot may have counted for a life that only this
    // one shows. With `respawn_resets_cooldown`, the next would otherwise be made too soon, and refused.
    if (before && channel_.welcome()) {
        const TimeRules& rules = game_.rules.time;
        const Millis wait =
            rules.max_park +
            (terms().deployment == Deployment::standalone ? owner_pose_delay(rules) : Millis{0});
        const Duration lead =
            clocks_.duration(channel_.round_trip().smoothed() / 2) + rules.tick_rate.duration(wait);
        cooldowns_.pass_to_new_lives(MatchTime::at(*before) - lead, head.tick, history_);
    }
    charges_.on_tick_closed(head.tick, history_);
    damage_.on_tick_closed(head.tick);
    if (!before || !history_.has_withheld_since(*before)) return;
    for (std::size_t ring = 0; ring < history_.ring_count() && events_.has_room(); ++ring) {
        const Presence was = history_.presence(*before, ring), is = history_.presence(head.tick, ring);
        if (was == Presence::withheld && is == Presence::present)
            events_.push(EventType::body_shown, history_.entity_in(ring));
        if (was == Presence::present && is == Presence::withheld)
            events_.push(EventType::body_withheld, history_.entity_in(ring));
    }
}

void Client::start_over(Epoch epoch) {
    first_epoch_ = epoch_ = match_epoch_ = epoch;
    outdated_since_.reset();
    snapshot_ = {};
    history_.clear();
    damage_.clear();
    clocks_ = ClientClocks(game_.rules.time, now_);
    frame_.reset();
    earliest_fire_ = Floor::lowest;
    cooldowns_.assign({});
    charges_.assign({});
    reset_awaited_until_ = Floor::lowest;
    predictions_.stop_stepping();
    tracker_.clear();
}

void Client::set_shared_ownership(const SharedOwnership& ownership) {
    if (ownership.is_owner != shared_ownership_.is_owner)
        events_.push(ownership.is_owner ? EventType::bodies_gained : EventType::bodies_lost);
    if (!ownership.is_owner) owned_props_.clear();
    shared_ownership_ = ownership;
}

}  // namespace hantei
