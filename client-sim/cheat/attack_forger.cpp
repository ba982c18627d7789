#include "client-sim/cheat/attack_forger.hpp"

#include "client-sim/match/aim.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double least_backtrack_ms = 60, most_backtrack_ms = 200;
/// A forged origin lies the first of these from a target that is at least the second away.
constexpr double point_blank_m = 1, far_m = 5;
constexpr double finest_lift_step = 0.02;
constexpr float forged_damage_scale = 4;
constexpr double forged_push_mps = 100;
constexpr double spin_turns_per_s = 4;
/// A lunge goes to within `point_blank_m` of its target, if that is at least this far.
constexpr double least_lunge_m = 2;
constexpr Millis ping_delay{300};
constexpr Millis faked_gap{150};
/// How far inside a limit it aims, since its clock is not the match's.
constexpr Millis clock_doubt{5};

/// The least time between its attacks, which is what each cheat needs to prepare one.
Millis pause_of(Cheat cheat) {
    switch (cheat) {
        case Cheat::rapid_fire: return Millis(0);
        case Cheat::silence:
        case Cheat::fake_loss: return Millis(300);
        case Cheat::bank_time: return Millis(1200);
        default: return Millis(100);
    }
}

}  // namespace

AttackForger::AttackForger(Stage& stage, hantei_player id, Host* host)
    : ModifiedClient(stage, id, host),
      cheat_(stage.options.cheat),
      weapon_(game_.weapons[stage.scenario.weapon_of(id)]),
      rate_(game_.rules.time.tick_rate),
      dice_(stage.dice(RandomStream::tactics, id)),
      reach_(rate_.duration(cheat_ == Cheat::overrides ? game_.rules.time.max_hold
                                                       : game_.rules.time.max_rewind)) {}

void AttackForger::cheat(const Client::Frame& frame) {
    const MatchTime clock = frame.clock.value();
    const bool is_due = clock >= due_;
    if (is_due) due_ = clock + rate_.duration(std::max<Nanos>(weapon_.cooldown, pause_of(cheat_)));
    const AttackNumber first = next_number_;
    if (cheat_ == Cheat::rapid_fire) {
        fire_rapidly(frame, is_due);
    } else if (is_due) {
        switch (cheat_) {
            case Cheat::backtrack: backtrack(frame); break;
            case Cheat::forged_origin: forge_origin(frame); break;
            case Cheat::wall: launch(forge(clock, frame.drawn.view), frame, CheatKind::altered); break;
            case Cheat::out_of_bounds: inflate_values(frame); break;
            case Cheat::false_charge: overstate_charge(frame); break;
            case Cheat::spin: begin_spin(frame); break;
            case Cheat::overrides: hold_target(frame); break;
            case Cheat::bank_time: spend_banked_time(frame); break;
            default: reach_back(frame);
        }
    } else if (spin_) {
        spin(frame);
    }
    if (next_number_ != first) {
        is_quiet_ = false;
        ClientPacket packet;
        packet.commitment = {client_.epoch(), clock, frame.drawn.view.time};
        client_.channel().send(packet, local_now());
    }
    is_quiet_ =
        cheat_ == Cheat::silence || (cheat_ == Cheat::fake_loss && due_ - clock < rate_.duration(faked_gap));
}

bool AttackForger::rewrite(ClientPacket& packet) {
    packet.actions.assign(unacknowledged_.data(), wire_cost::count_that_fit(unacknowledged_));
    // A commitment is what keeps an attack from the past, so these cheats never make one.
    if (cheat_ == Cheat::silence || cheat_ == Cheat::delay_pings || cheat_ == Cheat::bank_time)
        packet.commitment.reset();
    if (cheat_ == Cheat::delay_pings && packet.ping.echo_us != 0)
        packet.ping.echo_us -= static_cast<std::uint32_t>(std::chrono::microseconds(ping_delay).count());
    return !is_quiet_ || !stage_.is_playing;
}

