#pragma once

#include "client-sim/motion/ground.hpp"
#include "client-sim/motion/stance.hpp"

namespace hantei::sim {

/// Where a walker is, and how it moves.
struct Stride {
    Vec3 position{0};
    /// About +Y. It is not wrapped, so two strides blend plainly.
    double yaw = 0;
    Gait gait;
};

[[nodiscard]] Stride blend(const Stride& from, const Stride& to, double share);

/// Runs about as a player does who would rather not be hit: it turns without warning, strafes, crouches and
/// jumps, and stays clear of the walls.
class Walker {
public:
    /// It keeps well under `top_speed_mps`, even in a jump.
    Walker(const Ground& ground, double height_m, double top_speed_mps, Dice dice);

    [[nodiscard]] const Stride& stride() const { return stride_; }

    void step(double dt_s);
    void move_to(const Vec3& place);
    /// To face and to close in on, until it is told otherwise.
    void chase(const std::optional<Vec3>& quarry) { quarry_ = quarry; }

private:
    void make_up_mind();
    [[nodiscard]] Vec3 wished_velocity() const;
    void walk(double dt_s);
    [[nodiscard]] bool try_move(const Vec3& velocity_mps, double dt_s);
    void rise_and_fall(double dt_s);
    void turn(double dt_s);

    const Ground& ground_;
    double height_m_, run_mps_, jump_mps_;
    Dice dice_;

    Stride stride_;
    Vec3 velocity_mps_{0};
    double floor_m_ = 0;
    /// Above the floor, and how fast that grows.
    double leap_m_ = 0, leap_mps_ = 0;

    // What it means to do, and for how much longer.
    double heading_ = 0, facing_ = 0, resolve_s_ = 0;
    bool crouches_ = false, avoids_wall_ = false;
    std::optional<Vec3> quarry_;
};

}  // namespace hantei::sim
