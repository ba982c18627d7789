#include "shared/judge/live/flight.hpp"

#include <algorithm>

namespace hantei::live {

double Arc::fraction_at(const Vec3& point, const Vec3& direction, double guess) const {
    // Newton's method. Drag slows the projectile along its chord, so a share of the way is not that of the
    // time.
    for (int i = 0; i < 2; ++i) {
        const double speed = dot(to.position - from.position + bend() * (guess - 0.5), direction);
        if (speed > 0) guess = std::clamp(guess - dot(at(guess) - point, direction) / speed, 0.0, 1.0);
    }
    return guess;
}

double Arc::fraction_after(double distance_m) const {
    const Vec3 chord = to.position - from.position;
    const double chord_m = length(chord);
    if (distance_m <= 0 || distance_m >= chord_m) return distance_m <= 0 ? 0 : 1;
    return fraction_at(from.position + chord * (distance_m / chord_m), chord / chord_m, distance_m / chord_m);
}

Arc next_arc(const Flight& from, double seconds, const ProjectileWeapon& weapon) {
    const Vec3 gravity(0, -weapon.gravity_mps2, 0);
    const Vec3& v1 = from.velocity;
    const double drag = weapon.drag_per_m;
    if (drag == 0)
        return {from,
                {from.position + (v1 + gravity * (seconds / 2)) * seconds, v1 + gravity * seconds},
                seconds};

    constexpr double most_change = 0.05;
    const double change_per_s = drag * length(v1) + std::sqrt(drag * std::abs(weapon.gravity_mps2));
    const double h = change_per_s * seconds > most_change ? most_change / change_per_s : seconds;
    const auto acceleration = [&](const Vec3& velocity) {
        return gravity - velocity * (drag * length(velocity));
    };
    const Vec3 a1 = acceleration(v1), v2 = v1 + a1 * (h / 2);
    const Vec3 a2 = acceleration(v2), v3 = v1 + a2 * (h / 2);
    const Vec3 a3 = acceleration(v3), v4 = v1 + a3 * h;
    return {from,
            {from.position + (v1 + (v2 + v3) * 2.0 + v4) * (h / 6),
             v1 + (a1 + (a2 + a3) * 2.0 + acceleration(v4)) * (h / 6)},
            h};
}

Vec3 rebound(const Vec3& velocity, const Vec3& normal, const ProjectileWeapon& weapon) {
    const double off = dot(velocity, normal);
    return (velocity - normal * off) * (1 - weapon.friction) +
           normal * (off < 0 ? -off * weapon.restitution : off);
}

}  // namespace hantei::live
