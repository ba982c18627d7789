#include "client-sim/match/fighter.hpp"

#include "client-sim/match/aim.hpp"
#include "client-sim/oracle/figure.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr Millis look_interval{100}, swing_look_interval{45};
/// So that some attacks go into walls.
constexpr double chance_to_overlook_wall = 0.1;

}  // namespace

const Sighting* Look::find(hantei_entity entity) const {
    const auto found =
        std::find_if(sightings.begin(), sightings.end(), [&](auto& body) { return body.entity == entity; });
    return found == sightings.end() ? nullptr : &*found;
}

Fighter::Fighter(const Stage& stage, Actor& actor, bool is_eager)
    : stage_(stage),
      weapon_(stage.scenario.game->weapons[stage.scenario.weapon_of(actor.entity())]),
      actor_(actor),
      is_eager_(is_eager),
      dice_(stage.dice(RandomStream::tactics, actor.entity())) {
    // Whoever ran the body before may just have attacked with it.
    attacked(stage.now());
    swing_end_ = {};
}

bool Fighter::wants_look(Instant now) const {
    return now >= next_look_ || (now >= next_attack_ && is_in_range_);
}

bool Fighter::is_enemy(const Sighting& body) const {
    return body.status.team != self_.status.team && body.entity != stage_.door() &&
           !body.status.has(HANTEI_POSE_DEAD);
}

const Sighting* Fighter::choose_target(const Look& look, const Vec3& eye, Instant now) {
    const Sighting* best = look.find(target_.entity);
    if (best != nullptr && is_enemy(*best) && now < next_target_) return best;

    next_target_ = now + from_seconds(dice_.between(0.5, 1.5));
    const bool minds_walls = !dice_.chance(chance_to_overlook_wall);
    const bool is_close_fight = std::holds_alternative<MeleeWeapon>(weapon_.kind);
    best = nullptr;
    double least_cost = never;
    for (const Sighting& body : look.sightings) {
        if (!is_enemy(body)) continue;
        double cost = glm::distance(eye, body.eye) * dice_.between(1, is_close_fight ? 1.5 : 5);
        if (cost < least_cost && minds_walls && stage_.scenario.game->level.blocks(eye, body.eye)) cost *= 10;
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = &body;
    }
    return best;
}

void Fighter::watch(const Sighting& target, double view) {
    const double dt_s = (view - target_view_) / stage_.scenario.tick_hz();
    if (target.entity != target_.entity || !target.status.continues(target_.status)) {
        target_velocity_mps_ = Vec3(0);
    } else if (dt_s > 0) {
        target_velocity_mps_ = (target.position - target_.position) * Vec3(1, 0, 1) / dt_s;
    }
    target_ = target;
    target_view_ = view;
}

std::optional<Fighter::Move> Fighter::decide(const Look& look, double own_tick, Instant now) {
    next_look_ = now + look_interval;
    is_in_range_ = false;
    actor_.sample(own_tick, self_);
    if (const Sighting* own = look.find(entity())) drawn_status_ = own->status;
    // A player is not in a new place until the match has shown it there.
    if (!drawn_status_ || !drawn_status_->continues(self_.status)) return std::nullopt;
    if (self_.status.has(HANTEI_POSE_DEAD) || drawn_status_->has(HANTEI_POSE_DEAD)) return std::nullopt;

    const Vec3 eye = Figure(stage_.scenario.game->rigs[self_.rig], self_, nullptr, 0).eye();
    const Sighting* target = choose_target(look, eye, now);
    if (target == nullptr) return std::nullopt;
    watch(*target, look.view);

    const double distance_m = glm::distance(eye, target->eye), range_m = useful_range_m(weapon_);
    const bool must_close_in = distance_m > range_m || std::holds_alternative<MeleeWeapon>(weapon_.kind);
    actor_.chase(must_close_in ? std::optional(target->position) : std::nullopt);
    is_in_range_ = distance_m <= range_m;

    const bool steers = now < swing_end_;
    if (steers) {
        next_look_ = now + swing_look_interval;
    } else if (is_in_range_ && now >= next_attack_) {
        error_ = {dice_.normal(), dice_.normal(), dice_.normal()};
    } else {
        return std::nullopt;
    }
    return Move{{eye, aim_at(weapon_, eye, {target->position, target->eye, target_velocity_mps_}, error_)},
                steers};
}

void Fighter::attacked(Instant now) {
    next_attack_ = now + weapon_.cooldown + (is_eager_ ? Nanos(0) : from_seconds(dice_.between(1, 4)));
    if (!is_eager_ || !std::holds_alternative<MeleeWeapon>(weapon_.kind)) return;
    swing_end_ = now + duration_of(weapon_);
    next_look_ = now + swing_look_interval;
}

Act Fighter::act_of(const Look& look, const Aim& aim) const {
    const std::uint8_t team = drawn_status_.value_or(self_.status).team;
    return {entity(), team, stage_.scenario.weapon_of(entity()), look.view, aim, {}, look.drawn, {}};
}

}  // namespace hantei::sim
