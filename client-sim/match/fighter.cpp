#include "client-sim/match/fighter.hpp"

#include "client-sim/match/throw.hpp"
#include "client-sim/oracle/figure.hpp"
#include "client-sim/oracle/flight.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr Millis look_interval{100}, swing_look_interval{45};
/// For how long it steers a held hazard at most.
constexpr Millis longest_beam{1000};
/// So that some attacks go into walls.
constexpr double chance_to_overlook_wall = 0.1;
/// With `sever`.
constexpr double chance_to_pick_crate = 0.3, chance_to_keep_part = 0.8;
/// Of the attacks that it charged: those that say for how long.
constexpr double chance_to_state_charge = 0.3;
/// A game keeps its camera this far from a wall that the head leans into.
constexpr double camera_radius_m = 0.08;

}  // namespace

const Sighting* Look::find(hantei_entity entity) const {
    const auto found =
        std::find_if(sightings.begin(), sightings.end(), [&](auto& body) { return body.entity == entity; });
    return found == sightings.end() ? nullptr : &*found;
}

Fighter::Fighter(const Stage& stage, Actor& actor, bool is_eager)
    : stage_(stage),
      actor_(actor),
      is_eager_(is_eager),
      dice_(stage.dice(RandomStream::tactics, actor.entity())),
      now_(stage.game_time()),
      state_{{}, stage.scenario.weapon_of(actor.entity())} {
    if (!is_eager) next_attack_ = now_ + held().cooldown + from_seconds(dice_.between(1, 4));
}

Trigger& Fighter::trigger() {
    return triggers_.try_emplace(held().cooldown_group, stage_.run.report).first->second;
}

Nanos Fighter::frame_period() const {
    return from_seconds(stage_.options.time_scale / stage_.options.fps);
}

void Fighter::release_triggers() {
    for (auto& [group, one] : triggers_) {
        one.release();
    }
}

bool Fighter::begin_frame(const OwnTime& time, double clock) {
    const Instant last_frame = std::exchange(now_, stage_.game_time());
    // A weapon promises no shots for frames that were not drawn.
    if (now_ - last_frame > frame_period() * 3 / 2) release_triggers();
    time_ = time;
    last_clock_ = std::exchange(clock_, clock);
    const Actor::State before = std::exchange(state_, actor_.state(time));
    if (before.status.life != state_.status.life) is_fresh_ = stage_.behaviours_of(entity()).spawn_fire;
    if (before.weapon != state_.weapon || before.status.life != state_.status.life) charger_.drop();
    if (before.weapon != state_.weapon) {
        release_triggers();
        next_attack_ = now_;
        if (is_held(stage_.scenario.game->weapons[before.weapon]) || is_held(held())) swing_end_ = now_;
    }
    return before != state_ || now_ >= next_look_ || (is_holding_ && now_ >= next_attack_);
}

bool Fighter::is_alive(const Sighting& body) const {
    return body.entity <= stage_.actor_count() && !body.status.has(HANTEI_POSE_DEAD);
}

bool Fighter::is_enemy(const Sighting& body) const {
    return is_alive(body) && body.status.team != state_.status.team;
}

bool Fighter::is_wanted(const Sighting& body) const {
    if (held().targets != TargetRule::allies) return is_enemy(body);
    return is_alive(body) && !is_enemy(body) && body.entity != entity();
}

bool Fighter::is_crate(const Sighting& body) const {
    return stage_.is_crate(body.entity) && !body.status.has(HANTEI_POSE_DEAD);
}

const Sighting* Fighter::nearest_ally(const Look& look, const Vec3& eye) const {
    const Sighting* nearest = nullptr;
    for (const Sighting& body : look.sightings) {
        if (!is_alive(body) || is_enemy(body) || body.entity == entity()) continue;
        if (nearest == nullptr || glm::distance(eye, body.eye) < glm::distance(eye, nearest->eye))
            nearest = &body;
    }
    return nearest;
}

const Sighting* Fighter::choose_target(const Look& look, const Vec3& eye) {
    const Sighting* best = is_fresh_ && dice_.chance(0.5) ? nearest_ally(look, eye) : nullptr;
    if (best != nullptr) {
        target_part_.reset();
        return best;
    }
    best = look.find(target_.entity);
    const bool is_target = best != nullptr && (is_wanted(*best) || is_crate(*best));
    if (is_target && now_ < next_target_) return best;

    next_target_ = now_ + from_seconds(dice_.between(0.5, 1.5));
    const bool is_unfinished = is_target && target_part_ && !best->status.parts_off[target_part_->part];
    if (is_unfinished && dice_.chance(chance_to_keep_part)) return best;
    const bool minds_walls = !dice_.chance(chance_to_overlook_wall);
    const bool is_close_fight = std::holds_alternative<MeleeWeapon>(held().kind);
    const bool severs = stage_.behaviours_of(entity()).sever;
    const bool wants_crate = severs && dice_.chance(chance_to_pick_crate);
    best = nullptr;
    double least_cost = never;
    for (const Sighting& body : look.sightings) {
        if (wants_crate ? !is_crate(body) : !is_wanted(body)) continue;
        double cost = glm::distance(eye, body.eye) * dice_.between(1, is_close_fight ? 1.5 : 5);
        if (cost < least_cost && minds_walls && stage_.scenario.game->level.blocks(eye, body.eye)) cost *= 10;
        if (cost < least_cost && severs && parts_to_break(body).empty()) cost *= 10;
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = &body;
    }
    const std::vector<Part> parts = severs && best != nullptr ? parts_to_break(*best) : std::vector<Part>{};
    target_part_ = parts.empty() ? std::nullopt : std::optional(parts[dice_.index(parts.size())]);
    return best;
}

