#include "client-sim/oracle/screen.hpp"
#include "client-sim/oracle/thickness.hpp"

namespace hantei::sim {
namespace {

/// A wall, a box or armour on a pellet's path.
struct Barrier {
    Window when;
    Solid solid;
    BodyPart owner;
    /// Nothing if it stops the pellet outright.
    std::optional<double> resistance;
};

std::vector<Barrier> barriers_along(const Screen& screen, const Figures& figures, const Ray& ray,
                                    const RayWeapon& weapon) {
    std::vector<Barrier> barriers;
    screen.for_each_obstacle(figures, ray, weapon.radius_m, [&](const Obstacle& wall, const Window& when) {
        const auto& resistance = screen.game().materials[wall.material].resistance;
        barriers.push_back(
            {when, wall.solid, wall.owner, weapon.pierce_walls_m > 0 ? resistance : std::nullopt});
    });
    return barriers;
}

std::vector<Encounter> merged(std::vector<Encounter> bodies, const std::vector<Barrier>& barriers) {
    for (const Barrier& barrier : barriers) {
        const auto& [entity, part] = barrier.owner;
        bodies.push_back(
            {entity, barrier.when, Answer::no, entity != 0 ? std::optional(part) : std::nullopt});
    }
    return bodies;
}

/// Whether the pellet gets as far as the victim, with every graze against it or with every graze for it.
bool reaches(const Encounter& victim, const std::vector<Encounter>& bodies,
             const std::vector<Barrier>& barriers, const Ray& ray, const RayWeapon& weapon, bool against) {
    const auto comes_first = [&](const Window& other) {
        return against ? other.early <= victim.when.late : other.late < victim.when.early;
    };
    std::size_t bodies_passed = 0;
    for (const Encounter& body : bodies) {
        if (&body == &victim || !comes_first(body.when)) continue;
        if (body.hurts == Answer::no || ++bodies_passed > weapon.pierce_bodies) return false;
    }
    std::vector<Pierceable> passed;
    for (const Barrier& barrier : barriers) {
        if (!comes_first(barrier.when)) continue;
        if (!barrier.resistance) return false;
        // Armour costs only the way to its wearer's flesh, unless the pellet must pass that too. Where bodies
        // overlap, the wearer need not be the victim.
        const auto wearer = std::ranges::find(bodies, barrier.owner.entity, &Encounter::entity);
        const bool ends_in_flesh =
            wearer != bodies.end() && (&*wearer == &victim || !comes_first(wearer->when));
        const double flesh_m =
            !ends_in_flesh ? never : (against ? wearer->when.late : wearer->when.early) + weapon.radius_m;
        passed.push_back({barrier.solid, *barrier.resistance, flesh_m});
    }
    const Penetration penetration = penetrate(ray, passed, against ? graze_m : -graze_m);
    return penetration.cost_m <= weapon.pierce_walls_m && penetration.walls <= max_pierced;
}

}  // namespace

Seen watch(const Screen& screen, const RayWeapon& weapon) {
    const Act& act = screen.act();
    const Figures figures = screen.drawn();
    Seen seen;
    for (const Vec3& direction : act.pellets.empty() ? std::vector{act.aim.direction} : act.pellets) {
        const Ray ray{act.aim.origin, direction, weapon.range_m};
        const std::vector<Encounter> bodies = screen.bodies_along(figures, ray, weapon.radius_m);
        const std::vector<Barrier> barriers = barriers_along(screen, figures, ray, weapon);
        note_first_solid(seen, merged(bodies, barriers));
        for (const Encounter& body : bodies) {
            if (body.hurts == Answer::no || !reaches(body, bodies, barriers, ray, weapon, false)) continue;
            const bool is_sure =
                body.when.late != never && reaches(body, bodies, barriers, ray, weapon, true);
            note(seen, body.entity, is_sure ? Answer::yes : Answer::graze);
        }
    }
    return seen;
}

}  // namespace hantei::sim
