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
/// jumps. It stays clear of the walls, or else hugs them: it slides along them, leans, and peeks round their
/// corners. Where the ground has a navigation grid, it spends most of its time on the way to one goal after
/// another.
class Walker {
public:
    static constexpr double arms_length_m = 1.3;

    /// It keeps well under `top_speed_mps`, even in a jump, unless it dashes.
    Walker(const Ground& ground, double height_m, double top_speed_mps, Dice dice, bool hugs_walls = false);

    [[nodiscard]] const Stride& stride() const { return stride_; }

    void step(double dt_s);
    void move_to(const Vec3& place);
    /// Jumps to a free place up to `distance_m` away, through whatever lies between. False if it finds none.
    [[nodiscard]] bool blink(double distance_m);
    /// Runs as fast as its top speed lets it, for this long.
    void dash(double seconds) { dash_s_ = seconds; }
    /// To face and to close in on, until it is told otherwise. Nearer than `circle_m`, it circles its quarry.
    void chase(const std::optional<Vec3>& quarry, double circle_m = arms_length_m) {
        quarry_ = quarry;
        circle_m_ = circle_m;
    }

private:
    void make_up_mind();
    void follow_route();
    void head_for_wall();
    void follow_wall();
    [[nodiscard]] Vec3 waist() const;
    [[nodiscard]] Vec3 wished_velocity() const;
    void walk(double dt_s);
    [[nodiscard]] bool try_move(const Vec3& velocity_mps, double dt_s);
    void rise_and_fall(double dt_s);
    void turn(double dt_s);

    const Ground& ground_;
    double height_m_, run_mps_, jump_mps_, dash_mps_;
    bool hugs_walls_;
    /// No wall comes nearer than this to the upright through its root.
    double radius_m_;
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
    double circle_m_ = arms_length_m;
    /// One of the navigation grid's goals, and whether it is making for that now.
    std::size_t goal_ = 0;
    bool is_travelling_ = false;
    /// How far to the side of its route it looks, in radians.
    double glance_ = 0;
    double dash_s_ = 0, lean_ = 0;
    /// Which way it follows a wall that it meets: 1 or -1, or 0 for not at all.
    double wall_side_ = 0;
    /// The unit way out of the wall that it is following.
    std::optional<Vec3> wall_normal_;
};

}  // namespace hantei::sim