/// Those that have health and are still on. A hazard engulfs a whole body, so it is aimed at
/// no limb.
std::vector<Fighter::Part> Fighter::parts_to_break(const Sighting& target) const {
    const Rig& rig = stage_.scenario.game->rigs[target.rig];
    const bool spares_limbs = std::holds_alternative<HazardWeapon>(held().kind);
    std::vector<Part> parts;
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        const RigCapsule& capsule = rig.capsules[i];
        if (capsule.rules.health && (!spares_limbs || capsule.material != HANTEI_NO_INDEX))
            parts.push_back({i, (capsule.a + capsule.b) / 2.0});
    }
    for (std::size_t i = 0; i < rig.boxes.size(); ++i) {
        if (rig.boxes[i].rules.health) parts.push_back({part_of_box(i), rig.boxes[i].shape.centre});
    }
    std::erase_if(parts, [&](const Part& one) { return target.status.parts_off[one.part]; });
    return parts;
}

void Fighter::watch(const Sighting& target, double view) {
    const double dt_s = (view - target_view_) / stage_.scenario.tick_hz();
    if (target.entity != target_.entity || !target.status.continues(target_.status)) {
        target_velocity_mps_ = Vec3(0);
    } else if (dt_s > 0) {
        target_velocity_mps_ = (target.root.position - target_.root.position) * Vec3(1, 0, 1) / dt_s;
    }
    target_ = target;
    target_view_ = view;
}

/// A driver predicts its car as a runner predicts itself. The others sit in the car that they draw.
void Fighter::place_self(const Look& look) {
    actor_.sample(time_, self_);
    if (!state_.seat) return;
    const Sighting* parent = look.find(self_.parent);
    if (state_.seat->role == VehicleSeat::Role::driver || parent == nullptr) {
        vehicle_lead_ = time_.predicted - look.view;
    } else {
        self_.place(parent->root * stage_.scenario.circuit.value().place_of(*state_.seat));
    }
}

Vec3 Fighter::camera() const {
    const Game& game = *stage_.scenario.game;
    const Vec3 eye = Figure(game.rigs[self_.rig], self_, nullptr, 0).eye();
    const Vec3 upright{self_.position.x, eye.y, self_.position.z};
    const double lean_m = glm::distance(upright, eye);
    if (lean_m == 0) return eye;
    const Ray lean{upright, (eye - upright) / lean_m, lean_m};
    const auto wall = game.level.cast(lean, camera_radius_m);
    return wall ? upright + lean.direction * wall->distance : eye;
}

Vec3 Fighter::place_camera(const Look& look, const Sample* posed) {
    vehicle_lead_ = 0;
    if (posed != nullptr) {
        self_ = *posed;
    } else {
        place_self(look);
    }
    return camera();
}

std::optional<Fighter::Move> Fighter::decide(const Look& look, const Sample* posed) {
    next_look_ = now_ + look_interval;
    const Vec3 eye = place_camera(look, posed);
    const Sighting* target = state_.status.has(HANTEI_POSE_DEAD) ? nullptr : choose_target(look, eye);
    const double distance_m = target != nullptr ? glm::distance(eye, target->eye) : never;
    const double range_m = useful_range_m(held());
    is_holding_ = target != nullptr && (is_fresh_ || (distance_m <= range_m && !state_.saves_shot)) &&
                  (is_eager_ || now_ >= next_attack_);
    const Charger::Action charging = is_holding_ && held().charge ? charge() : Charger::Action::release;
    is_holding_ = is_holding_ && charging == Charger::Action::release;
    const bool steers = now_ < swing_end_ && is_steered(held());
    // A swing or a beam that outlasts its cooldown promises no attack meanwhile.
    if (is_holding_ && !(steers && now_ >= cooled_at_)) {
        trigger().hold(now_, held().cooldown > Millis(0) ? held().cooldown : frame_period());
    } else {
        release_triggers();
    }
    if (target == nullptr) {
        actor_.chase(std::nullopt);
        return std::nullopt;
    }

    watch(*target, look.view);
    const bool must_close_in =
        distance_m > range_m || stage_.scenario.claw || std::holds_alternative<MeleeWeapon>(held().kind);
    actor_.chase(must_close_in ? std::optional(target->root.position) : std::nullopt);

    if (charging == Charger::Action::begin) return Move{Move::Kind::begin_charge};
    if (!steers && !is_holding_) return std::nullopt;
    if (steers) {
        next_look_ = now_ + steer_interval();
    } else {
        error_ = {dice_.normal(), dice_.normal(), dice_.normal()};
    }
    AimTarget mark{target->root.position, target->eye, target_velocity_mps_};
    if (target_part_) mark.part = target->root * target_part_->middle;
    Move move =
        steers ? Move{Move::Kind::steer, {eye, aim_at(held(), eye, mark, error_)}} : attack_on(mark, eye);
    if (is_move(held())) move.aim.origin = self_.position;
    return move;
}

