#include "client-sim/oracle/flight.hpp"
#include "client-sim/oracle/pellet.hpp"

namespace hantei::sim {

Seen watch(const Screen& screen, const RayWeapon& weapon) {
    const Act& act = screen.act();
    const Figures figures = screen.in_path(screen.drawn());
    const double range_m = charged_range_m(act, screen.game(), weapon.range_m);
    Seen seen;
    for (const Vec3& direction : directions_of(act)) {
        const Ray ray{act.aim.origin, direction, range_m};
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