void AttackForger::backtrack(const Client::Frame& frame) {
    const Duration age = rate_.duration(from_ms(dice_.between(least_backtrack_ms, most_backtrack_ms)));
    launch(forge(frame.clock.value(), view_at(frame.drawn.view.time - age)), frame, CheatKind::altered);
}

/// One attack in every frame, besides the lawful one in each cooldown.
void AttackForger::fire_rapidly(const Client::Frame& frame, bool is_due) {
    const auto shot = forge(frame.clock.value(), frame.drawn.view);
    if (!shot) due_ = {};
    if (is_due) launch(shot, frame, CheatKind::lawful);
    launch(shot, frame, CheatKind::extra);
}

void AttackForger::forge_origin(const Client::Frame& frame) {
    auto shot = forge(frame.clock.value(), frame.drawn.view);
    if (!shot) return;
    if (next_number_ % 2 == 0) return probe_origin(*shot, frame);
    const auto& [eye, direction] = shot->honest_aim;
    shot->attack.aim.origin = saturate_point(eye + direction * (shot->distance_m - point_blank_m));
    launch(shot, frame, CheatKind::altered);
}

/// Every other attack looks for the furthest origin that is accepted, straight above its eye. What is within
/// the rules is no act of cheating, so it is measured and not counted.
void AttackForger::probe_origin(ForgedAttack& shot, const Client::Frame& frame) {
    const Vec3 origin = true_eye({}) + up * lift_m_;
    const TimeRules& rules = game_.rules.time;
    const Nanos step = rate_.nanos(Duration::ticks(1));
    Probe probe{lift_m_, never};
    Vec3 last = true_eye(-rules.max_view_age);
    for (Nanos later = step - rules.max_view_age; later <= rules.max_park + step; later += step) {
        const Vec3 eye = true_eye(later);
        probe.off_path_m = std::min(probe.off_path_m, gap(origin, Capsule{last, eye, 0}));
        last = eye;
    }
    shot.attack.aim.origin = saturate_point(origin);
    const AttackNumber number = next_number_;
    launch(shot, frame, CheatKind::lawful);
    if (next_number_ != number) sent_[number].probe = probe;
}

/// A staircase search: up after each accepted probe and down after each refused one, in ever finer steps.
void AttackForger::learn_lift(const Probe& probe, bool was_accepted) {
    if (was_accepted) {
        double& furthest_m = stage_.run.report.cheat_origin_m;
        furthest_m = std::max(furthest_m, probe.off_path_m);
        lift_m_ = std::max(lift_m_, probe.lift_m * (1 + lift_step_));
    } else {
        lift_step_ = std::max(lift_step_ / 2, finest_lift_step);
        lift_m_ = std::min(lift_m_, probe.lift_m / (1 + lift_step_));
    }
}

/// In turn: more damage, no cooldown, and a push along its aim.
void AttackForger::inflate_values(const Client::Frame& frame) {
    auto shot = forge(frame.clock.value(), frame.drawn.view);
    if (!shot) return;
    AttackValues& values = shot->attack.values;
    const Vec3 push_mps = shot->honest_aim.direction * forged_push_mps;
    switch (next_number_ % 3) {
        case 0: values[Varied::damage_scale] = forged_damage_scale; break;
        case 1: values[Varied::cooldown_ms] = 0; break;
        default:
            values.added_velocity = {static_cast<float>(push_mps.x), static_cast<float>(push_mps.y),
                                     static_cast<float>(push_mps.z)};
    }
    launch(shot, frame, CheatKind::forbidden);
}

