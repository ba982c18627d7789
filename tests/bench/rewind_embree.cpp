#include "tests/bench/culled_loop.hpp"
#include "tests/bench/rewind_peers.hpp"
#include "tests/shared/world/embree.hpp"

namespace hantei::bench {
namespace {

using Device = std::shared_ptr<RTCDeviceTy>;

Device make_device() {
    return {rtcNewDevice("threads=1"), rtcReleaseDevice};
}

/// The bodies from one tick to the next: every capsule is a round linear curve with two motion steps.
class EmbreeScene {
public:
    EmbreeScene(Device device, const Arena& arena, unsigned tick)
        : device_(std::move(device)),
          scene_(rtcNewScene(device_.get())),
          curves_(rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE)) {
        const std::size_t capsules = arena.players * capsules_per_player;
        rtcSetGeometryTimeStepCount(curves_, 2);
        auto* first_vertex = static_cast<unsigned*>(rtcSetNewGeometryBuffer(
            curves_, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), capsules));
        for (unsigned i = 0; i < capsules; ++i) {
            first_vertex[i] = 2 * i;
        }
        add_step(arena, 0, tick);
        add_step(arena, 1, tick + 1);
        rtcAttachGeometry(scene_, curves_);
        build();
    }
    EmbreeScene(const EmbreeScene&) = delete;
    EmbreeScene& operator=(const EmbreeScene&) = delete;
    ~EmbreeScene() {
        rtcReleaseGeometry(curves_);
        rtcReleaseScene(scene_);
    }

    void build() {
        rtcUpdateGeometryBuffer(curves_, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(curves_);
        rtcCommitScene(scene_);
    }

    [[nodiscard]] Answer cast(const ArenaShot& shot) const {
        RTCRayHit query;
        query.ray = {shot.origin.x,
                     shot.origin.y,
                     shot.origin.z,
                     0,
                     shot.direction.x,
                     shot.direction.y,
                     shot.direction.z,
                     shot.fraction,
                     shot_range_m,
                     ~0U,
                     0,
                     0};
        if (!test::intersect(scene_, query)) return {};
        return {static_cast<int>(query.hit.primID / capsules_per_player), query.ray.tfar};
    }

private:
    void add_step(const Arena& arena, unsigned step, unsigned tick) {
        auto* vertex = static_cast<glm::vec4*>(
            rtcSetNewGeometryBuffer(curves_, RTC_BUFFER_TYPE_VERTEX, step, RTC_FORMAT_FLOAT4,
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

    Device device_;
    RTCScene scene_;
    RTCGeometry curves_;
};

}  // namespace

Contender embree_contender(const Arena& arena) {
    const Device device = make_device();
    std::vector<std::shared_ptr<const EmbreeScene>> scenes;
    scenes.reserve(arena_ticks);
    for (unsigned tick = 0; tick + 1 < arena_ticks; ++tick) {
        scenes.push_back(std::make_shared<const EmbreeScene>(device, arena, tick));
    }
    return [scenes](const Arena&, const ArenaShot& shot) { return scenes[shot.tick]->cast(shot); };
}

std::function<void()> embree_rebuild(const Arena& arena) {
    return [scene = std::make_shared<EmbreeScene>(make_device(), arena, 0)] { scene->build(); };
}

}  // namespace hantei::bench
