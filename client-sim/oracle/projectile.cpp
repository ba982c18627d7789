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

bool is_bullet(const ProjectileWeapon& weapon) {
    return weapon.pierce_bodies > 0 || weapon.pierce_walls_m > 0 || weapon.counts == CapsuleRule::best;
}

bool needs_courses(const ProjectileWeapon& weapon) {
    return weapon.on_wall != Response::stop || weapon.on_body != Response::stop || weapon.trigger;
}

Seen watch_pellet(const Screen& whole, const ProjectileWeapon& weapon, const Flight& flight) {
    if (needs_courses(weapon)) return watch_bounces(whole, weapon, flight.at(whole.act().view));
    const Screen screen = whole.until(flight.time_of_length(range_m_of(whole, weapon), whole.end()));
    if (is_bullet(weapon)) return watch_bullet(screen, weapon, flight);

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

}  // namespace

Wound direct_wound(const Screen& screen) {
    const Weapon& weapon = screen.weapon();
    const double damage = weapon.damage * charged_share(screen.act().values, weapon, &Charge::damage_share);
    const double far_damage = damage * weapon.falloff.end_share;
    return {PartMask().set(), std::min(damage, far_damage), std::max(damage, far_damage)};
}

double range_m_of(const Screen& screen, const ProjectileWeapon& weapon) {
    return charged_range_m(screen.act(), screen.game(), weapon.range_m.value_or(never));
}

void add_wounds(Seen& seen, const Seen& other) {
    for (const auto& [victim, wound] : other.wounds) {
        Wound& either = seen.wounds.try_emplace(victim, wound).first->second;
        either = {either.capsules | wound.capsules, std::min(either.least_damage, wound.least_damage),
                  std::max(either.most_damage, wound.most_damage)};
    }
}

Seen watch(const Screen& screen, const ProjectileWeapon& weapon) {
    // Its timeline depends on when it reached the match.
    if (weapon.catch_up) return {.unchecked = "catch_up"};
    if (is_bullet(weapon) && (needs_courses(weapon) || weapon.explosion)) return {.unchecked = "piercing"};
    Seen seen;
    for (const Vec3& direction : directions_of(screen.act())) {
        const Seen pellet = watch_pellet(screen, weapon, launch(screen.act(), screen.game(), direction));
        seen.sure.insert(pellet.sure.begin(), pellet.sure.end());
        seen.possible.insert(pellet.possible.begin(), pellet.possible.end());
        seen.solids.insert(pellet.solids.begin(), pellet.solids.end());
        add_wounds(seen, pellet);
        // One that explodes has one pellet.
        seen.blast = pellet.blast;
    }
    return seen;
}

}  // namespace hantei::sim
