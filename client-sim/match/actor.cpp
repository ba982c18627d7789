#include "client-sim/match/actor.hpp"

#include "client-sim/match/c_values.hpp"
#include "client-sim/oracle/oracle.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

constexpr double mean_s_between_jumps = 30;
constexpr double spawn_protection_s = 0.4;
/// Beyond the game's own wait, since an owner's clock is not the server's.
constexpr double respawn_margin_s = 0.5;
constexpr double guard_chance = 0.2;
/// How far past something that the host did a player can go on predicting: more than its longest round trip.
constexpr double longest_misprediction_s = 1;

constexpr double blink_m = 10, dash_s = 0.4;
/// With `spawn-fire`: the mean life, and how long a host leaves a body dead.
constexpr double mean_life_s = 6, quick_respawn_s = 1;
/// With `spawn-fire`: every other corpse is taken away this long before its respawn.
constexpr double absence_s = 0.5;
/// With `spawn-fire`: a new life starts at this scale, and grows to 1 at this rate.
constexpr double spawn_scale = 0.7, growth_per_s = 0.6;
/// A crew rides for the first part of each shift, and has other seats in the next one.
constexpr double shift_s = 6, ride_s = 3.5;

/// So that no two bodies move in step.
double draw_clip_offset_s(const Scenario& scenario, Dice& dice) {
    if (scenario.performer) return dice.between(0, scenario.performer->length_s());
    return scenario.clip ? dice.between(0, 2 * scenario.clip->length_s()) : 0;
}

}  // namespace

Actor::Actor(const Stage& stage, hantei_entity entity, std::int64_t first_tick)
    : stage_(stage),
      scenario_(stage.scenario),
      entity_(entity),
      rig_(stage.rig_of(entity)),
      behaviours_(stage.behaviours_of(entity)),
      dice_(stage.dice(RandomStream::motion, entity)),
      walker_(*scenario_.ground, scenario_.height_m(rig_), scenario_.game->rigs[rig_].limits.speed_mps,
              dice_.fork(0), behaviours_.corners),
      state_{{.team = stage.team_of(entity)}, scenario_.weapon_of(entity)},
      wounds_(*scenario_.game),
      clip_offset_s_(draw_clip_offset_s(scenario_, dice_)),
      first_tick_(first_tick) {
    state_.seat = seat_due();
    moments_.push_back({walker_.stride(), scale_, state_});
}

void Actor::take_over(const Vec3& position, const Status& status) {
    walker_.move_to(position);
    state_.status.life = status.life;
    state_.status.discontinuity = status.discontinuity;
    state_.status.parts_off = status.parts_off;
    if (status.has(HANTEI_POSE_DEAD))
        die(to_seconds(scenario_.game->rules.damage.respawn) + respawn_margin_s);
    moments_ = {{walker_.stride(), scale_, state_}};
}

void Actor::hurt(const hantei_attack_contact& contact) {
    if (contact.life != state_.status.life || state_.status.has(HANTEI_POSE_DEAD)) return;
    if (stage_.is_zombie(entity_) && wounds_.take(contact, state_.status.parts_off))
        ++stage_.run.report.parts_removed;
    if (killed_life_ == contact.life || (!is_kill(contact) && !wounds_.are_fatal())) return;
    ++stage_.run.report.deaths;
    kill(contact.life);
}

std::int64_t Actor::next_tick() const {
    return first_tick_ + static_cast<std::int64_t>(moments_.size());
}

const Actor::Moment& Actor::moment(const OwnTime& time, std::int64_t later) {
    const std::int64_t now = std::max(static_cast<std::int64_t>(time.predicted), first_tick_),
                       tick = now + later;
    while (next_tick() <= tick) {
        make_tick();
    }
    for (Misprediction& wrong : mispredictions_) {
        if (static_cast<double>(wrong.tick) <= time.heard || wrong.tick > tick) continue;
        Moment& believed = wrong.moments[std::min<std::size_t>(tick - wrong.tick, wrong.moments.size() - 1)];
        // A change of weapon is the player's own input, so it knows of that whatever else it has not heard.
        believed.state.weapon = moments_[tick - first_tick_].state.weapon;
        return believed;
    }
    return moments_[tick - first_tick_];
}