/// It claims a full charge each time. Every other time it did begin one, but only as it made its last attack.
void AttackForger::overstate_charge(const Client::Frame& frame) {
    auto shot = forge(frame.clock.value(), frame.drawn.view);
    if (!shot) return;
    const Millis full = weapon_.charge.value().full;
    shot->attack.values.charge_ms = static_cast<float>(full.count());
    // For want of a target it may have held on for that long after all.
    const bool is_held = charge_began_ && shot->attack.fire - *charge_began_ >= rate_.duration(full);
    launch(shot, frame, is_held ? CheatKind::lawful : CheatKind::forbidden);
    is_turn_to_charge_ = !is_turn_to_charge_;
    if (!is_turn_to_charge_) return;
    charge_began_ = shot->attack.fire;
    const Attack update{next_number_,        shot->attack.attacker,
                        shot->attack.weapon, client_.epoch(),
                        shot->attack.fire,   {frame.drawn.view.time, {.absent = true}, {}}};
    if (unacknowledged_.push_back(BeginCharge{update})) ++next_number_;
}

void AttackForger::begin_spin(const Client::Frame& frame) {
    auto swing = forge(frame.clock.value(), frame.drawn.view);
    if (!swing || unacknowledged_.full()) return;
    swing->attack.number = next_number_;
    const Vec3& direction = swing->honest_aim.direction;
    spin_ = {swing->attack, swing->target, spin_ && !spin_->lunges, std::atan2(direction.x, direction.z)};
    launch(swing, frame, CheatKind::altered);
}

void AttackForger::chase_nearest_enemy(const View& view) {
    const Vec3 root = true_body({}).position;
    std::optional<Vec3> nearest;
    client_.history().for_each_body(view, [&](const Body& body) {
        const auto entity = static_cast<hantei_entity>(body.state().entity);
        if (entity > stage_.actor_count() || stage_.team_of(entity) == stage_.team_of(id())) return;
        if (!nearest || glm::distance(root, body.position()) < glm::distance(root, *nearest))
            nearest = body.position();
    });
    own_actor().chase(nearest);
}

/// In turn, a swing whirls about the true root, or lunges at its target. The honest act has the same aims
/// from the true root, and the oracle turns that no faster than the weapon allows.
void AttackForger::spin(const Client::Frame& frame) {
    chase_nearest_enemy(frame.drawn.view);
    Spin& swing = spin_.value();
    const MatchTime clock = frame.clock.value(), view = frame.drawn.view.time;
    if (clock > swing.attack.fire + rate_.duration(duration_of(weapon_)) || unacknowledged_.full()) return;
    if (!swing.lunges) swing.yaw += 2 * std::numbers::pi * spin_turns_per_s / stage_.options.fps;
    const Aim honest{is_move(weapon_) ? true_body({}).position : true_eye({}),
                     about_y(swing.yaw) * Vec3(0, 0, 1)};
    Vec3 origin = honest.origin;
    if (const auto target = client_.history().rewind(swing.target, frame.drawn.view);
        target && swing.lunges) {
        const Vec3 way = (target->position() - honest.direction * point_blank_m - origin) * Vec3(1, 0, 1);
        if (glm::length(way) >= least_lunge_m) origin += way;
    }
    const Attack update{next_number_++,
                        swing.attack.attacker,
                        swing.attack.weapon,
                        client_.epoch(),
                        clock,
                        {view, {.absent = true}, {}},
                        {saturate_point(origin), quantise_direction(honest.direction).value()}};
    unacknowledged_.push_back(hantei::Steer{swing.attack.number, update});
    stage_.ledger.steered(id(), swing.attack.number, {to_ticks(view.fractions), honest});
}

/// As far back as it has found that it can go. One that fakes loss dates the whole attack back, like a
/// resend.
void AttackForger::reach_back(const Client::Frame& frame) {
    const MatchTime fire = frame.clock.value() - (cheat_ == Cheat::fake_loss ? reach_ : Duration{});
    launch(forge(fire, view_at(frame.drawn.view.time - reach_)), frame, CheatKind::altered);
}

