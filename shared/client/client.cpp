#include "shared/client/client.hpp"

#include "shared/match/pose_jitter_buffer.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

/// If only outdated samples come for this long, the host has restarted and the client follows it.
constexpr Millis max_outdated{1000};
/// The dates of poses allow for a round trip of at most this much more than the quickest one.
constexpr Millis max_queueing{60};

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
    return history_shape(rules);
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
      channel_(game, ClientChannel::End::client, events_, identity, std::move(relay)),
      predictions_(game, history_, events_),
      owned_(game, channel_),
      clocks_(game.rules.time.tick_rate) {}

CallResult Client::feed(Bytes packet, Instant now) {
    const auto input = channel_.receive_from_host(packet, now);
    take(input, now);
    if (!std::holds_alternative<ClientChannel::Dropped>(input)) return {};
    return Failure{Code::bad_data, "this is not a packet that a host of this game made for a client"};
}

void Client::receive_datagram(const Address& from, Bytes datagram, Instant now) {
    take(channel_.receive_datagram(from, datagram, now), now);
}

void Client::update(Instant now) {
    now_ = std::max(now_, now);
    begin_frame();
    if (frame_) predictions_.advance(frame_->drawn.view.time);
    drain_verdicts(now_);
    channel_.update(now_);
    owned_.begin_frame(date_of_poses(), now_);
    if (channel_.is_packet_due(now_)) send_packet();
}

void Client::begin_frame() {
    const auto newest = clocks_.snapshots.offset();
    if (!newest) return;
    const TimeRules& rules = game_.rules.time;
    MatchTime view = clocks_.view.advance(now_, *newest - rules.tick_rate.duration(rules.interpolation));
    std::optional<MatchTime> clock;
    if (const auto present = clocks_.present.offset()) {
        clock = clocks_.clock.advance(now_, *present);
        // The host's link to the server can be slower than its link to this client.
        view = std::min(view, *clock);
    }
    frame_ = {choose_view(history_, view, view_limits(rules)), clock};
}

