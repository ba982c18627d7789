#include "tests/bench/culled_loop.hpp"
#include "tests/bench/rewind_peers.hpp"
#include "tests/shared/world/embree.hpp"

namespace hantei::bench {
namespace {

/// Every capsule is a round linear curve, and every tick a motion step.
class EmbreeScene {
public:
    explicit EmbreeScene(const Arena& arena)
        : device_(rtcNewDevice("threads=1")),
          scene_(rtcNewScene(device_)),
          curves_(rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE)) {
        const std::size_t capsules = arena.players * capsules_per_player;
        rtcSetGeometryTimeStepCount(curves_, arena_ticks);
        auto* first_vertex = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
            curves_, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), capsules));
        for (unsigned i = 0; i < capsules; ++i) {
            first_vertex[i] = 2 * i;
        }
        for (unsigned tick = 0; tick < arena_ticks; ++tick) {
            add_step(arena, tick);
        }
        rtcAttachGeometry(scene_, curves_);
        build();
    }
    EmbreeScene(const EmbreeScene&) = delete;
    EmbreeScene& operator=(const EmbreeScene&) = delete;
    ~EmbreeScene() {
        rtcReleaseGeometry(curves_);
        rtcReleaseScene(scene_);
        rtcReleaseDevice(device_);
    }

    void build() {
        rtcUpdateGeometryBuffer(curves_, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(curves_);
        rtcCommitScene(scene_);
    }

    [[nodiscard]] Answer cast(const ArenaShot& shot) const {
        const float time = (static_cast<float>(shot.tick) + shot.fraction) / (arena_ticks - 1);
        RTCRayHit query;
        query.ray = {shot.origin.x,
                     shot.origin.y,
                     shot.origin.z,
                     0,
                     shot.direction.x,
                     shot.direction.y,
                     shot.direction.z,
                     time,
                     shot_range_m,
                     ~0U,
                     0,
                     0};
        if (!test::intersect(scene_, query)) return {};
        return {static_cast<int>(query.hit.primID / capsules_per_player), query.ray.tfar};
    }

private:
    void add_step(const Arena& arena, unsigned tick) {
        auto* vertex = static_cast<glm::vec4*>(
            rtcSetNewGeometryBuffer(curves_, RTC_BUFFER_TYPE_VERTEX, tick, RTC_FORMAT_FLOAT4,
                                    sizeof(glm::vec4), 2 * arena.players * capsules_per_player));
        for (std::size_t player = 0; player < arena.players; ++player) {
            const FloatPose& pose = arena.pose(tick, player);
            const glm::vec4 inverse = glm::normalize(pose.rotation) * glm::vec4(-1, -1, -1, 1);
            for (std::size_t i = 0; i < capsules_per_player; ++i) {
                for (const glm::vec3& end : pose.ends[i]) {
                    *vertex++ = {pose.position + unrotated(inverse, end), arena.radii[i]};
                }
            }
        }
    }

    RTCDevice device_;
    RTCScene scene_;
    RTCGeometry curves_;
};

}  // namespace

Contender embree_contender(const Arena& arena) {
    return [scene = std::make_shared<EmbreeScene>(arena)](const Arena&, const ArenaShot& shot) {
        return scene->cast(shot);
    };
}

std::function<void()> embree_rebuild(const Arena& arena) {
    return [scene = std::make_shared<EmbreeScene>(arena)] { scene->build(); };
}

}  // namespace hantei::bench