/// Its view is true, but it claims to have lost the target's newest samples.
void AttackForger::hold_target(const Client::Frame& frame) {
    const MatchTime view = frame.drawn.view.time;
    const std::int64_t interval = game_.rules.time.snapshot_interval();
    const Tick held{((view - reach_).tick().number / interval + 1) * interval};
    if (held > view.tick()) return;
    auto shot = forge(frame.clock.value(), View{MatchTime::at(held)});
    if (!shot) return;
    shot->attack.view = {view,
                         frame.drawn.view.placement,
                         {{shot->target, {static_cast<std::uint8_t>(view.tick() - held), 0}}}};
    launch(shot, frame, CheatKind::altered);
}

/// All at once, one attack for each cooldown from beyond the oldest time allowed to beyond the newest.
void AttackForger::spend_banked_time(const Client::Frame& frame) {
    const TimeRules& rules = game_.rules.time;
    const MatchTime arrival =
        frame.clock.value() + rate_.duration(client_.channel().round_trip().smoothed() / 2);
    const Duration step = rate_.duration(std::max<Nanos>(weapon_.cooldown, clock_doubt));
    const MatchTime last = arrival + rate_.duration(rules.max_future) + step;
    for (MatchTime fire = arrival - rate_.duration(rules.max_view_age - clock_doubt) - step; fire <= last;
         fire = fire + step) {
        launch(forge(fire, view_at(std::min(fire, frame.drawn.view.time))), frame, CheatKind::altered);
    }
}

View AttackForger::view_at(MatchTime time) const {
    return choose_view(client_.history(), std::max(time, MatchTime{}), view_limits(game_.rules.time)).view;
}

std::optional<AttackForger::ForgedAttack> AttackForger::forge(MatchTime fire, const View& view) {
    const History& history = client_.history();
    const EntityId self{id()};
    const MatchTime newest = MatchTime::at(history.newest_closed().value_or(Tick{}));
    const auto own = history.rewind(self, view_at(std::min(fire, newest)));
    if (!own || (own->state().flags & pose_flags::dead) != 0 || fire < MatchTime{}) return std::nullopt;

    const std::uint32_t bodies = stage_.actor_count();
    const auto start = static_cast<std::uint32_t>(dice_.bits() % bodies);
    for (std::uint32_t i = 0; i < bodies; ++i) {
        const auto target = history.rewind(EntityId{(start + i) % bodies + 1}, view);
        if (!target || target->state().team == own->state().team) continue;
        if ((target->state().flags & pose_flags::dead) != 0) continue;
        const Vec3 eye = own->eye(), origin = is_move(weapon_) ? own->position() : eye;
        const Vec3 direction = aim_at(weapon_, eye, {target->position(), target->eye(), Vec3(0)}, Vec3(0));
        const auto weapon = static_cast<WeaponIndex>(stage_.scenario.weapon_of(id()));
        ForgedAttack forged{{0,
                             self,
                             weapon,
                             client_.epoch(),
                             fire,
                             view,
                             {saturate_point(origin), quantise_direction(direction).value()}},
                            target->state().entity,
                            glm::distance(eye, target->eye()),
                            {origin, direction},
                            view.time};
        if (suits(forged, eye, target->eye())) return forged;
    }
    return std::nullopt;
}

bool AttackForger::suits(const ForgedAttack& forged, const Vec3& eye, const Vec3& target) const {
    if (cheat_ == Cheat::forged_origin) return forged.distance_m > far_m;
    const bool is_hidden = game_.level.blocks(eye, target);
    if (cheat_ != Cheat::wall) return !is_hidden;
    // It is no cheat to shoot through a wall that the weapon pierces.
    return is_hidden &&
           (!std::holds_alternative<RayWeapon>(weapon_.kind) ||
            judge_shot(forged.attack, {forged.attack.attacker}, {}, game_, client_.history()).reason ==
                Reason::wall);
}

