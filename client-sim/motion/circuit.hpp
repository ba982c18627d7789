#pragma once

#include "client-sim/motion/ground.hpp"
#include "client-sim/motion/rigid_transform.hpp"
#include "shared/rig/rig.hpp"

namespace hantei::sim {

/// A place on a car. The gunner stands on the car's turret, and the others on the car itself.
struct VehicleSeat {
    enum class Role : std::uint8_t { driver, gunner, passenger };
    static constexpr std::uint32_t per_car = 3;

    std::uint32_t car = 0;
    Role role = Role::driver;

    friend bool operator==(const VehicleSeat&, const VehicleSeat&) = default;
};

/// Cars that lap the widest clear circle of the level, on opposite sides of it. They speed up and brake, and
/// each carries a turret that swivels. All of it is a function of the time.
class Circuit {
public:
    static constexpr std::uint32_t cars = 2;

    /// The first box of each rig is what its riders stand on. Nothing if the level has no clear circle.
    [[nodiscard]] static std::optional<Circuit> lay(const Ground& ground, const Rig& car, const Rig& turret,
                                                    double rider_height_m, double top_speed_mps);

    [[nodiscard]] RigidTransform car_at(std::uint32_t car, double seconds) const;
    [[nodiscard]] RigidTransform turret_at(std::uint32_t car, double seconds) const;
    /// How long before `seconds` the car was at `position`, which it must have passed within the last second.
    [[nodiscard]] double seconds_since(std::uint32_t car, const Vec3& position, double seconds) const;
    /// The car or the turret, whichever the seat is on.
    [[nodiscard]] RigidTransform parent_at(const VehicleSeat& seat, double seconds) const;
    /// In the root space of that parent.
    [[nodiscard]] RigidTransform place_of(const VehicleSeat& seat) const;

private:
    Circuit() = default;

    Vec3 centre_{0};
    double radius_m_ = 0, top_speed_mps_ = 0;
    /// The top of each rig's first box, above its root.
    double deck_m_ = 0, pedestal_m_ = 0;
};

}  // namespace hantei::sim
