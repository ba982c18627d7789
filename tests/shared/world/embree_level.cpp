#include "tests/shared/world/embree_level.hpp"

#include <algorithm>

#include "shared/geometry/segment.hpp"
#include "tests/shared/world/embree.hpp"

namespace hantei::test {

EmbreeLevel::EmbreeLevel(const LevelShapes& shapes)
    : device_(rtcNewDevice("threads=1")),
      scene_(rtcNewScene(device_)),
      first_triangle_(shapes.first_triangle()) {
    using Vertex = std::array<float, 3>;
    using Corners = std::array<std::uint32_t, 3>;
    RTCGeometry mesh = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_TRIANGLE);
    void* vertices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof(Vertex), shapes.vertices.size());
    void* corners = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, sizeof(Corners),
                                            shapes.triangles.size());
    std::copy(shapes.vertices.begin(), shapes.vertices.end(), static_cast<Vertex*>(vertices));
    std::transform(shapes.triangles.begin(), shapes.triangles.end(), static_cast<Corners*>(corners),
                   [](const LevelTriangle& triangle) { return triangle.vertices; });
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene_, mesh);
    rtcReleaseGeometry(mesh);
    rtcSetSceneBuildQuality(scene_, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene_);
}

EmbreeLevel::~EmbreeLevel() {
    rtcReleaseScene(scene_);
    rtcReleaseDevice(device_);
}

std::optional<EmbreeLevel::Hit> EmbreeLevel::cast(const Ray& ray) const {
    RTCRayHit query{};
    query.ray.org_x = static_cast<float>(ray.origin.x);
    query.ray.org_y = static_cast<float>(ray.origin.y);
    query.ray.org_z = static_cast<float>(ray.origin.z);
    query.ray.dir_x = static_cast<float>(ray.direction.x);
    query.ray.dir_y = static_cast<float>(ray.direction.y);
    query.ray.dir_z = static_cast<float>(ray.direction.z);
    query.ray.tfar = static_cast<float>(ray.length);
    query.ray.mask = ~0U;
    if (!intersect(scene_, query)) return std::nullopt;
    return Hit{query.ray.tfar, first_triangle_ + query.hit.primID};
}

Agreement compare(const Level& level, const EmbreeLevel& embree, const Ray& ray) {
    constexpr double millimetre = 1e-3;
    const auto ours = level.cast(ray);
    const auto theirs = embree.cast(ray);
    if (!ours && !theirs) return Agreement::same;
    if (ours && theirs && std::abs(ours->distance - theirs->distance) <= millimetre) return Agreement::same;

    const bool ours_nearer = ours && (!theirs || ours->distance < theirs->distance);
    const Vec3 point = ours_nearer ? ours->point : ray.at(theirs->distance);
    const auto [a, b, c] = level.shapes().triangle(ours_nearer ? ours->primitive : theirs->primitive);
    for (const Segment& edge : {Segment{a, b}, Segment{b, c}, Segment{c, a}}) {
        if (length(closest_points({point, point}, edge).offset) <= millimetre) return Agreement::near_edge;
    }
    return Agreement::different;
}

}  // namespace hantei::test
