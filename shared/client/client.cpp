#include "shared/client/client.hpp"

#include "shared/match/pose_jitter_buffer.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

/// When only outdated samples come for this long, they are the host's present.
constexpr Millis max_outdated{1000};
/// How much of a round trip above the quickest one the dates of poses allow for.
constexpr Millis max_queueing{60};

constexpr Failure too_many_pending{Code::full, "32 attacks are waiting for the server to acknowledge them"};

/// Less than the match keeps: a client has no use for a view so old that an attack on it would be refused.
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
      channel_(game, *this, events_, identity, std::move(relay)),
      predictions_(game, history_, events_),
      owned_(game, channel_),
      clocks_(game.rules.time.tick_rate) {}

Failure Client::feed(Bytes packet, Instant now) {
    if (channel_.receive_from_host(packet, now)) return {};
    return {Code::bad_data, "this is not a packet that a host of this game made for a client"};
}

void Client::update(Instant now) {
    now_ = std::max(now_, now);
    begin_frame();
    if (frame_) predictions_.advance(frame_->drawn.view.time);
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
    if (!present || check_owns_bodies()) return std::nullopt;
    const TimeRules& rules = game_.rules.time;
    // Dates cannot step back, so a spike that they followed would keep the body late for many seconds.
    const Nanos rtt =
        std::min<Nanos>(channel_.round_trip().smoothed(), clocks_.present.quickest_trip() + max_queueing);
    // The clock already holds its share of the way down.
    const Nanos lead = rtt - PresentEstimate::one_way(rtt) + owner_pose_delay(rules);
    return clocks_.poses.advance(now_, *present + rules.tick_rate.duration(lead));
}

Failure Client::check_can_act() const {
    if (channel_.is_welcomed() && terms_.role != Role::player)
        return {Code::not_allowed, "an observer cannot act"};
    if (!is_ready()) return {Code::not_ready, "the client is not connected, or its clocks do not run yet"};
    return {};
}

Failure Client::check_owns_bodies() const {
    if (channel_.is_welcomed() && terms_.deployment != Deployment::standalone) {
        return {Code::not_allowed, "players give poses only in a standalone match"};
    }
    return check_can_act();
}

Attack Client::next_attack(EntityId attacker, std::uint8_t weapon, const Aim& aim) const {
    const Frame& frame = frame_.value();
    return {next_number_, 0, attacker, weapon, epoch_, frame.clock.value(), frame.drawn.view, aim};
}

Result<const Prediction*, Failure> Client::attack(const Intent& intent) {
    if (const Failure failure = check_can_act()) return failure;
    Attack attack = next_attack(intent.attacker, intent.weapon, intent.aim);
    if (!cooldowns_.allows(attack, game_)) return Failure{Code::cooling_down, "the weapon is cooling down"};
    if (pending_.full()) return too_many_pending;
    if (predictions_.full()) return Failure{Code::full, "256 attacks are waiting for their verdicts"};

    const Duration way_up = game_.rules.time.tick_rate.duration(channel_.round_trip().smoothed() / 2);
    const bool is_alike = frame_.value().drawn.exact && channel_.judge() == judge_version;
    const Prediction& prediction =
        predictions_.begin(attack, {terms_.player, terms_.seed, is_alike, attack.fire + way_up});
    const bool is_claimable = prediction.head.outcome != Outcome::pending && !prediction.head.inexact;
    attack.claim = intent.claims_prediction && is_claimable ? claim_of(prediction) : intent.claim;

    cooldowns_.start(attack, game_);
    pending_.push_back(attack);
    ++next_number_;
    send_packet();
    return &prediction;
}

Failure Client::steer(AttackNumber swing, const Aim& aim) {
    if (const Failure failure = check_can_act()) return failure;
    const auto steered = predictions_.find_swing(swing);
    if (!steered) return {Code::not_found, "no swing with this number is under way"};
    Attack update = next_attack(steered->attacker, steered->weapon, aim);
    update.steers = swing;
    update.view = {update.view.time, {.absent = true}, {}};

    // Only a step's last update counts, so one that has not left yet can take this one's aim.
    Attack* const same_step = std::find_if(pending_.begin(), pending_.end(), [&](const Attack& other) {
        return other.steers == swing && other.number >= unsent_from_ &&
               other.view.time.tick() == update.view.time.tick();
    });
    if (same_step != pending_.end()) {
        same_step->aim = aim;
    } else if (pending_.push_back(update)) {
        ++next_number_;
    } else {
        return too_many_pending;
    }
    predictions_.steer(swing, aim, update.view.time);
    return {};
}

Failure Client::pose(const Pose& pose) {
    const Failure failure = check_owns_bodies();
    return failure ? failure : owned_.pose(pose);
}

Failure Client::remove(EntityId entity) {
    const Failure failure = check_owns_bodies();
    return failure ? failure : owned_.remove(entity);
}

void Client::send_packet() {
    ClientPacket packet;
    packet.syncing = epoch_ != Epoch::none && !clocks_.present.offset();
    if (channel_.is_welcomed() && terms_.role == Role::player) {
        packet.attacks = pending_;
        unsent_from_ = next_number_;
        if (frame_ && frame_->clock) packet.commitment = {epoch_, *frame_->clock, frame_->drawn.view.time};
    }
    channel_.send(packet, now_);
}

void Client::on_welcome(const ServerPacket& packet, bool resumed) {
    terms_ = packet.welcome.value();
    if (resumed) return;
    const bool had_seat = next_number_ != 0;
    if (had_seat) {
        predictions_.give_up();
        given_up_below_ = packet.next_attack;
        begin_epoch(Epoch::none);
    }
    set_stewardship(0);
    pending_.clear();
    next_number_ = unsent_from_ = std::max<AttackNumber>(packet.next_attack, 1);
}

void Client::on_packet(const ServerPacket& packet, std::optional<Nanos> rtt, Instant now) {
    if (packet.epoch > epoch_) begin_epoch(packet.epoch);
    if (packet.epoch == epoch_ && packet.now && rtt) clocks_.present.add(*packet.now, *rtt, now);
    if (packet.stewardship > stewardship_) set_stewardship(packet.stewardship);
    while (!pending_.empty() && pending_.front().number < packet.next_attack) {
        pending_.erase(pending_.begin());
    }
}

bool Client::on_verdict(const Verdict& verdict, Instant now) {
    if (!events_.has_room()) return false;
    const VerdictHead& head = verdict.head;
    if (head.player != terms_.player || head.number == 0) {
        events_.push(verdict);
        return true;
    }
    // An attack that was reported as unanswered has had its one final word.
    return head.number < given_up_below_ || predictions_.settle(verdict, now);
}

void Client::on_samples(const Samples& samples, Instant now) {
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

void Client::set_stewardship(std::uint32_t stewardship) {
    const bool was_steward = stewardship_ % 2 == 1;
    const bool is_steward = stewardship % 2 == 1;
    if (is_steward != was_steward)
        events_.push(is_steward ? EventType::bodies_gained : EventType::bodies_lost);
    stewardship_ = stewardship;
}

}  // namespace hantei
