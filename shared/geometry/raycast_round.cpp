#include "shared/geometry/chord.hpp"

namespace hantei {

bool chord::starts_inside(const Ray& ray, const Capsule& capsule) {
    const auto last = of_capsule<End::exit>(ray, capsule);
    return last && last->exit() >= 0;
}

std::optional<RayHit> raycast(const Ray& ray, const Sphere& sphere) {
    const auto inside =
        chord::of_ball(chord::relative_to_ray(ray.direction, sphere.centre - ray.origin), sphere.radius);
    if (!inside || inside->entry() > ray.length || inside->exit() < 0) return std::nullopt;
    return inside->entry() > 0 ? hit_at_entry(ray, *inside, sphere.radius) : hit_at_origin(ray);
}

std::optional<RayHit> raycast(const Ray& ray, const Capsule& capsule) {
    return chord::first_hit(ray, capsule);
}

}  // namespace hantei