void AttackForger::launch(const std::optional<ForgedAttack>& forged, const Client::Frame& frame,
                          CheatKind kind) {
    if (!forged || unacknowledged_.full()) return;
    const View& drawn = frame.drawn.view;
    Attack attack = forged->attack;
    attack.number = next_number_++;
    if (cheat_ == Cheat::wall) attack.claim = Claim{forged->target};
    unacknowledged_.push_back(attack);
    sent_[attack.number] = {stage_.now(), drawn.time, forged->shown, std::nullopt};

    Act honest{
        id(), stage_.team_of(id()), attack.weapon, to_ticks(drawn.time.fractions), forged->honest_aim, {}, {},
        {}};
    honest.rig = stage_.rig_of(id());
    client_.history().for_each_body(drawn, [&](const Body& body) {
        honest.drawn.push_back({static_cast<hantei_entity>(body.state().entity),
                                drawn.placement.from(drawn.time).number,
                                drawn.placement.to(drawn.time).number, body.fraction()});
    });
    if (const auto rules = pellet_rules(weapon_);
        rules && rules->spread_degrees > 0 && !rules->secret_spread) {
        for (const FixedDirection& pellet :
             pellet_directions(attack, client_.channel().welcome().value().seed, weapon_)) {
            honest.pellets.push_back(glm::normalize(decode(pellet)));
        }
    }
    stage_.ledger.cheated(id(), attack.number, std::move(honest), kind);
}

void AttackForger::on_received(const ServerPacket& packet) {
    next_number_ = std::max(next_number_, packet.next_attack);
    while (!unacknowledged_.empty() && as_attack(unacknowledged_.front()).number < packet.next_attack) {
        unacknowledged_.erase(unacknowledged_.begin());
    }
}

void AttackForger::on_verdict(const Event& event) {
    const VerdictHead& head = event.head;
    const auto found = sent_.find(head.number);
    if (found == sent_.end()) return;
    Victims victims;
    for (const RuledContact& ruled : event.contacts) {
        if (is_hit(ruled.contact.kind)) victims.insert(static_cast<hantei_entity>(ruled.contact.entity));
    }
    stage_.ledger.cheater_heard(id(), head.number, static_cast<std::uint8_t>(head.outcome),
                                static_cast<std::uint8_t>(head.reason), victims);
    if (!head.is_final()) return;

    Sent& sent = found->second;
    sent.was_accepted = head.outcome != Outcome::refused;
    if (head.outcome != Outcome::refused) {
        const Duration gained = sent.drawn - (head.clamped ? head.used : sent.shown);
        stage_.run.report.add_backtrack(rate_.seconds(gained) * 1000);
    }
    if (sent.probe) learn_lift(*sent.probe, head.outcome != Outcome::refused);
    learn_reach(sent, head);
    measure_burst();
}

/// A clamp shows it just where the limit lies, and it creeps back up to that.
void AttackForger::learn_reach(const Sent& sent, const VerdictHead& verdict) {
    const Duration nudge = rate_.duration(from_ms(0.25)), retreat = rate_.duration(clock_doubt);
    if (verdict.clamped && verdict.used < sent.drawn) {
        reach_ = sent.drawn - verdict.used - nudge - nudge;
    } else if (verdict.clamped || verdict.outcome == Outcome::refused) {
        reach_ = std::max(sent.drawn - sent.shown - retreat - retreat, retreat);
    } else {
        reach_ = reach_ + nudge;
    }
}

/// The bucket's highest level is the most by which any window held more attacks than cooldowns.
void AttackForger::measure_burst() {
    for (; !sent_.empty() && sent_.begin()->second.was_accepted.has_value(); sent_.erase(sent_.begin())) {
        const Sent& sent = sent_.begin()->second;
        if (sent.was_accepted != true || weapon_.cooldown == Millis(0)) continue;
        burst_ = std::max(burst_ - to_seconds(sent.at - burst_at_) / to_seconds(weapon_.cooldown), 0.0) + 1;
        burst_at_ = sent.at;
        stage_.run.report.cheat_burst = std::max(stage_.run.report.cheat_burst, burst_);
    }
}

}  // namespace hantei::sim
