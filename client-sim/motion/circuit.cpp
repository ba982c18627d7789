#include "client-sim/motion/circuit.hpp"

#include <algorithm>

namespace hantei::sim {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double widest_m = 17.5, tightest_m = 1.5, search_step_m = 0.5;
/// A small circle is taken slowly.
constexpr double max_radians_per_s = 1.75;
/// The speed swings between a tenth of the top speed and all of it, once in this time.
constexpr double speed_cycle_s = 7, mean_speed_share = 0.55;
constexpr double swivel_cycle_s = 5, swivel_radians = 1.5;
constexpr int centres_tried = 32;

double top_of_first_box(const Rig& rig) {
    return rig.boxes.front().shape.centre.y + rig.boxes.front().shape.half_size.y;
}

/// Whether a lane along the circle is level, and free up to `headroom_m`.
bool is_clear(const Ground& ground, const Vec3& centre, double radius_m, double half_width_m,
              double headroom_m) {
    const int steps = static_cast<int>(2 * pi * radius_m / search_step_m);
    for (int step = 0; step < steps; ++step) {
        for (const double aside_m : {0.0, -half_width_m, half_width_m}) {
            const Vec3 place = centre + about_y(2 * pi * step / steps) * Vec3(radius_m + aside_m, 0, 0);
            const auto floor = ground.floor_near(place, headroom_m);
            if (!floor || std::abs(*floor - centre.y) > 0.1) return false;
        }
    }
    return true;
}

}  // namespace

std::optional<Circuit> Circuit::lay(const Ground& ground, const Rig& car, const Rig& turret,
                                    double rider_height_m, double top_speed_mps) {
    Circuit circuit;
    circuit.deck_m_ = top_of_first_box(car);
    circuit.pedestal_m_ = top_of_first_box(turret);
    const double headroom_m = circuit.deck_m_ + circuit.pedestal_m_ + rider_height_m;
    const double half_width_m = car.boxes.front().shape.half_size.x;

    Dice dice(0);
    std::vector<Vec3> centres{ground.middle()};
    centres.front().y = ground.spawn_point(dice).y;
    std::generate_n(std::back_inserter(centres), centres_tried, [&] { return ground.spawn_point(dice); });
    for (int narrowings = 0; widest_m - narrowings * search_step_m >= tightest_m; ++narrowings) {
        const double radius_m = widest_m - narrowings * search_step_m;
        for (const Vec3& centre : centres) {
            if (!is_clear(ground, centre, radius_m, half_width_m, headroom_m)) continue;
            circuit.centre_ = centre;
            circuit.radius_m_ = radius_m;
            circuit.top_speed_mps_ = std::min(top_speed_mps, max_radians_per_s * radius_m);
            return circuit;
        }
    }
    return std::nullopt;
}

RigidTransform Circuit::car_at(std::uint32_t car, double seconds) const {
    constexpr double cycle_rate = 2 * pi / speed_cycle_s;
    const double driven_m =
        top_speed_mps_ *
        (mean_speed_share * seconds + (1 - mean_speed_share) * std::sin(cycle_rate * seconds) / cycle_rate);
    const Rotation heading = about_y(driven_m / radius_m_ + 2 * pi * car / cars);
    return {centre_ + heading * Vec3(-radius_m_, 0, 0), heading};
}

RigidTransform Circuit::turret_at(std::uint32_t car, double seconds) const {
    const double swivel = swivel_radians * std::sin(2 * pi * seconds / swivel_cycle_s);
    return car_at(car, seconds) * RigidTransform{{0, deck_m_, -1.2}, about_y(swivel)};
}

/// Bisection on whether the place is still ahead of the car.
double Circuit::seconds_since(std::uint32_t car, const Vec3& position, double seconds) const {
    double least_s = 0, most_s = 1;
    for (int i = 0; i < 24; ++i) {
        const double middle_s = (least_s + most_s) / 2;
        const bool is_ahead = (car_at(car, seconds - middle_s).inverse() * position).z > 0;
        (is_ahead ? most_s : least_s) = middle_s;
    }
    return least_s;
}

RigidTransform Circuit::parent_at(const VehicleSeat& seat, double seconds) const {
    return seat.role == VehicleSeat::Role::gunner ? turret_at(seat.car, seconds) : car_at(seat.car, seconds);
}

RigidTransform Circuit::place_of(const VehicleSeat& seat) const {
    if (seat.role == VehicleSeat::Role::gunner) return {{0, pedestal_m_, 0}};
    return {seat.role == VehicleSeat::Role::driver ? Vec3(0.4, deck_m_, 0.4) : Vec3(-0.4, deck_m_, 1.4)};
}

}  // namespace hantei::sim