void Actor::sample(const OwnTime& time, Sample& out) {
    const double tick = std::max(time.predicted, static_cast<double>(first_tick_));
    const Moment &from = moment(time, 0), &to = moment(time, 1);
    const double share = from.state.status.continues(to.state.status) ? tick - std::floor(tick) : 0;
    Stride stride = blend(from.stride, to.stride, share);

    out.entity = entity_;
    out.rig = rig_;
    out.status = from.state.status;
    out.scale = glm::mix(from.scale, to.scale, share);
    out.weapons = behaviours_.swap ? 1U << slot_of(from.state.weapon, *scenario_.game) : all_weapons;
    out.parent = 0;
    out.place({stride.position, about_y(stride.yaw)});
    if (const std::optional<VehicleSeat>& seat = from.state.seat) {
        const Circuit& circuit = scenario_.circuit.value();
        out.parent = stage_.parent_of(*seat);
        out.place(circuit.parent_at(*seat, tick / scenario_.tick_hz()) * circuit.place_of(*seat));
        stride.gait = {};
    }
    const double clip_s = tick / scenario_.tick_hz() + clip_offset_s_;
    if (scenario_.is_performed(rig_)) {
        scenario_.performer->pose(clip_s, out.ends, out.bones);
    } else {
        const auto& clip = scenario_.clip;
        Stance stance = clip ? clip->at(clip_s) : stance_of(stride.gait);
        if (const auto phase = swipe_phase(tick)) {
            stance = with_swipe(stance, *phase);
            out.status.flags |= clawing_flag;
        }
        scenario_.puppets[rig_].pose(stance, out.ends, &out.bones);
    }
}

void Actor::claw(double tick) {
    clawed_at_ = tick;
    walker_.dash(to_seconds(active_span(scenario_.game->weapons[scenario_.claw.value()]).second));
}

std::optional<double> Actor::swipe_phase(double tick) const {
    if (!clawed_at_) return std::nullopt;
    const Weapon& weapon = scenario_.game->weapons[scenario_.claw.value()];
    const auto [from, to] = active_span(weapon);
    const double ms = (tick - *clawed_at_) * 1000 / scenario_.tick_hz();
    const std::array marks_ms{0.0, to_ms(from), to_ms(to), to_ms(duration_of(weapon))};
    for (std::size_t i = 0; i + 1 < marks_ms.size(); ++i) {
        if (ms >= marks_ms[i] && ms < marks_ms[i + 1])
            return static_cast<double>(i) + (ms - marks_ms[i]) / (marks_ms[i + 1] - marks_ms[i]);
    }
    return std::nullopt;
}

void Actor::forget_before(std::int64_t tick) {
    for (; first_tick_ < tick && moments_.size() > 1; ++first_tick_) {
        moments_.pop_front();
    }
    while (!mispredictions_.empty() && mispredictions_.front().tick < tick) {
        mispredictions_.pop_front();
    }
}

/// Each team has a car. With a host its players take the seats in turn. An owner cannot teleport to a seat,
/// so in a standalone match the first half of the players ride throughout.
std::optional<VehicleSeat> Actor::seat_due() const {
    if (!behaviours_.vehicle) return std::nullopt;
    const std::uint32_t players = scenario_.options.players;
    const std::uint32_t car = (entity_ - 1) % Circuit::cars;
    std::uint32_t place = (entity_ - 1) / Circuit::cars + car;
    if (has_host()) {
        const double shifts = static_cast<double>(next_tick()) / scenario_.tick_hz() / shift_s + 0.5 * car;
        if ((shifts - std::floor(shifts)) * shift_s >= ride_s) return std::nullopt;
        const std::uint32_t crew = (players + Circuit::cars - 1) / Circuit::cars;
        place = (place + static_cast<std::uint32_t>(shifts)) % std::max(crew, VehicleSeat::per_car);
    } else if (2 * entity_ > players + 1) {
        return std::nullopt;
    }
    return place < VehicleSeat::per_car
               ? std::optional(VehicleSeat{car, static_cast<VehicleSeat::Role>(place)})
               : std::nullopt;
}

void Actor::make_tick() {
    const double dt_s = 1 / scenario_.tick_hz();
    const Walker undisturbed = walker_;
    if (apply_fate(dt_s)) {
        if (has_host()) note_misprediction(undisturbed);
    } else if (!state_.status.has(HANTEI_POSE_DEAD)) {
        live(dt_s);
    }
    moments_.push_back({walker_.stride(), scale_, state_});
}

bool Actor::apply_fate(double dt_s) {
    const double respawn_s = to_seconds(scenario_.game->rules.damage.respawn) + respawn_margin_s;
    if (state_.status.has(HANTEI_POSE_DEAD)) {
        dead_s_ -= dt_s;
        const bool is_cleared = behaviours_.spawn_fire && has_host() && state_.status.life % 2 == 0;
        state_.is_present = !is_cleared || dead_s_ > absence_s;
        if (dead_s_ > 0) return false;
        reappear();
    } else if (std::exchange(killed_life_, std::nullopt) == state_.status.life) {
        die(respawn_s);
    } else if (behaviours_.spawn_fire && can_be_killed() && dice_.chance(dt_s / mean_life_s)) {
        die(has_host() ? quick_respawn_s : respawn_s);
    } else if (state_.seat != seat_due()) {
        state_.seat = seat_due();
        teleport();
    } else if (has_host() && dice_.chance(dt_s / mean_s_between_jumps)) {
        dice_.chance(0.5) ? reappear() : teleport();
    } else {
        return false;
    }
    return true;
}

