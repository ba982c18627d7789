#include <map>

#include "client-sim/oracle/sweep.hpp"

namespace hantei::sim {
namespace {

/// Each moment at which the flight may end, as the grazes fall.
std::vector<double> possible_ends(const Screen& screen, const std::vector<Encounter>& encounters,
                                  double radius_m) {
    double latest = screen.end();
    for (const Encounter& encounter : encounters) {
        latest = std::min(latest, encounter.when.late);
    }
    std::vector<double> ends;
    // A graze deep, the centre of a smaller projectile is inside the wall, where it never explodes.
    if (radius_m > 2 * graze_m || latest == screen.end()) ends.push_back(latest);
    for (const Encounter& encounter : encounters) {
        for (const double time : {encounter.when.early, encounter.when.exact}) {
            if (time <= latest) ends.push_back(time);
        }
    }
    return ends;
}

Answer splashes(const Screen& screen, const Figures& figures, const Figure& figure, const Vec3& centre,
                const Explosion& explosion) {
    const bool is_own = figure.entity() == screen.act().attacker;
    const bool is_spared = is_own ? !explosion.hurts_attacker : screen.passes_through(figure);
    Answer reached = Answer::no;
    if (is_spared || figure.status().has(HANTEI_POSE_DEAD | HANTEI_POSE_INVULNERABLE)) return reached;
    figure.for_each_capsule(screen.weapon().layers, [&](const Capsule& capsule) {
        if (reached == Answer::yes) return;
        reached = std::max(reached, screen.is_in_sight(figures, centre, figure, capsule, explosion.radius_m));
    });
    return reached;
}

}  // namespace

Seen watch(const Screen& screen, const ProjectileWeapon& weapon) {
    const Act& act = screen.act();
    const double radius_m = std::max(weapon.radius_m, least_radius_m);
    const auto flown_s = [&](double time) { return (time - act.view) / screen.tick_hz(); };
    const auto at = [&](double time) {
        const double s = flown_s(time);
        const Vec3 centre = act.aim.origin + act.aim.direction * (weapon.speed_mps * s) -
                            up * (weapon.gravity_mps2 * s * s / 2);
        return Capsule{centre, centre, radius_m};
    };
    const auto speed = [&](const Step& step) {
        return (weapon.speed_mps + std::abs(weapon.gravity_mps2) * flown_s(step.to)) / screen.tick_hz();
    };
    const auto hurts = [](const Figure&, double) { return Answer::yes; };

    const std::vector<Encounter> encounters = sweep(screen, {at, speed, hurts, true});
    Seen seen = victims_among(encounters, true);
    if (!weapon.explosion) return seen;

    // A body is surely splashed if it is so wherever the flight ends.
    const std::vector<double> ends = possible_ends(screen, encounters, radius_m);
    std::map<hantei_entity, std::size_t> times_splashed;
    for (const double time : ends) {
        Figures figures = screen.at(time);
        std::erase_if(figures, [&](const Figure& figure) { return figure.entity() == act.attacker; });
        if (const auto own = screen.attacker_at(time)) figures.push_back(*own);
        for (const Figure& figure : figures) {
            const Answer hit = splashes(screen, figures, figure, at(time).a, *weapon.explosion);
            const bool always = hit == Answer::yes && ++times_splashed[figure.entity()] == ends.size();
            note(seen, figure.entity(), always ? Answer::yes : std::min(hit, Answer::graze));
        }
    }
    return seen;
}

}  // namespace hantei::sim
