#include "client-sim/oracle/screen.hpp"

namespace hantei::sim {
namespace {

/// A wall on a pellet's path, with the least and the most of it that the pellet may have to pass through.
struct Barrier {
    Window when;
    double least_m = never, most_m = never;
    std::optional<double> resistance;
    /// For a triangle: whether the pellet enters a mesh there, or leaves one.
    bool is_front = false, is_back = false;
};

/// How far the ray's centre line runs within a graze of the box, and more than a graze inside it.
void measure(Barrier& barrier, const Ray& ray, const OrientedBox& box) {
    const double beyond = glm::distance(ray.origin, box.centre) + glm::length(box.half_size) + 1;
    const Window in = approach({ray.origin, ray.direction, beyond}, 0, box);
    const Window out = approach({ray.origin + ray.direction * beyond, -ray.direction, beyond}, 0, box);
    barrier.least_m = std::max(beyond - out.late - in.late, 0.0);
    barrier.most_m = std::max(beyond - out.early - in.early, 0.0);
}

/// A mesh's wall runs from a front face to the next back face. A face without a partner is a sheet.
void measure_meshes(std::vector<Barrier>& barriers) {
    for (auto face = barriers.begin(); face != barriers.end(); ++face) {
        if (!face->is_front && !face->is_back) continue;
        face->least_m = face->most_m = 0;
        const auto back =
            std::find_if(face, barriers.end(), [](const Barrier& other) { return other.is_back; });
        if (back == face || back == barriers.end()) continue;
        const double thickness = back->when.early - face->when.early;
        face->least_m = std::max(thickness - 2 * graze_m, 0.0);
        face->most_m = thickness + 2 * graze_m;
    }
}

std::vector<Barrier> barriers_along(const Screen& screen, const Figures& figures, const Ray& ray,
                                    const RayWeapon& weapon) {
    std::vector<Barrier> barriers;
    screen.for_each_obstacle(
        figures, ray, weapon.radius_m, [&](hantei_entity, const Obstacle& wall, const Window& when) {
            Barrier& barrier = barriers.emplace_back(Barrier{when});
            if (weapon.pierce_walls_m > 0)
                barrier.resistance = screen.game().materials[wall.material].resistance;
            if (!barrier.resistance) return;
            if (const auto* box = std::get_if<OrientedBox>(&wall.solid)) measure(barrier, ray, *box);
            if (const auto* face = std::get_if<Triangle>(&wall.solid)) {
                barrier.is_front =
                    glm::dot(glm::cross(face->b - face->a, face->c - face->a), ray.direction) < 0;
                barrier.is_back = !barrier.is_front;
            }
        });
    std::sort(barriers.begin(), barriers.end(), [](auto& a, auto& b) { return a.when.early < b.when.early; });
    measure_meshes(barriers);
    return barriers;
}

/// Whether the pellet gets as far as the victim, with every graze against it or with every graze for it.
bool reaches(const Encounter& victim, const std::vector<Encounter>& bodies,
             const std::vector<Barrier>& barriers, const RayWeapon& weapon, bool against) {
    const auto comes_first = [&](const Window& other) {
        return against ? other.early <= victim.when.late : other.late < victim.when.early;
    };
    std::size_t bodies_passed = 0, walls_passed = 0;
    for (const Encounter& body : bodies) {
        if (&body == &victim || !comes_first(body.when)) continue;
        if (body.hurts == Answer::no || ++bodies_passed > weapon.pierce_bodies) return false;
    }
    double spent_m = 0;
    for (const Barrier& barrier : barriers) {
        if (!comes_first(barrier.when)) continue;
        if (!barrier.resistance || barrier.most_m == never) return false;
        spent_m += *barrier.resistance * (against ? barrier.most_m : barrier.least_m);
        if (!barrier.is_back) ++walls_passed;
    }
    return spent_m <= weapon.pierce_walls_m && walls_passed <= max_pierced;
}

}  // namespace

Seen watch(const Screen& screen, const RayWeapon& weapon) {
    const Act& act = screen.act();
    const Figures figures = screen.drawn();
    Seen seen;
    for (const Vec3& direction : act.pellets.empty() ? std::vector{act.aim.direction} : act.pellets) {
        const Ray ray{act.aim.origin, direction, weapon.range_m};
        const std::vector<Encounter> bodies = screen.bodies_along(figures, ray, weapon.radius_m);
        if (bodies.empty()) continue;
        const std::vector<Barrier> barriers = barriers_along(screen, figures, ray, weapon);
        for (const Encounter& body : bodies) {
            if (body.hurts == Answer::no || !reaches(body, bodies, barriers, weapon, false)) continue;
            const bool is_sure = body.when.late != never && reaches(body, bodies, barriers, weapon, true);
            note(seen, body.entity, is_sure ? Answer::yes : Answer::graze);
        }
    }
    return seen;
}

}  // namespace hantei::sim
