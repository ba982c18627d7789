#include "client-sim/oracle/projectile.hpp"

#include "client-sim/oracle/blast.hpp"
#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/sweep.hpp"

namespace hantei::sim {
namespace {

/// Each place where the flight may end, as the grazes fall.
std::vector<Blast> possible_ends(const Screen& screen, const Flight& flight,
                                 const std::vector<Encounter>& encounters, double radius_m) {
    double latest = screen.end();
    for (const Encounter& encounter : encounters) {
        latest = std::min(latest, encounter.when.late);
    }
    std::vector<Blast> ends;
    const auto add = [&](double time) { ends.push_back({flight.at(time).position, time}); };
    // A graze deep, the centre of a smaller projectile is inside the wall, where it never explodes.
    if (radius_m > 2 * graze_m || latest == screen.end()) add(latest);
    for (const Encounter& encounter : encounters) {
        for (const double time : {encounter.when.early, encounter.when.exact}) {
            if (time <= latest) add(time);
        }
    }
    return ends;
}

}  // namespace

Wound direct_wound(const Screen& screen) {
    const Weapon& weapon = screen.weapon();
    const double damage = weapon.damage * charged_share(screen.act().values, weapon, &Charge::damage_share);
    const double far_damage = damage * weapon.falloff.end_share;
    return {PartMask().set(), std::min(damage, far_damage), std::max(damage, far_damage)};
}

Seen watch(const Screen& screen, const ProjectileWeapon& weapon) {
    if (weapon.on_wall == Response::bounce || weapon.on_body == Response::bounce)
        return watch_bounces(screen, weapon);
    const bool is_bullet =
        weapon.pierce_bodies > 0 || weapon.pierce_walls_m > 0 || weapon.counts == CapsuleRule::best;
    if (is_bullet) return watch_bullet(screen, weapon);

    const Flight flight = launch(screen.act(), screen.game());
    const double radius_m = std::max(weapon.radius_m, least_radius_m);
    const std::vector<Encounter> encounters = sweep(screen, flight, radius_m, Passage::projectile);
    Seen seen = victims_among(encounters);
    for (const hantei_entity victim : seen.possible) {
        seen.wounds[victim] = direct_wound(screen);
    }
    if (weapon.explosion)
        note_splashes(seen, screen, possible_ends(screen, flight, encounters, radius_m), *weapon.explosion);
    return seen;
}

}  // namespace hantei::sim
