#include "client-sim/motion/walker.hpp"

#include <algorithm>

namespace hantei::sim {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double run_mps = 6, jump_mps = 4, gravity_mps2 = 14;
constexpr double acceleration_mps2 = 40;
constexpr double turn_radians_per_s = 7;
constexpr double stride_m = 2.6;
/// How far its feet may lag behind a rising or falling floor at full speed.
constexpr double stair_lag_m = 0.2;
/// With a navigation grid: of its decisions, the share that follow a route. The rest dodge.
constexpr double travel_chance = 0.75;
constexpr double crouch_chance = 0.1, jump_chance = 0.15;
/// A body that hugs walls is this wide, and keeps its root this far from them. Its eye leans further.
constexpr double slim_radius_m = 0.25, hug_m = 0.27;
/// It looks for walls at this height, follows one that is this near, and makes for one that is this near.
constexpr double waist_m = 1, wall_touch_m = 0.7, wall_sight_m = 12;
/// At a corner, in each step: the chance that it ducks back behind the wall.
constexpr double duck_back_chance = 0.1;

Vec3 toward(double heading) {
    return {std::sin(heading), 0, std::cos(heading)};
}

double heading_of(const Vec3& way) {
    return std::atan2(way.x, way.z);
}

double approach(double value, double goal, double most) {
    return value + std::clamp(goal - value, -most, most);
}

Vec3 approach(const Vec3& value, const Vec3& goal, double most) {
    return value + (goal - value) * (most / std::max(glm::distance(value, goal), most));
}

}  // namespace

Stride blend(const Stride& from, const Stride& to, double share) {
    const auto mix = [share](const auto& a, const auto& b) { return a + (b - a) * share; };
    return {mix(from.position, to.position),
            mix(from.yaw, to.yaw),
            {mix(from.gait.velocity_mps, to.gait.velocity_mps), mix(from.gait.phase, to.gait.phase),
             mix(from.gait.crouch, to.gait.crouch), mix(from.gait.airborne, to.gait.airborne),
             mix(from.gait.lean, to.gait.lean)}};
}

Walker::Walker(const Ground& ground, double height_m, double top_speed_mps, Dice dice, bool hugs_walls)
    : ground_(ground),
      height_m_(height_m),
      run_mps_(std::min(run_mps, 0.7 * top_speed_mps)),
      jump_mps_(std::min(jump_mps, 0.45 * top_speed_mps)),
      dash_mps_(0.88 * top_speed_mps),
      hugs_walls_(hugs_walls),
      radius_m_(hugs_walls ? slim_radius_m : Ground::clearance_m),
      dice_(dice) {
    move_to(ground.spawn_point(dice_));
    stride_.yaw = dice_.angle();
    stride_.gait.phase = dice_.angle();
}

void Walker::move_to(const Vec3& place) {
    stride_.position = place;
    floor_m_ = place.y;
    leap_m_ = leap_mps_ = resolve_s_ = 0;
    if (const NavGrid* grid = ground_.nav_grid()) goal_ = grid->goal_near(place, dice_);
    // A body that is taken over in the middle of a jump comes down from there.
    for (const double drop_m : {0.0, 0.5}) {
        if (const auto floor = ground_.floor_near(place - up * drop_m, height_m_, radius_m_)) {
            floor_m_ = *floor;
            return;
        }
    }
}

bool Walker::blink(double distance_m) {
    for (int tries = 0; tries < 8; ++tries) {
        Vec3 place = stride_.position + toward(dice_.angle()) * (distance_m * (1 - 0.1 * tries));
        place.y = floor_m_;
        if (!ground_.floor_near(place, height_m_)) continue;
        move_to(place);
        return true;
    }
    return false;
}

void Walker::step(double dt_s) {
    resolve_s_ -= dt_s;
    dash_s_ -= dt_s;
    if (resolve_s_ <= 0) make_up_mind();
    follow_route();
    follow_wall();
    walk(dt_s);
    rise_and_fall(dt_s);
    turn(dt_s);

    Gait& gait = stride_.gait;
    // Eased, so that the limbs do not snap when the body glances off a wall.
    gait.velocity_mps =
        approach(gait.velocity_mps, about_y(-stride_.yaw) * velocity_mps_, acceleration_mps2 * dt_s);
    gait.phase += glm::length(velocity_mps_) * dt_s * (2 * pi / stride_m);
    gait.crouch = approach(gait.crouch, crouches_ ? 1 : 0, 5 * dt_s);
    gait.airborne = approach(gait.airborne, leap_m_ > 0 ? 1 : 0, 5 * dt_s);
    gait.lean = approach(gait.lean, wall_normal_ ? lean_ : 0, 5 * dt_s);
}

void Walker::make_up_mind() {
    resolve_s_ = dice_.between(0.3, 1.3);
    heading_ = dice_.angle();
    facing_ = heading_ + (dice_.chance(0.5) ? 0 : dice_.between(-0.6 * pi, 0.6 * pi));
    crouches_ = dice_.chance(crouch_chance);
    avoids_wall_ = false;
    const double apex_m = jump_mps_ * jump_mps_ / (2 * gravity_mps2);
    const Vec3 feet{stride_.position.x, floor_m_, stride_.position.z};
    if (dice_.chance(jump_chance) && !crouches_ && leap_m_ == 0 &&
        ground_.floor_near(feet, height_m_ + apex_m, radius_m_)) {
        leap_mps_ = jump_mps_;
    }
    wall_side_ = 0;
    if (hugs_walls_ && dice_.chance(quarry_ ? 0.25 : 0.8)) head_for_wall();
    is_travelling_ = ground_.nav_grid() != nullptr && wall_side_ == 0 && dice_.chance(travel_chance);
    glance_ = facing_ - heading_;
}

