#include "client-sim/match/actor.hpp"

#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double mean_s_between_jumps = 30;
constexpr double spawn_protection_s = 0.4;
/// Beyond the game's own wait, since an owner's clock is not the server's.
constexpr double respawn_margin_s = 0.5;
constexpr double guard_chance = 0.2;

/// So that no two bodies move in step.
double draw_clip_offset_s(const Scenario& scenario, Dice& dice) {
    if (scenario.performer) return dice.between(0, scenario.performer->length_s());
    return scenario.clip ? dice.between(0, 2 * scenario.clip->length_s()) : 0;
}

}  // namespace

Actor::Actor(const Stage& stage, hantei_entity entity, std::int64_t first_tick)
    : scenario_(stage.scenario),
      entity_(entity),
      rig_(stage.rig_of(entity)),
      dice_(stage.dice(RandomStream::motion, entity)),
      walker_(*scenario_.ground, scenario_.height_m(rig_), scenario_.game->rigs[rig_].limits.speed_mps,
              dice_.fork(0)),
      status_{.team = stage.team_of(entity)},
      clip_offset_s_(draw_clip_offset_s(scenario_, dice_)),
      first_tick_(first_tick),
      moments_{{walker_.stride(), status_}} {}

void Actor::take_over(const Vec3& position, const Status& status) {
    walker_.move_to(position);
    status_.life = status.life;
    status_.discontinuity = status.discontinuity;
    if (status.has(HANTEI_POSE_DEAD)) kill(status.life);
    moments_ = {{walker_.stride(), status_}};
}

void Actor::kill(std::uint16_t life) {
    if (life != status_.life || status_.has(HANTEI_POSE_DEAD)) return;
    status_.flags = HANTEI_POSE_DEAD;
    dead_s_ = to_seconds(scenario_.game->rules.damage.respawn) + respawn_margin_s;
}

void Actor::sample(double tick, Sample& out) {
    const double offset = std::max(tick - static_cast<double>(first_tick_), 0.0);
    const auto index = static_cast<std::size_t>(offset);
    while (moments_.size() < index + 2) {
        make_tick();
    }
    const Moment &from = moments_[index], &to = moments_[index + 1];
    const double share = from.status.continues(to.status) ? offset - static_cast<double>(index) : 0;
    const Stride stride = blend(from.stride, to.stride, share);

    out.entity = entity_;
    out.rig = rig_;
    out.status = from.status;
    out.position = stride.position;
    out.rotation = about_y(stride.yaw);
    const double clip_s = tick / scenario_.tick_hz() + clip_offset_s_;
    if (scenario_.is_performed(rig_)) {
        scenario_.performer->pose(clip_s, out.ends);
    } else {
        const auto& clip = scenario_.clip;
        scenario_.puppets[rig_].pose(clip ? clip->at(clip_s) : stance_of(stride.gait), out.ends);
    }
}

void Actor::forget_before(std::int64_t tick) {
    for (; first_tick_ < tick && moments_.size() > 1; ++first_tick_) {
        moments_.pop_front();
    }
}

void Actor::make_tick() {
    const double dt_s = 1 / scenario_.tick_hz();
    // An owner may not move its bodies about at will. A host may.
    const bool may_jump = scenario_.options.mode != Mode::standalone;
    if (status_.has(HANTEI_POSE_DEAD)) {
        dead_s_ -= dt_s;
        if (dead_s_ <= 0) reappear();
    } else if (may_jump && dice_.chance(dt_s / mean_s_between_jumps)) {
        if (dice_.chance(0.5)) {
            reappear();
        } else {
            ++status_.discontinuity;
            walker_.move_to(scenario_.ground->spawn_point(dice_));
        }
    } else {
        walker_.step(dt_s);
        protected_s_ -= dt_s;
        guard_s_ -= dt_s;
        set_flag(HANTEI_POSE_INVULNERABLE, protected_s_ > 0);
        if (guard_s_ <= 0) {
            guard_s_ = dice_.between(0.3, 1);
            set_flag(HANTEI_POSE_BLOCKING, dice_.chance(guard_chance));
        }
    }
    moments_.push_back({walker_.stride(), status_});
}

void Actor::reappear() {
    ++status_.life;
    status_.flags = 0;
    // Only a host can make a body invulnerable.
    protected_s_ = scenario_.options.mode == Mode::standalone ? 0 : spawn_protection_s;
    walker_.move_to(scenario_.ground->spawn_point(dice_));
}

void Actor::set_flag(int flag, bool on) {
    status_.flags = static_cast<std::uint16_t>(on ? status_.flags | flag : status_.flags & ~flag);
}

}  // namespace hantei::sim
