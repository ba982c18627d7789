#include <ode/ode.h>

#include "tests/bench/culled_loop.hpp"
#include "tests/bench/rewind_peers.hpp"

namespace hantei::bench {
namespace {

/// One ray and one capsule, moved to each pair that survives the culling.
class OdePair {
public:
    OdePair() {
        dInitODE2(0);
        ray_ = dCreateRay(nullptr, 1);
        capsule_ = dCreateCapsule(nullptr, 1, 1);
    }
    OdePair(const OdePair&) = delete;
    OdePair& operator=(const OdePair&) = delete;
    ~OdePair() {
        dGeomDestroy(capsule_);
        dGeomDestroy(ray_);
        dCloseODE();
    }

    float cast(const LocalRay& ray, const glm::vec3& a, const glm::vec3& b, float radius) {
        if (ray.origin != placed_.origin || ray.direction != placed_.direction ||
            ray.length != placed_.length) {
            dGeomRaySet(ray_, ray.origin.x, ray.origin.y, ray.origin.z, ray.direction.x, ray.direction.y,
                        ray.direction.z);
            dGeomRaySetLength(ray_, ray.length);
            placed_ = ray;
        }
        const glm::vec3 axis = b - a, middle = (a + b) * 0.5F;
        dMatrix3 rotation;
        dRFromZAxis(rotation, axis.x, axis.y, axis.z);
        dGeomCapsuleSetParams(capsule_, radius, glm::length(axis));
        dGeomSetPosition(capsule_, middle.x, middle.y, middle.z);
        dGeomSetRotation(capsule_, rotation);
        dContactGeom contact;
        return dCollide(ray_, capsule_, 1, &contact, sizeof contact) > 0 ? static_cast<float>(contact.depth)
                                                                         : ray.length;
    }

private:
    dGeomID ray_, capsule_;
    LocalRay placed_{};
};

}  // namespace

Contender ode_contender() {
    return [pair = std::make_shared<OdePair>()](const Arena& arena, const ArenaShot& shot) {
        return culled_cast(arena, shot, [&](const auto&... arguments) { return pair->cast(arguments...); });
    };
}

}  // namespace hantei::bench