void Walker::follow_route() {
    if (!is_travelling_ || quarry_) return;
    const Vec3 feet{stride_.position.x, floor_m_, stride_.position.z};
    if (const auto waypoint = ground_.nav_grid()->waypoint(feet, goal_)) {
        heading_ = heading_of(*waypoint - feet);
        facing_ = heading_ + glance_;
    } else {
        goal_ = ground_.nav_grid()->goal_near(feet, dice_);
    }
}

Vec3 Walker::waist() const {
    return {stride_.position.x, floor_m_ + waist_m, stride_.position.z};
}

void Walker::head_for_wall() {
    wall_side_ = dice_.chance(0.5) ? 1 : -1;
    lean_ = static_cast<double>(dice_.index(3)) - 1;
    double nearest_m = wall_sight_m;
    constexpr int directions = 24;
    for (int i = 0; i < directions; ++i) {
        const double heading = 2 * pi * i / directions;
        if (const auto distance_m = ground_.distance_to_wall(waist(), toward(heading), nearest_m)) {
            nearest_m = *distance_m;
            heading_ = heading;
        }
    }
}

/// Turns along the wall, and toward it or away until it is `hug_m` off.
void Walker::follow_wall() {
    const std::optional<Vec3> last_normal = std::exchange(wall_normal_, std::nullopt);
    const auto out = wall_side_ != 0 ? ground_.from_wall(waist(), wall_touch_m) : std::nullopt;
    if (!out) return;
    const Vec3 normal = glm::normalize(*out);
    wall_normal_ = normal;
    const bool is_at_corner = last_normal && glm::dot(*last_normal, normal) < 0.999;
    if (is_at_corner && dice_.chance(duck_back_chance)) wall_side_ = -wall_side_;
    heading_ = heading_of(glm::cross(up, normal) * wall_side_ + normal * (2 * (hug_m - glm::length(*out))));
}

Vec3 Walker::wished_velocity() const {
    double heading = heading_;
    if (quarry_ && !avoids_wall_ && wall_side_ == 0) {
        const Vec3 way = (*quarry_ - stride_.position) * Vec3(1, 0, 1);
        const double weave = std::sin(heading_);
        heading = heading_of(way) + (glm::length(way) > circle_m_ ? weave / 2 : std::copysign(1.8, weave));
    }
    // On a steep stair it slows until its feet keep up with the floor.
    const double lag_m = std::abs(floor_m_ + leap_m_ - stride_.position.y);
    const double pace = std::clamp(2 - lag_m / stair_lag_m, 0.25, 1.0);
    return toward(heading) * pace * (dash_s_ > 0 ? dash_mps_ : crouches_ ? 0.6 * run_mps_ : run_mps_);
}

void Walker::walk(double dt_s) {
    if (try_move(approach(velocity_mps_, wished_velocity(), acceleration_mps2 * dt_s), dt_s)) return;
    // One that follows a wall slides along it, or turns back where it cannot.
    if (wall_normal_) {
        const Vec3 wish = wished_velocity();
        if (try_move(wish - *wall_normal_ * glm::dot(wish, *wall_normal_), dt_s)) return;
        wall_side_ = -wall_side_;
    }
    // One on a route turns sharply, and sidesteps what it has run into.
    for (const double aside : {0.0, 0.5, -0.5, 1.0, -1.0}) {
        if (is_travelling_ && try_move(about_y(aside) * wished_velocity(), dt_s)) return;
    }
    is_travelling_ = false;
    avoids_wall_ = true;
    resolve_s_ = dice_.between(0.3, 0.8);
    for (int tries = 0; tries < 6; ++tries) {
        facing_ = heading_ = dice_.angle();
        if (try_move(wished_velocity(), dt_s)) return;
    }
    velocity_mps_ = Vec3(0);
}

bool Walker::try_move(const Vec3& velocity_mps, double dt_s) {
    const Vec3 place = Vec3(stride_.position.x, floor_m_, stride_.position.z) + velocity_mps * dt_s;
    const double rising_mps = std::max(leap_mps_, 0.0);
    const auto floor = ground_.floor_near(
        place, height_m_ + leap_m_ + rising_mps * rising_mps / (2 * gravity_mps2), radius_m_);
    if (!floor) return false;
    stride_.position = {place.x, stride_.position.y, place.z};
    velocity_mps_ = velocity_mps;
    floor_m_ = *floor;
    return true;
}

void Walker::rise_and_fall(double dt_s) {
    leap_m_ += (leap_mps_ - gravity_mps2 * dt_s / 2) * dt_s;
    leap_mps_ -= gravity_mps2 * dt_s;
    if (leap_m_ <= 0) leap_m_ = leap_mps_ = 0;
    // A stair is climbed no faster than a jump rises.
    stride_.position.y = approach(stride_.position.y, floor_m_ + leap_m_, jump_mps_ * dt_s);
}

void Walker::turn(double dt_s) {
    const double facing = quarry_ ? heading_of(*quarry_ - stride_.position) : facing_;
    stride_.yaw += approach(0, std::remainder(facing - stride_.yaw, 2 * pi), turn_radians_per_s * dt_s);
}

}  // namespace hantei::sim
