#include "client-sim/oracle/pellet.hpp"

namespace hantei::sim {

Seen watch(const Screen& screen, const RayWeapon& weapon) {
    const Act& act = screen.act();
    const Figures figures = screen.drawn();
    Seen seen;
    for (const Vec3& direction : act.pellets.empty() ? std::vector{act.aim.direction} : act.pellets) {
        const Ray ray{act.aim.origin, direction, weapon.range_m};
        PelletPath path(screen, ray, weapon.radius_m);
        for (const Encounter& body : screen.bodies_along(figures, ray, weapon.radius_m)) {
            path.add_body(body);
        }
        screen.for_each_obstacle(
            figures, ray, weapon.radius_m,
            [&](const Obstacle& obstacle, const Window& when) { path.add_barrier(obstacle, when); });
        path.note_hits(seen);
    }
    return seen;
}

}  // namespace hantei::sim
