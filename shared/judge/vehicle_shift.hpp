#pragma once

#include "shared/history/history.hpp"

namespace hantei {

/// A rigid transform of the world: the rotation, which has unit length, and then the translation in metres.
/// It takes a vehicle from where a view places it to where its driver's screen has it.
struct VehicleShift {
    Vec3 translation{0};
    Quat rotation{};

    /// The shift that takes the root of one body to that of the other.
    [[nodiscard]] static VehicleShift between(const Body& from, const Body& to);

    [[nodiscard]] bool is_identity() const { return translation == Vec3(0) && rotation.w == 1; }
    [[nodiscard]] Vec3 apply(const Vec3& point) const;
    [[nodiscard]] Ray undo(const Ray& ray) const;
    /// The shift that does `first`, and then this.
    [[nodiscard]] VehicleShift after(const VehicleShift& first) const;
};

/// A shift as it changes over one step of a live attack, while the vehicle turns or brakes. The fractions say
/// where the step starts and ends between the bodies' two samples, and must differ.
struct ShiftSpan {
    VehicleShift first, last;
    double first_fraction = 0, last_fraction = 1;

    /// The body with its two roots replaced, so that it passes through its shifted places at both fractions.
    [[nodiscard]] Body apply(const Body& body) const;
};

/// The shift of a vehicle that its driver draws `lead` ahead of `time`. Nothing if the snapshots lack it at
/// either time, or if it teleports between them.
[[nodiscard]] std::optional<VehicleShift> shift_at(EntityId vehicle, MatchTime time, Duration lead,
                                                   const History& history);

}  // namespace hantei
