#include <BulletCollision/CollisionDispatch/btCollisionWorld.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>

#include "tests/bench/culled_loop.hpp"
#include "tests/bench/rewind_peers.hpp"

namespace hantei::bench {
namespace {

btVector3 to_bullet(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

btTransform at(const glm::vec3& position) {
    return btTransform(btMatrix3x3::getIdentity(), to_bullet(position));
}

}  // namespace

Contender bullet_contender() {
    return [object = std::make_shared<btCollisionObject>()](const Arena& arena, const ArenaShot& shot) {
        return culled_cast(
            arena, shot, [&](const LocalRay& ray, const glm::vec3& a, const glm::vec3& b, float radius) {
                const float height = glm::distance(a, b);
                const btCapsuleShape shape(radius, height);
                const btTransform place(shortestArcQuat({0, 1, 0}, to_bullet((b - a) / height)),
                                        to_bullet((a + b) * 0.5F));
                const btTransform from = at(ray.origin), to = at(ray.origin + ray.direction * ray.length);
                btCollisionWorld::ClosestRayResultCallback result(from.getOrigin(), to.getOrigin());
                btCollisionWorld::rayTestSingle(from, to, object.get(), &shape, place, result);
                return static_cast<float>(result.m_closestHitFraction) * ray.length;
            });
    };
}

}  // namespace hantei::bench
