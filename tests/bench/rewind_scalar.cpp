#include "tests/bench/culled_loop.hpp"
#include "tests/bench/rewind_peers.hpp"

namespace hantei::bench {
namespace {

/// The endless cylinder first, then the one cap that its answer points to.
inline float cast_at_capsule(const LocalRay& ray, const glm::vec3& a, const glm::vec3& b, float radius) {
    const glm::vec3 axis = b - a, start = ray.origin - a;
    const float span = glm::dot(axis, axis), lean = glm::dot(axis, ray.direction),
                height = glm::dot(axis, start);
    const float square = span - lean * lean;
    const float linear = span * glm::dot(start, ray.direction) - height * lean;
    const float constant = span * (glm::dot(start, start) - radius * radius) - height * height;
    const float discriminant = linear * linear - square * constant;
    if (discriminant < 0) return ray.length;

    float distance = (-linear - std::sqrt(discriminant)) / square;
    const float along = height + distance * lean;
    if (!(along > 0 && along < span)) {
        const glm::vec3 centre = (along <= 0 ? a : b) - ray.origin;
        const float depth = glm::dot(centre, ray.direction);
        const float half_chord = radius * radius - glm::dot(centre, centre) + depth * depth;
        if (half_chord < 0) return ray.length;
        distance = depth - std::sqrt(half_chord);
    }
    return distance >= 0 ? distance : ray.length;
}

}  // namespace

Contender scalar_contender() {
    return [](const Arena& arena, const ArenaShot& shot) {
        return culled_cast(arena, shot,
                           [](const auto&... arguments) { return cast_at_capsule(arguments...); });
    };
}

}  // namespace hantei::bench