/// A move plays at the root, so it is steered in every frame.
Nanos Fighter::steer_interval() const {
    return is_move(held()) ? Nanos(0) : swing_look_interval;
}

double Fighter::backdating_ms() const {
    return to_ms(stage_.scenario.time().cooldown_slack);
}

Charger::Action Fighter::charge() {
    return charger_.decide(held().charge.value(), clock_ms(), ready_ms_[held().cooldown_group],
                           backdating_ms(), dice_);
}

/// Between the two ticks around this frame. A teleport is no speed.
Vec3 Fighter::own_velocity_mps() {
    const double tick = std::floor(time_.predicted);
    Sample start, middle;
    actor_.sample({tick, time_.heard}, start);
    actor_.sample({tick + 0.5, time_.heard}, middle);
    return (middle.position - start.position) * (2 * stage_.scenario.tick_hz());
}

Fighter::Move Fighter::attack_on(const AimTarget& mark, const Vec3& eye) {
    const Weapon& weapon = held();
    Values values;
    if (weapon.charge) {
        values.charge_ms = charger_.charge_ms(*weapon.charge, clock_ms(), ready_ms_[weapon.cooldown_group]);
        values.states_charge = dice_.chance(chance_to_state_charge);
        // A game that keeps the time itself does so in whole milliseconds.
        if (values.states_charge) values.charge_ms = std::floor(values.charge_ms);
    }
    if (const auto rates = weapon.bounds ? (*weapon.bounds)[Varied::play_rate] : std::nullopt)
        values.play_rate = dice_.between(rates->low, rates->high);
    play_rate_ = values.play_rate.value_or(1);
    const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind);
    if (projectile == nullptr) return {Move::Kind::attack, {eye, aim_at(weapon, eye, mark, error_)}, values};
    if (projectile->on_wall == Response::bounce) {
        const Thrower thrower{eye, own_velocity_mps(), error_};
        const Throw chosen = choose_throw(weapon, stage_.scenario.game->level, thrower, mark, dice_);
        values.speed_mps = chosen.launch.speed_mps;
        values.added_velocity_mps = chosen.launch.added_velocity_mps;
        return {Move::Kind::attack, {eye, chosen.direction}, values};
    }
    const Launch launch{projectile->speed_mps * charged_share(values, weapon, &Charge::speed_share)};
    return {Move::Kind::attack, {eye, aim_at(weapon, eye, mark, error_, launch)}, values};
}

bool Fighter::attacked() {
    trigger().fired();
    is_fresh_ = false;
    ++attack_count_;
    const Nanos cooldown = held().cooldown;
    ready_ms_[held().cooldown_group] = clock_ms() + to_ms(cooldown);
    cooled_at_ = now_ + cooldown;
    if (is_eager_ && is_steered(held())) {
        const Millis duration =
            is_held(held()) ? std::min(duration_of(held()), longest_beam) : duration_of(held());
        swing_end_ = now_ + from_seconds(to_seconds(duration) / play_rate_);
        next_look_ = now_ + steer_interval();
    }
    if (held().charge) charger_ = {};
    if (!is_eager_) next_attack_ = now_ + cooldown + from_seconds(dice_.between(1, 4));
    if (!is_eager_ || held().charge) {
        is_holding_ = false;
        release_triggers();
        return false;
    }
    // To save drawing, it rests for as long as the weapon cannot be ready: the shot may be dated a frame
    // back, and the library's clock may be slewing.
    next_attack_ = now_ + cooldown * 9 / 10 - frame_period();
    return cooldown > Nanos(0);
}

Act Fighter::act_of(const Look& look, const Move& move, double fire) const {
    const bool is_tagged = std::holds_alternative<ProjectileWeapon>(held().kind);
    return {
        .attacker = entity(),
        .team = state_.status.team,
        .weapon = state_.weapon,
        .view = look.view,
        .aim = move.aim,
        .drawn = look.drawn,
        .life = state_.status.life,
        .fire = fire,
        .parent = self_.parent,
        .vehicle_lead = vehicle_lead_,
        .values = move.values,
        .tag = is_tagged ? scramble(std::uint64_t{entity()} << 32 | attack_count_) : 0,
        .discontinuity = state_.status.discontinuity,
        .earliest_stamp = std::min(last_clock_, clock_ - backdating_ms() * stage_.scenario.tick_hz() / 1000),
        .latest_stamp = clock_,
        .rig = self_.rig,
        .scale = self_.scale};
}

}  // namespace hantei::sim