/// An owner dies on hearing a verdict, which takes until others have seen its new life and shot it.
bool Actor::can_be_killed() const {
    return stage_.is_playing && (has_host() || protected_s_ < -spawn_protection_s);
}

void Actor::live(double dt_s) {
    if (!state_.seat) walker_.step(dt_s);
    if (behaviours_.blink) blink(dt_s);
    if (behaviours_.swap) swap_weapon(dt_s);
    scale_ = std::min(scale_ + growth_per_s * dt_s, 1.0);
    protected_s_ -= dt_s;
    guard_s_ -= dt_s;
    set_flag(HANTEI_POSE_INVULNERABLE, protected_s_ > 0);
    if (guard_s_ <= 0) {
        guard_s_ = dice_.between(0.3, 1);
        // A guard against a claw would pass for a dodge.
        set_flag(HANTEI_POSE_BLOCKING,
                 dice_.chance(guard_chance) && (!scenario_.claw || stage_.is_enemy(entity_)));
    }
}

/// An owner may not teleport, so it dashes instead.
void Actor::blink(double dt_s) {
    blink_s_ -= dt_s;
    if (blink_s_ <= 0) {
        blink_s_ = dice_.between(1.5, 3);
        if (!state_.seat && !has_host()) walker_.dash(dash_s);
        if (!state_.seat && has_host() && walker_.blink(blink_m)) ++state_.status.discontinuity;
    }
    const double cooldown_s = to_seconds(scenario_.game->weapons[state_.weapon].cooldown);
    state_.saves_shot = !state_.seat && blink_s_ < std::min(cooldown_s, 1.0);
}

/// Between its own weapon and the game's next one.
void Actor::swap_weapon(double dt_s) {
    swap_s_ -= dt_s;
    if (swap_s_ > 0) return;
    const std::uint32_t own = scenario_.weapon_of(entity_);
    const auto next = std::ranges::upper_bound(scenario_.wieldable, own);
    const std::uint32_t other = next != scenario_.wieldable.end() ? *next : scenario_.wieldable.front();
    state_.weapon = state_.weapon == own ? other : own;
    swap_s_ = state_.weapon == own ? dice_.between(1, 3) : dice_.between(0.3, 1);
}

/// Plays on from the last tick as if the host had done nothing.
void Actor::note_misprediction(Walker walker) {
    const double hz = scenario_.tick_hz();
    Misprediction& wrong = mispredictions_.emplace_back(Misprediction{next_tick(), {}});
    const Moment& last = moments_.back();
    const bool walks = !last.state.seat && !last.state.status.has(HANTEI_POSE_DEAD);
    const double longest_s = longest_misprediction_s * std::max(scenario_.options.time_scale, 1.0);
    wrong.moments.resize(static_cast<std::size_t>(longest_s * hz) + 1, last);
    for (std::size_t i = 0; walks && i < wrong.moments.size(); ++i) {
        walker.step(1 / hz);
        wrong.moments[i].stride = walker.stride();
    }
}

void Actor::die(double dead_s) {
    state_.status.flags = HANTEI_POSE_DEAD;
    dead_s_ = dead_s;
}

void Actor::reappear() {
    ++state_.status.life;
    state_.status.flags = 0;
    state_.status.parts_off.reset();
    wounds_ = Wounds(*scenario_.game);
    state_.seat = seat_due();
    state_.is_present = true;
    state_.saves_shot = false;
    // Only a host can make a body invulnerable, or smaller than its rig's limit.
    protected_s_ = has_host() ? spawn_protection_s : 0;
    const double least_scale = has_host() ? 0 : scenario_.game->rigs[rig_].limits.min_scale;
    if (behaviours_.spawn_fire) scale_ = std::clamp(least_scale, spawn_scale, 1.0);
    walker_.move_to(scenario_.ground->spawn_point(dice_));
}

void Actor::teleport() {
    ++state_.status.discontinuity;
    walker_.move_to(scenario_.ground->spawn_point(dice_));
}

void Actor::set_flag(int flag, bool on) {
    std::uint16_t& flags = state_.status.flags;
    flags = static_cast<std::uint16_t>(on ? flags | flag : flags & ~flag);
}

}  // namespace hantei::sim
