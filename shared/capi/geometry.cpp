#include "shared/capi/geometry.hpp"

#include <algorithm>

#include "shared/geometry/raycast.hpp"
#include "shared/geometry/separation.hpp"
#include "shared/geometry/unity_capsule.hpp"

namespace hantei::capi {
namespace {

/// Far beyond any world, and small enough that no product of lengths overflows.
constexpr double max_metres = 1e9;

bool is_size(double metres) {
    return metres >= 0 && metres < max_metres;
}

bool is_point(const hantei_vec3& v) {
    return is_size(std::abs(v.x)) && is_size(std::abs(v.y)) && is_size(std::abs(v.z));
}

std::optional<Vec3> unit(const hantei_vec3& v) {
    const double largest = std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
    if (!is_finite(from_c(v)) || largest == 0) return std::nullopt;
    return normalised(from_c(v) / largest);
}

hantei_contact contact_of(const Separation& separation) {
    return {to_c(separation.point), to_c(separation.normal), separation.distance, separation.touching()};
}

}  // namespace

std::optional<Capsule> checked(const hantei_capsule& capsule) {
    if (!is_point(capsule.a) || !is_point(capsule.b) || !is_size(capsule.radius)) return std::nullopt;
    return Capsule{from_c(capsule.a), from_c(capsule.b), capsule.radius};
}

std::optional<Ray> checked(const hantei_ray& ray) {
    const auto direction = unit(ray.direction);
    if (!direction || !is_point(ray.origin) || !(ray.length >= 0) || !std::isfinite(ray.length))
        return std::nullopt;
    // Nothing lies further away than this, and callers pass DBL_MAX for no limit.
    return Ray{from_c(ray.origin), *direction, std::min(ray.length, 8 * max_metres)};
}

}  // namespace hantei::capi

using namespace hantei;
using namespace hantei::capi;

hantei_status hantei_capsule_to_capsule(const hantei_capsule* capsule, const hantei_capsule* other,
                                        hantei_contact* contact) {
    return call(__func__, {capsule, other, contact}, [&]() -> CallResult {
        const auto first = checked(*capsule);
        const auto second = checked(*other);
        if (!first || !second) return bad_capsule;
        *contact = contact_of(separation(*first, *second));
        return {};
    });
}

hantei_status hantei_capsule_to_plane(const hantei_capsule* capsule, const hantei_plane* plane,
                                      hantei_contact* contact) {
    return call(__func__, {capsule, plane, contact}, [&]() -> CallResult {
        const auto shape = checked(*capsule);
        if (!shape) return bad_capsule;
        const auto normal = unit(plane->normal);
        if (!normal || !is_point(plane->point))
            return invalid("a plane needs a finite point under 1e9, and a normal");
        *contact = contact_of(separation(*shape, Plane{from_c(plane->point), *normal}));
        return {};
    });
}

hantei_status hantei_capsule_raycast(const hantei_capsule* capsule, const hantei_ray* ray,
                                     hantei_contact* contact) {
    return call(__func__, {capsule, ray, contact}, [&]() -> CallResult {
        const auto shape = checked(*capsule);
        if (!shape) return bad_capsule;
        const auto line = checked(*ray);
        if (!line) return bad_ray;
        const auto hit = raycast(*line, *shape);
        *contact = hit ? hantei_contact{to_c(hit->point), to_c(hit->normal), hit->distance, true}
                       : hantei_contact{to_c(line->at(line->length)), {}, ray->length, false};
        return {};
    });
}

hantei_status hantei_capsule_from_unity(const hantei_unity_capsule* collider, hantei_capsule* capsule) {
    return call(__func__, {collider, capsule}, [&]() -> CallResult {
        const hantei_unity_capsule& given = *collider;
        const hantei_quat& q = given.rotation;
        const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
        if (given.axis > 2) return invalid("the axis must be 0, 1 or 2");
        if (!is_size(norm) || norm < 1e-12)
            return invalid("the rotation must be a finite quaternion other than zero");
        if (!is_point(given.centre) || !is_point(given.position) || !is_point(given.scale) ||
            !is_size(given.height) || !is_size(given.radius)) {
            return invalid("every value must be finite, and the height and radius not negative");
        }
        *capsule = to_c(
            world_capsule({from_c(given.centre), static_cast<Axis>(given.axis), given.height, given.radius},
                          {from_c(given.position), from_c(q), from_c(given.scale)}));
        return {};
    });
}