std::optional<MatchTime> Client::date_of_poses() {
    const auto present = clocks_.present.offset();
    if (!present || !check_owns_bodies()) return std::nullopt;
    const TimeRules& rules = game_.rules.time;
    // The dates of poses cannot step back, so following an RTT spike would keep the body late for many
    // seconds.
    const Nanos rtt =
        std::min<Nanos>(channel_.round_trip().smoothed(), clocks_.present.quickest_trip() + max_queueing);
    // The estimate of the present already includes the server-to-client part of the round trip.
    const Nanos lead = rtt - PresentEstimate::one_way(rtt) + owner_pose_delay(rules);
    return clocks_.poses.advance(now_, *present + rules.tick_rate.duration(lead));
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

Attack Client::next_attack(EntityId attacker, std::uint8_t weapon, const Aim& aim) const {
    const Frame& frame = frame_.value();
    return {next_number_, attacker, weapon, epoch_, frame.clock.value(), frame.drawn.view, aim};
}

Result<const Prediction*, Failure> Client::attack(const Intent& intent) {
    if (const CallResult can = check_can_act(); !can) return can.error();
    Attack attack = next_attack(intent.attacker, intent.weapon, intent.aim);
    if (!cooldowns_.allows(attack, game_)) return Failure{Code::cooling_down, "the weapon is cooling down"};
    if (pending_.full()) return too_many_pending;
    if (predictions_.full()) return Failure{Code::full, "256 attacks are waiting for their verdicts"};

    const Duration way_up = game_.rules.time.tick_rate.duration(channel_.round_trip().smoothed() / 2);
    InexactFlag inexact;
    if (!frame_.value().drawn.exact) inexact.set(Inexact::uncertain_view);
    if (channel_.judge() != judge_version) inexact.set(Inexact::other_judge);
    const Prediction& prediction =
        predictions_.begin(attack, {terms().player, terms().seed, inexact, attack.fire + way_up});
    const bool is_claimable = prediction.head.outcome != Outcome::pending && !prediction.head.inexact;
    attack.claim = intent.claims_prediction && is_claimable ? claim_of(prediction) : intent.claim;

    cooldowns_.start(attack, game_);
    pending_.push_back(attack);
    ++next_number_;
    send_packet();
    return &prediction;
}

CallResult Client::steer(AttackNumber swing, const Aim& aim) {
    if (const CallResult can = check_can_act(); !can) return can;
    const auto steered = predictions_.find_swing(swing);
    if (!steered) return Failure{Code::not_found, "no swing with this number is under way"};
    Attack update = next_attack(steered->attacker, steered->weapon, aim);
    update.view = {update.view.time, {.absent = true}, {}};

    // Only the last steer in a tick counts, so one that has not been sent yet can take this one's aim.
    PlayerAction* const same_step =
        std::find_if(pending_.begin(), pending_.end(), [&](const PlayerAction& action) {
            const auto* other = std::get_if<Steer>(&action);
            return other != nullptr && other->swing == swing && other->update.number >= unsent_from_ &&
                   other->update.view.time.tick() == update.view.time.tick();
        });
    if (same_step != pending_.end()) {
        std::get<Steer>(*same_step).update.aim = aim;
    } else if (pending_.push_back(Steer{swing, update})) {
        ++next_number_;
    } else {
        return too_many_pending;
    }
    predictions_.steer(swing, aim, update.view.time);
    return {};
}

CallResult Client::pose(const Pose& pose) {
    const CallResult can = check_owns_bodies();
    return can ? owned_.pose(pose) : can;
}

CallResult Client::remove(EntityId entity) {
    const CallResult can = check_owns_bodies();
    return can ? owned_.remove(entity) : can;
}

void Client::send_packet() {
    ClientPacket packet;
    packet.syncing = epoch_ != Epoch::none && !clocks_.present.offset();
    if (channel_.is_welcomed() && terms().role == Role::player) {
        packet.actions = pending_;
        unsent_from_ = next_number_;
        if (frame_ && frame_->clock) packet.commitment = {epoch_, *frame_->clock, frame_->drawn.view.time};
    }
    channel_.send(packet, now_);
}

void Client::take(const ClientChannel::Input& input, Instant now) {
    if (const auto* samples = std::get_if<Samples>(&input)) take(*samples, now);
    if (const auto* reply = std::get_if<ClientChannel::Reply>(&input)) take(*reply, now);
}

void Client::take(const ClientChannel::Reply& reply, Instant now) {
    const ServerPacket& packet = *reply.packet;
    if (reply.is_new_channel) {
        const bool had_channel = next_number_ != 0;
        if (had_channel) {
            predictions_.give_up();
            given_up_below_ = packet.next_attack;
            begin_epoch(Epoch::none);
        }
        set_shared_ownership({});
        pending_.clear();
        next_number_ = unsent_from_ = std::max<AttackNumber>(packet.next_attack, 1);
    }
    if (packet.epoch > epoch_) begin_epoch(packet.epoch);
    if (packet.epoch == epoch_ && packet.now && reply.rtt) clocks_.present.add(*packet.now, *reply.rtt, now);
    if (packet.shared_ownership.is_newer_than(shared_ownership_))
        set_shared_ownership(packet.shared_ownership);
    while (!pending_.empty() && as_attack(pending_.front()).number < packet.next_attack) {
        pending_.erase(pending_.begin());
    }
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
    if (verdict == nullptr || verdict->head.player != terms().player) {
        std::visit([this](const auto& other) { events_.push(other); }, notice);
        return true;
    }
    // An attack that was reported as unanswered has had its one final verdict.
    return verdict->head.number < given_up_below_ || predictions_.settle(*verdict, now);
}

void Client::take(const Samples& samples, Instant now) {
    // A host's new process can count epochs and ticks from the start, and one stray packet of the old one
    // must not shut it out for good.
    const bool is_outdated =
        samples.epoch < epoch_ || (samples.epoch == epoch_ && samples.tick < history_.oldest_tick());
    if (is_outdated) {
        if (!outdated_since_) outdated_since_ = now;
        if (now - *outdated_since_ < max_outdated) return;
    }
    if (is_outdated || samples.epoch > epoch_) begin_epoch(samples.epoch);
    outdated_since_.reset();
    history_.set_roster_size(samples.tick, samples.roster_size);
    // A pose that is refused here is a repeat, or too late to matter.
    samples.poses.for_each(game_.rigs,
                           [&](const PoseView& pose) { (void)history_.store(samples.tick, pose); });
    clocks_.snapshots.add(samples.tick, now);
}

void Client::begin_epoch(Epoch epoch) {
    epoch_ = epoch;
    outdated_since_.reset();
    history_.clear();
    clocks_ = Clocks(game_.rules.time.tick_rate);
    frame_.reset();
    cooldowns_.clear();
    predictions_.stop_stepping();
}

void Client::set_shared_ownership(const SharedOwnership& ownership) {
    if (ownership.is_owner != shared_ownership_.is_owner)
        events_.push(ownership.is_owner ? EventType::bodies_gained : EventType::bodies_lost);
    shared_ownership_ = ownership;
}

}  // namespace hantei
